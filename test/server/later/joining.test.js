import { expect, test } from "vitest";
import { LIMITS } from "../../../protocol/constants.ts";
import { database, pick, picked, text } from "../../support/calls.js";
import { attachScreen, connectToSocket, serveHere, startSidecar } from "../../support/sidecar.js";
import { until } from "../../support/until.js";
import { outlastCountdown } from "../../support/waits.js";
import { crash } from "../journal/drafts.js";
import { askForLater, LATE, listed, openListed } from "./pending.js";

const JOINS = { ...LATE, key: "second", joins: "first" };

async function hostWithPending(call = database(), params = {}, { launch = serveHere, ...options } = {}) {
  const host = await launch({ listsPending: true, ...options });
  const { asked } = await askForLater(host, call, params);
  return Object.assign(host, { first: asked });
}

test("a call that waits brings the pending one on screen with its draft, and both get the result", async () => {
  const host = await hostWithPending(text());
  await openListed(host);
  await host.draft("half");
  await host.request("waiting/open");
  const second = host.ask(text(), JOINS);
  const view = await host.waitForView();
  expect([view.editor.text, view.pending, view.waiting]).toEqual(["half", undefined, 0]);
  await host.save("whole");
  expect(await second).toMatchObject({ details: { key: "first" }, result: { answers: [{ custom: "whole" }] } });
  expect(await host.first).toEqual(await second);
});

test("a call that does not wait, or is left for later, goes on under its own key", async () => {
  const host = await hostWithPending();
  const { told } = await askForLater(host, database(), JOINS);
  expect(told).toMatchObject({ key: "second", details: { key: "first", ending: "pending" } });
  expect(host.view).toBeUndefined();
  host.ask(database(), { ...JOINS, key: "third" });
  await host.send("later", "confirm");
  await host.nextNotification("ask/pending");
  expect(await listed(host)).toMatchObject([{ pending: true }]);
  expect(host.notifications("ask/pending").map(({ key }) => key)).toEqual(["first", "second", "third"]);
});

test("each screen hears once of a questionnaire that two asks shared", async () => {
  const host = await serveHere({ listsPending: true });
  const [asker, screen] = [await connectToSocket(host.socket), await attachScreen(host)];
  const { asked } = await askForLater(asker, database());
  const second = asker.ask(database(), JOINS);
  await screen.open();
  await host.send("confirm");
  await Promise.all([asked, second, host.request("ping"), screen.nextNotification("ask/ended")]);
  await screen.request("ping");
  expect([host, screen].map((each) => each.notifications("ask/ended").length)).toEqual([1, 1]);
});

test("cancelling the call that waits makes it pending again, and ends nothing", async () => {
  const host = await serveHere({ listsPending: true });
  const asker = await connectToSocket(host.socket);
  const { asked } = await askForLater(asker, database());
  const abort = new AbortController();
  const second = asker.ask(database({ timeoutSeconds: 90 }), { ...JOINS, signal: abort.signal });
  await host.waitForView();
  abort.abort();
  expect((await second).details.ending).toBe("interrupted");
  const [{ id, pending, countdown }] = await listed(host);
  expect([pending, countdown, host.notifications("ask/ended")]).toEqual([true, undefined, []]);
  expect(host.notifications("view/close")).toEqual([{ id, pending: true, byItself: true }]);
  await openListed(host);
  await host.send("confirm");
  expect((await asked).result).toEqual(picked("Postgres"));
});

test("a call that is cancelled before it joins takes nothing off the screen", async () => {
  const host = await hostWithPending();
  await openListed(host);
  const abort = new AbortController();
  host.streams.output.cork();
  const second = host.ask(database(), { ...JOINS, signal: abort.signal });
  abort.abort();
  setImmediate(() => host.streams.output.uncork());
  expect((await second).details.ending).toBe("interrupted");
  expect(host.notifications("view/close")).toEqual([]);
});

