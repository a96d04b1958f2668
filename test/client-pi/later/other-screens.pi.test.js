import { describe, expect, test } from "vitest";
import { openInbox } from "../../cli/inbox/open-inbox.js";
import { database, picked, text } from "../../support/calls.js";
import { waitUntilSaved } from "../../support/journal.js";
import { askUser } from "../../support/model.js";
import { LINES, startPi, startPrintPi, startRpcPi } from "../../support/pi.js";
import { waitForPanel } from "../../support/waits.js";
import { lateResultsIn, lateTurn } from "../recovery/half-answered.js";
import { askForLater, expectDeliveredOnce, later, openPending, PENDING, ROW } from "./pending.js";

describe.each(LINES)("on $name pi", (line) => {
  test("the inbox leaves pi's question for later, lists it, and answers it", async () => {
    const pi = await startPi(line);
    const inbox = await openInbox(pi.scratch);
    await pi.ask(database());
    await waitForPanel(inbox, "L later");
    inbox.type("L\r");
    expect(await pi.result()).toEqual(PENDING);
    await pi.waitFor(ROW);
    await inbox.waitFor(/for later.*Enter open/s);

    await waitForPanel(inbox, "Enter open");
    inbox.press("enter");
    await waitForPanel(inbox, "2. Postgres");
    inbox.press("enter");
    await lateTurn(pi);
    await expectDeliveredOnce(pi, picked("Postgres"));
  });

  test("in an inbox that nobody has touched, a call that waits goes ahead of a pending one", async () => {
    const pi = await startPi(line);
    const inbox = await openInbox(pi.scratch);
    await askForLater(pi, database());
    await inbox.waitFor("2. Postgres");
    await pi.ask(text());
    await inbox.waitFor(/▸ 1. What is it called.*2. Which database/s);
    await waitForPanel(inbox, "Enter submit", { followsAnother: true });
    inbox.type("Nimbus\r");
    expect((await pi.result()).answers).toEqual([{ tab: "name", custom: "Nimbus" }]);
    await pi.waitFor(ROW);
  });

  test("text that was begun in pi and went on in the inbox is whole after later", async () => {
    const pi = await startPi(line);
    await pi.ask(text());
    pi.type("begun");
    await waitUntilSaved(pi.scratch, "begun");
    const inbox = await openInbox(pi.scratch);
    await waitForPanel(inbox, "begun");
    inbox.type(" and ended");
    inbox.press("f4");
    await inbox.waitFor("leaves this for later");
    inbox.press("enter");
    expect(await pi.result()).toEqual(PENDING);
    // The box stays for a moment, for someone who is still typing in it.
    expect(await pi.waitForGone("begun")).not.toContain("not sent");
    await openPending(pi, "begun and ended");
  });

  test("pi's terminal dialogs have a Later row", async () => {
    const pi = await startPi(line, { askUser: { panel: false, notePrompts: false } });
    pi.model.script(askUser(database()));
    pi.send("Ask me.");
    await pi.waitForPanel("Later");
    pi.press("down", "down", "down", "down", "down", "down");
    await pi.waitFor("→ Later");
    pi.press("enter");
    expect(await pi.result()).toEqual(PENDING);
    await openPending(pi, "→ 2. Postgres");
    pi.press("up", "enter");
    await lateTurn(pi);
    await expectDeliveredOnce(pi, picked("SQLite"));
  });

  test("an RPC client is shown a pending question only on /ask-user open", async () => {
    const pi = await startRpcPi(line, { askUser: { notePrompts: false }, script: [askUser(later(database()))] });
    pi.send("Ask me.");
    expect(await pi.model.nextResult()).toEqual(PENDING);
    const { widgetLines } = await pi.nextEvent(({ method, widgetLines }) => method === "setWidget" && widgetLines);
    expect(widgetLines).toEqual(["? 1 for later: Which database? · Send /ask-user open to answer it."]);
    await pi.nextEvent("agent_end");
    expect(pi.events.filter(({ method }) => method === "select")).toEqual([]);

    pi.send("/ask-user open");
    (await pi.nextDialog()).reply("Later");
    await pi.nextEvent(({ method, widgetLines }) => method === "setWidget" && widgetLines);
    pi.send("/ask-user open");
    const dialog = await pi.nextDialog();
    dialog.reply(dialog.options[0]);
    await pi.nextEvent("agent_end");
    expect(pi.model.requests.map(lateResultsIn)).toEqual([[], [], [picked("SQLite")]]);
  });

  test("print mode waits, and the inbox offers no later", async () => {
    const inbox = await openInbox();
    const pi = await startPrintPi(line, "Ask me.", { scratch: inbox.scratch, script: [askUser(later(database()))] });
    expect(await waitForPanel(inbox)).not.toContain("later");
    inbox.press("enter");
    expect(await pi.model.nextResult()).toEqual(picked("Postgres"));
    expect((await pi.exited).code).toBe(0);
  });

  test("a reopened questionnaire that is left for later outlasts more talk and a crash", async () => {
    const first = await startPi(line);
    await first.ask(database());
    first.press("enter");
    await first.result();
    first.send("/ask-user reopen");
    await first.waitForPanel();
    first.type("L\r");
    await first.waitFor(ROW);
    await askForLater(first, database());
    expect(first.screen()).toContain("? 1 for later");
    first.kill();

    const pi = await first.resume();
    await pi.waitFor(ROW);
    pi.send("/ask-user reopen");
    await pi.waitForPanel();
    pi.press("up", "enter");
    await lateTurn(pi);
    await expectDeliveredOnce(pi, picked("SQLite"));
  });
});
