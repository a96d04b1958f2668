import { describe, expect, test } from "vitest";
import { openInbox, openRow, yesOrNo } from "../../cli/inbox/open-inbox.js";
import { database, INTERVIEW, picked } from "../../support/calls.js";
import { askUser } from "../../support/model.js";
import { DEFAULT_LINES, LINES, startPi } from "../../support/pi.js";
import { waitForPanel } from "../../support/waits.js";
import { startChild, startScript } from "../subagents/children.js";

describe.each(LINES)("on $name pi", (line) => {
  test("its question is in a later inbox, under its last message, and the transcript says where it was answered", async () => {
    const pi = await startPi(line, { script: [{ ...askUser(database()), text: "Writes will be heavy." }] });
    pi.send("Plan the shop");
    await pi.waitForPanel();
    const inbox = await openInbox(pi.scratch);
    const screen = await waitForPanel(inbox, `pi “Plan the shop” (${pi.scratch.cwd}) asks`);
    expect(screen).toMatch(/Writes will be heavy\.[\s\S]*Which database\?/);
    inbox.press("up", "space");
    await pi.waitFor("◉ 1. SQLite");
    inbox.press("enter");
    expect(await pi.result()).toEqual(picked("SQLite"));
    await pi.waitFor("Answered in the inbox");
    expect(pi.session().find(({ message }) => message?.details).message.details.answeredOn).toBe("inbox");
  });

  test("`w` lists its own queue, and takes one out of turn", async () => {
    const pi = await startPi(line);
    await pi.ask(INTERVIEW);
    pi.press("enter");
    pi.type("new ord");
    const script = await startScript(pi, yesOrNo("Production is down: roll back?"), "ops");
    await pi.waitFor("Alt+W who waits");
    pi.press("alt+w");
    expect(await pi.waitFor("2 waiting")).toMatch(
      /▸ 1\. Where do the filters go\?[\s\S]*1\/2[\s\S]*2\. Production is down/,
    );
    await openRow(pi, 2, "ops (");
    pi.press("enter");
    expect((await script.result()).answers[0].answer).toBe("Yes");
    await pi.waitForPanel("new ord");
    pi.type("ers");
    await pi.waitFor("new orders");
    expect(pi.scrollback()).not.toMatch(/withdrawn|not sent|Answered in/);
    expect(pi.bells).toBe(2);
  });
});

describe.each(DEFAULT_LINES)("on $name pi", (line) => {
  test("a subagent's question moves to the inbox when its parent is killed, and the parent's own does not", async () => {
    const pi = await startPi(line);
    await pi.ask(INTERVIEW);
    const child = await startChild(line, pi, database());
    await pi.waitFor("1 more waiting");
    const inbox = await openInbox(pi.scratch);
    await inbox.waitFor("2 waiting");
    pi.kill();
    await waitForPanel(inbox, "1. SQLite", { followsAnother: true });
    inbox.press("enter");
    expect(await child.result()).toEqual(picked("Postgres"));
  });

  test("a timed script runs out behind its untimed question", async () => {
    const pi = await startPi(line);
    await pi.ask(INTERVIEW);
    const script = await startScript(pi, database({ timeoutSeconds: 1 }), "cron");
    expect((await script.exited).code).toBe(5);
    await pi.waitFor("Where do the filters go?");
  });

  test("in its dialogs, a question that is answered in the inbox closes and says so", async () => {
    const pi = await startPi(line, { askUser: { panel: false }, script: [askUser(database())] });
    const inbox = await openInbox(pi.scratch);
    pi.send("Ask me.");
    await pi.waitFor("1. SQLite");
    await waitForPanel(inbox, "1. SQLite");
    inbox.press("enter");
    expect(await pi.result()).toEqual(picked("Postgres"));
    expect(await pi.waitFor("Answered in the inbox")).not.toContain("1. SQLite");
  });
});