test("cancelling the first leaves the call that waits, and the first key can come back", async () => {
  const abort = new AbortController();
  const host = await hostWithPending(database(), { signal: abort.signal });
  const second = host.ask(database({ timeoutSeconds: 90 }), JOINS);
  await host.waitForView();
  abort.abort();
  expect((await host.first).details.ending).toBe("interrupted");
  await expect(host.ask(pick(), LATE)).rejects.toMatchObject({ code: -32602 });
  const again = host.ask(database(), { ...LATE, pending: true });
  await host.request("ping");
  expect(host.view.countdown).toBeDefined();
  await host.send("confirm");
  expect([(await again).result, (await second).result]).toEqual([picked("Postgres"), picked("Postgres")]);
});

test.each([
  ["the first", [0, 1]],
  ["the one that joined", [1, 0]],
])("after a crash both asks share it again, when %s comes back first", async (_, order) => {
  const host = await crash(await hostWithPending(database(), {}, { launch: startSidecar }));
  const asks = order.map((at) => host.ask(database(), [{ ...LATE, pending: true }, JOINS][at]));
  expect(await listed(host)).toHaveLength(1);
  expect(host.view.pending).toBeUndefined();
  await host.send("confirm");
  for (const { details } of await Promise.all(asks))
    expect(details).toMatchObject({ key: "first", ending: "submitted" });
});

test.each([
  [{}, [{ tab: "db", answer: "Postgres", timedOut: true }]],
  [{ requiresHuman: true }, [{ tab: "db", skipped: true, timedOut: true }]],
])("its time-out ends both asks, under its own rules: %j", async (rules, answers) => {
  const host = await hostWithPending();
  const { result } = await host.ask(database({ timeoutSeconds: 0.2, ...rules }), JOINS);
  expect(result.answers).toEqual(answers);
  expect((await host.first).result).toEqual(result);
});

test("its time-out picks nothing for a call that required a person", async () => {
  const host = await hostWithPending(database({ requiresHuman: true }));
  host.ask(database({ timeoutSeconds: 0.2 }), JOINS);
  expect((await host.first).result.answers).toEqual([{ tab: "db", skipped: true, timedOut: true }]);
});

test.each([
  ["left for later", ["later", "confirm"]],
  ["given a tentative answer", ["select"]],
])("its time-out only makes one pending again that the person has %s", async (_, intents) => {
  const host = await hostWithPending();
  await openListed(host);
  await host.send(...intents);
  await host.request("waiting/open");
  host.ask(database({ timeoutSeconds: 0.5 }), JOINS);
  expect((await host.waitForView()).timeoutOutcome).toBe("A time-out leaves this for later");
  expect(JSON.parse((await host.nextNotification("ask/pending")).text)).toMatchObject({ pending: true, answers: [] });
  expect(await listed(host)).toMatchObject([{ pending: true }]);
  expect(host.notifications("view/close").at(-1)).toMatchObject({ pending: true, byItself: true });
});

test("a cancelled ask gets no tentative answer of a pending questionnaire", async () => {
  const host = await hostWithPending();
  const abort = new AbortController();
  const second = host.ask(database(), { ...JOINS, signal: abort.signal });
  await host.send("select");
  abort.abort();
  expect((await second).result).toMatchObject({ interrupted: true, answers: [] });
  expect(await listed(host)).toMatchObject([{ answered: 1 }]);
});

test("auto mode does not answer the repeat of a call that required a person", async () => {
  const host = await hostWithPending(database({ requiresHuman: true }));
  await host.request("configure", { auto: true });
  const second = host.ask(database(), JOINS);
  await host.send({ kind: "focus", row: 0 }, "confirm");
  expect((await second).result).toEqual(picked("SQLite"));
});

test("after a crash, a call that was left for later is told so again, and a new one waits", async () => {
  const dying = await hostWithPending(database(), {}, { launch: startSidecar });
  dying.ask(database(), JOINS).catch(() => {});
  dying.first.catch(() => {});
  await dying.send("later", "confirm");
  await dying.nextNotification("ask/pending");
  dying.kill();
  await dying.exited;
  const host = await serveHere({ scratch: dying.scratch, listsPending: true });
  host.ask(database(), JOINS);
  expect((await host.nextNotification("ask/pending")).key).toBe("second");
  host.ask(database(), { ...JOINS, key: "third" });
  expect((await host.waitForView()).pending).toBeUndefined();
});

