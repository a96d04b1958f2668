// A client gives up on a call, and makes the same call again.

import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { missedOn } from "../../support/missed.js";
import { makeScratch } from "../../support/scratch.js";
import { announcements, attachScreen } from "../../support/sidecar.js";
import { traced } from "../../support/trace.js";
import { until } from "../../support/until.js";
import { ATTENDED_MS } from "../../support/waits.js";
import { LAYOUT, NAME } from "./calls.js";
import { NEW, OLD, startInbox, startMcp } from "./client.js";

const CALL = { questions: [NAME] };
const named = (custom) => [{ tab: "name", custom }];

async function withInbox(sdk, options) {
  const scratch = makeScratch();
  const inbox = await startInbox(scratch);
  const start = (more) => startMcp(sdk, { scratch, elicits: false, ...options, ...more });
  return { inbox, start, ...(await start()) };
}

/** What the screen shows in the box of a new call, which the client then gives up after `type` is typed. */
async function textFound({ ask }, inbox, type) {
  const abort = new AbortController();
  ask(CALL, { signal: abort.signal });
  const { editor, rows } = await inbox.waitForView();
  if (type) await inbox.draft(type);
  abort.abort();
  await until(() => !inbox.view);
  return editor ? editor.text : rows[0].text;
}

/** The person submits, and the server is killed before it can pass that on. */
async function loseAnswer({ ask, pid }, inbox, text) {
  ask(CALL);
  await inbox.waitForView();
  process.kill(pid, "SIGSTOP");
  await inbox.save(text);
  await inbox.nextNotification("ask/ended");
  process.kill(pid, "SIGKILL");
}

test.each([OLD, NEW])("a client of MCP $era finds the draft, until a result is delivered", async (sdk) => {
  const { inbox, ...mcp } = await withInbox(sdk);
  expect(await textFound(mcp, inbox, "Atl")).toBe("");
  expect(await textFound(mcp, inbox)).toBe("Atl");
  for (const text of ["Atlas", "Finder"]) {
    const asked = mcp.ask(CALL);
    expect((await inbox.waitForView()).editor.text).toBe(text === "Atlas" ? "Atl" : "");
    await inbox.save(text);
    expect((await asked).answers).toEqual(named(text));
  }
  const { items } = await inbox.request("journal/search", { words: [], limit: 9 });
  expect(items.map(({ details }) => details.answers[0].custom)).toEqual(["Finder", "Atlas"]);
});

test("answers that a killed server never delivered come back to be submitted, for that agent and folder", async () => {
  const { inbox, start, scratch, ...killed } = await withInbox(OLD);
  await loseAnswer(killed, inbox, "Atlas");
  expect((await inbox.nextNotification("warning")).message).toContain("did not take your answer");
  const [same, ...others] = await Promise.all([start(), start({ name: "opencode" }), start({ cwd: scratch.tmp })]);
  for (const other of others) expect(await textFound(other, inbox)).toBe("");

  const asked = same.ask({ ...CALL, timeoutSeconds: 600 });
  const view = await inbox.waitForView();
  expect(JSON.stringify(view)).toContain("Atlas");
  expect(view.countdown).toBeUndefined();
  await inbox.send("select");
  await inbox.save("Atlas 2");
  expect((await asked).answers).toEqual(named("Atlas 2"));
});

test.each([
  ["gemini-cli-mcp-client", "never took it", "Atlas"],
  ["opencode", "says so after every result", ""],
])("%s cancels a call whose result has gone out, and %s", async (name, _, found) => {
  const { inbox, ...mcp } = await withInbox(OLD, { name });
  const asked = mcp.ask(CALL);
  await inbox.waitForView();
  await inbox.save("Atlas");
  await asked;
  // `initialize` was request 0.
  await mcp.client.notification({ method: "notifications/cancelled", params: { requestId: 1 } });
  expect(await textFound(mcp, inbox)).toBe(found);
});

test("the same call three times at once, from two servers, gets three answers", async () => {
  const { inbox, start, ask } = await withInbox(NEW);
  const other = await start();
  const asked = [ask(CALL), ask(CALL), other.ask(CALL)];
  await until(async () => (await inbox.request("waiting/list")).items.length === 3);
  for (const text of ["a", "b", "c"]) {
    expect((await inbox.waitForView()).editor.text).toBe("");
    await inbox.save(text);
  }
  expect((await Promise.all(asked)).map(({ answers }) => answers[0].custom).sort()).toEqual(["a", "b", "c"]);
});

