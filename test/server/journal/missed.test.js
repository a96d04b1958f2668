import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { pick, text } from "../../support/calls.js";
import { waitUntilSaved } from "../../support/journal.js";
import { makeMacScratch } from "../../support/mac.js";
import { makeScratch } from "../../support/scratch.js";
import { attachScreen, connectToSocket, serveHere, startSidecar } from "../../support/sidecar.js";
import { until } from "../../support/until.js";
import { crash, leaveDraft } from "./drafts.js";
import { answerText, finish } from "./past.js";

const search = async (host, more) => (await host.request("journal/search", { words: [], limit: 99, ...more })).items;

/** By question: the cause, then each unsent text. */
async function missed(host) {
  const items = await search(host, { missed: true });
  const said = ({ missed, unsent }) => [missed.cause, ...unsent.map((each) => each.text)];
  return Object.fromEntries(items.map((item) => [item.details.questions[0].question, said(item)]));
}

async function withdraw(host, question, typed, { cancelled, ...params } = {}) {
  const abort = new AbortController();
  const key = crypto.randomUUID();
  const asked = host.ask(text(question), { key, signal: abort.signal, ...params });
  const { editor } = await host.waitForView();
  if (typed) await host.draft(typed);
  if (cancelled) await host.request("ask/ack", { key, cancelled });
  abort.abort();
  await asked;
  return editor.text;
}

test("each ending without the person's answer is missed, with its text, until it is dismissed", async () => {
  const dying = await leaveDraft({}, "half a name");
  await waitUntilSaved(dying.scratch, "half a name");
  const host = await crash(dying);
  await withdraw(host, "Withdrawn?");
  await withdraw(host, "Cancelled?", undefined, { cancelled: true, start: [{ text: "the asker's own" }] });
  await withdraw(host, "Cancelled with text?", "mine", { cancelled: true });
  await host.ask({ ...text("Timed out?"), timeoutSeconds: 1 }, { deadline: Date.now() });
  await answerText(host, "Answered?", "yes", { key: undefined });
  await answerText(host, "On its way?", "yes");
  await finish(host, pick("Declined?"), () => host.send("decline"));
  await host.request("configure", { presenter: { presents: "nothing" } });
  await expect(host.ask(text("Nobody?"), { howToGoOn: "Run `pi -c`." })).rejects.toMatchObject({ code: -32001 });
  const expected = {
    "What is it called?": ["died", "half a name"],
    "Withdrawn?": ["withdrawn"],
    "Cancelled with text?": ["withdrawn", "mine"],
    "Timed out?": ["timedOut"],
    "Nobody?": ["nobody"],
  };
  expect(await missed(host)).toEqual(expected);

  const next = await crash(host);
  expect(await missed(next)).toEqual({ ...expected, "On its way?": ["notTaken", "yes"] });
  const all = await search(next, { missed: true });
  expect(all[0]).toMatchObject({ asker: { cwd: next.scratch.cwd }, missed: { howToGoOn: "Run `pi -c`." } });
  await next.request("journal/dismiss", { ids: [...all.slice(1).map(({ id }) => id), "../no/such"] });
  expect(await missed(next)).toEqual({ "Nobody?": ["nobody"] });
});

// In a container that is started again, each process id is soon in use again.
test.runIf(process.platform === "linux").each([
  ["/proc", makeScratch],
  ["`ps`, as on macOS", makeMacScratch],
])("another process with a dead sidecar's id keeps no question, going by %s", async (_, makeFolders) => {
  const dying = await startSidecar({ scratch: makeFolders() });
  dying.ask(text("Name?"), { key: "1" });
  await dying.waitForView();
  await dying.draft("half a name");
  const path = await waitUntilSaved(dying.scratch, "half a name");
  expect(await missed(await startSidecar({ scratch: dying.scratch }))).toEqual({});
  const host = await crash(dying);
  // `ps` gives whole seconds, so the other process must be one that started long before.
  host.scratch.write(path, { ...JSON.parse(readFileSync(path, "utf8")), openIn: 1 });
  expect(await missed(host)).toEqual({ "Name?": ["died", "half a name"] });
  expect(await withdraw(host, "Name?", undefined, { key: "1" })).toBe("half a name");
});