test("a time-out goes with the call that brought it, and with a newer call that has none", async () => {
  const host = await hostWithPending(database(), {}, { reportsVisibility: true });
  host.ask(database(), JOINS);
  const abort = new AbortController();
  const timed = host.ask(database({ timeoutSeconds: 90 }), { ...JOINS, key: "third", signal: abort.signal });
  await host.waitForView(({ countdown }) => countdown);
  abort.abort();
  await timed;
  expect(host.view.countdown).toBeUndefined();

  await host.send({ kind: "collapse", collapsed: false });
  host.ask(database({ timeoutSeconds: 1 }), { ...JOINS, key: "fourth" });
  host.ask(database(), { ...JOINS, key: "fifth" });
  await outlastCountdown(1);
  expect((await listed(host)).map(({ countdown }) => countdown)).toEqual([undefined]);
});

test("one that has ended gives its result until that is acknowledged", async () => {
  const host = await hostWithPending();
  await openListed(host);
  await host.send("confirm");
  const { result } = await host.first;
  expect(await host.ask(database(), JOINS)).toMatchObject({ result, details: { key: "first" } });
  await host.request("ask/ack", { key: "first" });
  const afresh = host.ask(database(), { ...JOINS, key: "third" });
  await host.send({ kind: "focus", row: 0 }, "confirm");
  expect(await afresh).toMatchObject({ result: picked("SQLite"), details: { key: "third" } });
});

test.each([
  ["other questions", pick(), {}],
  ["an unknown key", database(), { joins: "unknown" }],
  ["another origin", database(), { origin: "scout" }],
  ["an asker that takes no late answer", database(), { takesLateAnswer: false }],
])("with %s, it is a questionnaire of its own", async (_, call, params) => {
  const host = await hostWithPending();
  const second = host.ask(call, { ...JOINS, ...params });
  await host.send("confirm");
  expect((await second).details.key).toBe("second");
  expect(await listed(host)).toMatchObject([{ pending: true, answered: 0 }]);
});

test("nothing joins a call that waits, or one that is open in another sidecar", async () => {
  const host = await startSidecar({ listsPending: true });
  host.ask(database(), LATE);
  host.ask(database(), JOINS);
  expect(await listed(host)).toHaveLength(2);

  await askForLater(await connectToSocket(host.socket), database());
  const other = await startSidecar({ scratch: host.scratch });
  const second = (await connectToSocket(other.socket)).ask(database(), JOINS);
  await other.send("confirm");
  expect((await second).details.key).toBe("second");
});

test("auto mode answers the new call alone, unless it requires a person", async () => {
  const host = await hostWithPending();
  await host.request("configure", { auto: true });
  expect((await host.ask(database(), JOINS)).details).toMatchObject({ ending: "auto", key: "second" });
  const third = host.ask(database({ requiresHuman: true }), { ...JOINS, key: "third" });
  await host.send({ kind: "focus", row: 0 }, "confirm");
  expect([(await host.first).result, (await third).result]).toEqual([picked("SQLite"), picked("SQLite")]);
});

test("a key that is in use is refused, also that of an ask that joined", async () => {
  const host = await hostWithPending();
  await askForLater(host, database(), JOINS);
  for (const params of [LATE, { ...LATE, joins: "first" }, JOINS, { ...LATE, key: "second" }]) {
    await expect(host.ask(database(), params)).rejects.toThrow("still open");
  }
});

test("no more asks share one questionnaire than may wait", async () => {
  const host = await hostWithPending();
  const join = (at) => host.ask(database({ wait: false }), { ...JOINS, key: `${at}` });
  const joined = Array.from({ length: LIMITS.waitingCalls - 1 }, (_, at) => join(at));
  await expect(join(-1)).rejects.toMatchObject({ code: -32004 });
  await until(() => host.notifications("ask/pending").length === LIMITS.waitingCalls);
  await openListed(host);
  await host.send("confirm");
  expect(new Set((await Promise.all(joined)).map(({ details }) => details.ending))).toEqual(new Set(["submitted"]));
});