test("two runs of one agent in one folder each get their own draft back", async () => {
  const { inbox, start, ...a } = await withInbox(OLD);
  const b = await start();
  const aborts = [];
  for (const [{ ask }, text] of [
    [a, "for-A"],
    [b, "for-B"],
  ]) {
    aborts.push(new AbortController());
    ask(CALL, { signal: aborts.at(-1).signal });
    const { id } = await until(async () => (await inbox.request("waiting/list")).items[aborts.length - 1]);
    await inbox.request("waiting/open", { id });
    await inbox.draft(text);
  }
  for (const abort of aborts) abort.abort();
  await until(async () => (await missedOn(inbox)).length === 2);
  expect(await textFound(b, inbox)).toBe("for-B");
  expect(await textFound(a, inbox)).toBe("for-A");
});

test("so do two sessions of Codex, which share a server", async () => {
  const { inbox, client } = await withInbox(OLD, { name: "codex-mcp-client" });
  const session = (threadId) => ({
    ask: (call, options) =>
      OLD.call(client, { name: "ask_user", arguments: call, _meta: { threadId } }, options).catch(() => {}),
  });
  await textFound(session("a"), inbox, "for-A");
  expect(await textFound(session("b"), inbox, "for-B")).toBe("");
  expect(await textFound(session("a"), inbox)).toBe("for-A");
  expect((await missedOn(inbox)).map(({ howToGoOn }) => howToGoOn.match(/`.*`/)[0])).toEqual([
    "`codex resume a`",
    "`codex resume b`",
  ]);
});

test("identical calls take one request each", async () => {
  const { scratch, lines } = traced();
  const inbox = await startInbox(scratch);
  const { ask } = await startMcp(OLD, { scratch, elicits: false });
  const asked = Array.from({ length: 10 }, () => ask({ questions: [LAYOUT] }));
  for (const _ of asked) await inbox.send("confirm");
  await Promise.all(asked);
  const seen = lines().filter(({ pid, method }) => pid === inbox.pid && method === "ask");
  // Each is a request and its reply.
  expect(seen).toHaveLength(2 * asked.length);
});

test("Gemini CLI's same call after Esc takes the place of the one that it left, but not its twin's", async () => {
  const { inbox, ask } = await withInbox(OLD, { name: "gemini-cli-mcp-client" });
  const rows = async () => (await inbox.request("waiting/list")).items;
  const left = ask(CALL);
  await inbox.waitForView();
  await inbox.draft("Atl");
  await sleep(ATTENDED_MS);
  const live = ask(CALL);
  expect(await left).toMatchObject({ interrupted: true });
  await until(() => inbox.notifications("view/open").length === 2);
  expect(inbox.view.editor.text).toBe("Atl");
  expect(await rows()).toHaveLength(1);
  await inbox.save("Atlas");
  expect((await live).answers).toEqual(named("Atlas"));
  expect(await missedOn(inbox)).toEqual([]);

  ask(CALL);
  ask(CALL);
  await until(async () => (await rows()).length === 2);
});

test("a form says what was answered on another screen before the client gave up, and only a person sends it", async () => {
  const { scratch, forms, ask } = await startMcp(OLD);
  const call = { questions: [NAME, LAYOUT] };
  const abort = new AbortController();
  ask(call, { signal: abort.signal });
  const first = await forms.next();
  const screen = await attachScreen({ scratch, pid: (await until(() => announcements(scratch)[0])).pid });
  await screen.open();
  await screen.save("Atlas");
  abort.abort();
  await until(() => first.signal.aborted);
  screen.connection.close();

  const unseen = ask(call);
  (await forms.next()).reply({ action: "decline" });
  expect(await unseen).toEqual({ error: expect.stringContaining("nobody to ask") });

  const asked = ask(call);
  const second = await forms.next();
  expect(second.message).toContain("From before, and sent unless you change it:\nname: “Atlas”");
  second.accept({ q2: "2. Top bar" });
  expect((await asked).answers).toEqual([...named("Atlas"), { tab: "layout", answer: "Top bar" }]);
});