test("a host is refused the call that its headless run still has, and no other", async () => {
  const [parent, origin] = [await startSidecar(), { name: "pi", cwd: "/work" }];
  const host = await startSidecar({ scratch: parent.scratch });
  const headless = await connectToSocket(parent.socket);
  const findsDrafts = { pid: process.pid };
  const asked = headless.ask(text("Name?"), { key: "1", origin, findsDrafts });
  await waitUntilSaved(parent.scratch, "Name?");
  const same = { key: "1", shownAs: origin, findsDrafts };
  const expectRefusal = () =>
    expect(host.ask(text("Name?"), same)).rejects.toMatchObject({ data: { problems: [{ path: "key" }] } });
  await expectRefusal();
  await parent.save("orders");
  await asked;
  await expectRefusal();
  await headless.request("ask/ack", { key: "1", origin });
  await expectRefusal();

  await withdraw(host, "Another question?", undefined, same);
  await withdraw(host, "Name?", undefined, { ...same, key: "2" });
  await withdraw(host, "Name?", undefined, { ...same, shownAs: { ...origin, cwd: "/elsewhere" } });
});

test("the screen that answered is told whether the asker took the result", async () => {
  const host = await serveHere();
  const phone = await attachScreen(host);
  for (const takes of [true, false]) {
    const asker = await connectToSocket(host.socket);
    const asked = asker.ask(text(), { key: `${takes}`, origin: "deploy" });
    await phone.open();
    const { id } = phone;
    await phone.save("orders");
    await asked;
    expect(await phone.nextNotification("ask/ended")).toMatchObject({ id, awaited: true });
    if (takes) await asker.request("ask/ack", { key: `${takes}` });
    asker.connection.close();
    await until(() => phone.notifications("journal/changed").some((told) => told.id === id && told.isTaken === takes));
  }
  await phone.nextNotification("warning");
  expect(phone.notifications("warning")).toEqual([{ message: expect.stringMatching(/deploy did not take/) }]);
  expect(await missed(host)).toEqual({ "What is it called?": ["notTaken", "orders"] });
});

test("the same question takes the drafts of its own run, or of one that is gone, and their place in the list", async () => {
  const scratch = makeScratch();
  const [host, other] = await Promise.all([startSidecar({ scratch }), startSidecar({ scratch })]);
  const by = (pid, more) => ({ findsDrafts: { pid }, ...more });
  await withdraw(host, "Message?", "for-A", by(other.pid));
  expect(await withdraw(host, "Message?", "for-B", by(host.pid))).toBe("");
  expect(await withdraw(host, "Message?", undefined, by(host.pid, { shownAs: { cwd: "/srv/other" } }))).toBe("");
  const asked = host.ask({ ...text("Message?"), timeoutSeconds: 60 }, by(host.pid));
  expect(await host.waitForView()).toMatchObject({ editor: { text: "for-B" } });
  expect(host.view.countdown).toBeUndefined();
  await host.save("for-B");
  await asked;
  await crash(other);
  expect(await withdraw(host, "Message?", undefined, by(host.pid))).toBe("for-A");
  const texts = (await search(host, { missed: true })).map(({ unsent }) => unsent.map((each) => each.text));
  expect(texts).toEqual([["for-A"], []]);
});

test("a key that is used again for other questions leaves the missed draft", async () => {
  const host = await serveHere();
  await withdraw(host, "First?", "kept", { key: "k" });
  await answerText(host, "Second?", "yes", { key: "k" });
  expect(await missed(host)).toEqual({ "First?": ["withdrawn", "kept"] });
});

test("of hosts that ask with one key in the same instant, one gets the questionnaire", async () => {
  const scratch = makeScratch();
  const hosts = await Promise.all([1, 2, 3].map(() => startSidecar({ scratch })));
  for (let round = 0; round < 3; round++) {
    const refusals = [];
    const asked = hosts.map((host) => host.ask(text(), { key: `${round}` }).catch((error) => refusals.push(error)));
    await until(() => refusals.length === 2 && hosts.some(({ view }) => view));
    expect(refusals.map(({ data }) => data.problems[0].path)).toEqual(["key", "key"]);
    await hosts.find(({ view }) => view).save("orders");
    await Promise.all(asked);
  }
});
