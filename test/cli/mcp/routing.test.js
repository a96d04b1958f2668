import { describe, expect, test } from "vitest";
import { missedOn } from "../../support/missed.js";
import { makeScratch } from "../../support/scratch.js";
import { announcements, attachScreen, serveHere } from "../../support/sidecar.js";
import { until } from "../../support/until.js";
import { LAYOUT, NAME } from "./calls.js";
import { NEW, OLD, startInbox, startMcp } from "./client.js";

async function withParent(sdk, options) {
  const parent = await serveHere();
  const mcp = await startMcp(sdk, { scratch: parent.scratch, env: { ASK_SIDECAR_SOCKET: parent.socket }, ...options });
  return { parent, ...mcp };
}

describe.each([OLD, NEW])("a client of MCP $era", (sdk) => {
  test("is told that there is nobody to ask when it can't elicit", async () => {
    const { ask, scratch } = await startMcp(sdk, { elicits: false, name: "opencode" });
    expect((await ask({ questions: [LAYOUT] })).error).toMatch(
      /nobody to ask.*never saw the questions.*`ask-sidecar inbox` or `ask-sidecar web`.*`ask-sidecar service start`/,
    );
    expect(await missedOn(await serveHere({ scratch }))).toMatchObject([
      {
        cause: "nobody",
        asker: { name: "opencode", cwd: scratch.cwd },
        howToGoOn: expect.stringContaining("`opencode -c`"),
      },
    ]);
  });

  test("asks in its parent's panel first, and a cancelled call leaves that panel", async () => {
    const { parent, forms, ask } = await withParent(sdk);
    const asked = ask({ questions: [LAYOUT] });
    expect((await parent.waitForView()).asker).toContain("other-agent");
    await parent.send("confirm");
    expect((await asked).answers).toEqual([{ tab: "layout", answer: "Sidebar" }]);

    const abort = new AbortController();
    ask({ questions: [NAME] }, { signal: abort.signal });
    await parent.waitForView();
    abort.abort();
    await until(() => !parent.view);
    expect(forms.all).toEqual([]);
  });

  test("gets no form for a secret: the inbox asks, and without one the model is told what to do", async () => {
    const { scratch, forms, ask } = await startMcp(sdk);
    const call = { questions: [{ ...NAME, secret: true }] };
    expect((await ask(call)).error).toMatch(/MCP forbids.*Don't ask for it in the chat.*ask-sidecar inbox/);
    const inbox = await startInbox(scratch);
    const asked = ask(call);
    const { editor } = await inbox.waitForView();
    await inbox.send({ kind: "save", editor: editor.id, text: "hunter2" });
    expect((await asked).answers[0].custom).toBe("hunter2");
    expect(forms.all).toEqual([]);
  });
});

test("a client that can't elicit asks in the inbox", async () => {
  const scratch = makeScratch();
  const inbox = await startInbox(scratch);
  const asked = (await startMcp(OLD, { scratch, elicits: false })).ask({ questions: [LAYOUT] });
  await inbox.send("confirm");
  expect((await asked).answers).toEqual([{ tab: "layout", answer: "Sidebar" }]);
});

test("Claude Code's Esc leaves no missed question, and its time-out does", async () => {
  const scratch = makeScratch();
  const inbox = await startInbox(scratch);
  const { ask } = await startMcp(NEW, { scratch, elicits: false, name: "claude-code" });
  for (const [reason, count] of [
    ["AbortError: user-cancel", 0],
    ["SdkError: Request timed out", 1],
  ]) {
    const abort = new AbortController();
    ask({ questions: [NAME] }, { signal: abort.signal });
    await inbox.waitForView();
    abort.abort(reason);
    await until(() => !inbox.view);
    expect(await missedOn(inbox)).toHaveLength(count);
  }
});

test("a call with wait: false waits, in a form and in the inbox, which offers no later", async () => {
  const call = { questions: [NAME], wait: false };
  const { scratch, forms, ask } = await startMcp(OLD);
  const asked = ask(call);
  await forms.next();
  const inbox = await startInbox(scratch, { listsPending: true });
  const withoutForms = (await startMcp(OLD, { scratch, elicits: false })).ask(call);
  expect((await inbox.waitForView()).actions).not.toHaveProperty("later");
  await inbox.save("Atlas");
  expect(await withoutForms).toEqual({ cancelled: false, answers: [{ tab: "name", custom: "Atlas" }] });

  const { pid } = announcements(scratch).find((each) => each.pid !== inbox.pid);
  const screen = await attachScreen({ scratch, pid });
  expect((await screen.open()).actions).not.toHaveProperty("later");
  await screen.save("Finder");
  expect(await asked).toEqual({ cancelled: false, answers: [{ tab: "name", custom: "Finder" }] });
});

test("after a chat in the inbox, the same call has its answers until it is answered", async () => {
  const scratch = makeScratch();
  const inbox = await startInbox(scratch);
  const { ask } = await startMcp(OLD, { scratch, elicits: false });
  const call = { questions: [NAME, LAYOUT] };
  const chat = ask(call);
  await inbox.waitForView();
  await inbox.save("Atlas");
  await inbox.send({ kind: "focus", row: 3 }, "confirm");
  expect(await chat).toMatchObject({ chatRedirect: true, about: "layout" });

  // The client gives up on its first try, and another question comes between.
  const abort = new AbortController();
  ask(call, { signal: abort.signal });
  await inbox.waitForView();
  abort.abort();
  await until(() => !inbox.view);
  const other = ask({ questions: [LAYOUT] });
  await inbox.send("confirm");
  await other;

  const again = ask(call);
  expect((await inbox.waitForView()).page).toBe(1);
  await inbox.send("confirm", "confirm");
  expect((await again).answers).toEqual([
    { tab: "name", custom: "Atlas" },
    { tab: "layout", answer: "Sidebar" },
  ]);
  ask(call);
  expect((await inbox.waitForView()).editor.text).toBe("");
});
