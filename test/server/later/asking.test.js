import { expect, test } from "vitest";
import { database, pick, picked, text } from "../../support/calls.js";
import { connectToSocket, serveHere, startSidecar } from "../../support/sidecar.js";
import { until } from "../../support/until.js";
import { outlastCountdown } from "../../support/waits.js";
import { crash } from "../journal/drafts.js";
import { askForLater, LATE, listed, openListed } from "./pending.js";

const startHost = (options) => serveHere({ listsPending: true, ...options });

test.each(["host", "socket"])("an asker on the %s goes on at once, and gets the result later", async (side) => {
  const host = await startHost();
  const asker = side === "host" ? host : await connectToSocket(host.socket);
  expect(asker.initialized.features).toContain("later");
  const { asked, told } = await askForLater(asker, database({ title: "Storage" }));
  expect(JSON.parse(told.text)).toEqual({
    cancelled: false,
    pending: true,
    answers: [],
    guidance: expect.stringContaining("assume no answer"),
  });
  expect(told).toMatchObject({ key: "first", details: { ending: "pending", key: "first", title: "Storage" } });
  expect(await listed(host)).toMatchObject([{ question: "Which database?", pending: true }]);
  expect(host.notifications("attention")).toEqual([]);

  expect((await openListed(host)).pending).toBe(true);
  expect(host.notifications("attention")).toMatchObject([{ active: true, pending: true, byRequest: true }]);
  await host.send("confirm");
  expect((await asked).result).toEqual(picked("Postgres"));
  expect(await listed(host)).toEqual([]);
  expect(asker.notifications("ask/pending")).toHaveLength(1);
  expect(host.notifications("ask/ended")).toHaveLength(side === "host" ? 0 : 1);
});

test.each([
  ["does not say that it takes a late answer", { key: "k" }],
  ["has no key", { takesLateAnswer: true }],
  ["only says that it has gone on", { key: "k", pending: true }],
])("an asker that %s waits, and is offered no later", async (_, params) => {
  const host = await startHost();
  const asked = host.ask(database({ wait: false }), params);
  expect((await host.waitForView()).actions).not.toHaveProperty("later");
  await host.send({ kind: "later", confirmed: true });
  expect(host.view.pending).toBeUndefined();
  await host.send("confirm");
  expect((await asked).result).toEqual(picked("Postgres"));
  expect(host.notifications("ask/pending")).toEqual([]);
});

test("a pending questionnaire has no countdown, listed, open or left while it ran", async () => {
  const host = await startHost({ listsWaiting: true, reportsVisibility: true });
  await askForLater(host, database({ timeoutSeconds: 1 }));
  host.ask({ ...pick(), timeoutSeconds: 1 }, { ...LATE, key: "left" });
  expect((await host.waitForView()).countdown).toBeDefined();
  await host.send({ kind: "later", confirmed: true });
  const { countdown, timeoutOutcome } = await openListed(host);
  await host.send({ kind: "collapse", collapsed: false });
  await outlastCountdown(1);
  expect([countdown, timeoutOutcome]).toEqual([undefined, undefined]);
  expect((await listed(host)).map((item) => item.countdown)).toEqual([undefined, undefined]);
});

test("auto mode answers at once, but leaves requiresHuman and what is already pending to the person", async () => {
  const host = await startHost();
  await askForLater(host, database());
  await host.request("configure", { auto: true });
  expect((await host.ask(database({ wait: false }), { ...LATE, key: "auto" })).details.ending).toBe("auto");
  await askForLater(host, database({ requiresHuman: true }), { key: "human" });
  await askForLater(host, database(), { key: "unsaved", pending: true });
  expect(host.notifications("ask/pending").map(({ key }) => key)).toEqual(["first", "human", "unsaved"]);
  expect(await listed(host)).toHaveLength(3);
});

test("cancelling takes it off the list, and asking again brings its draft back", async () => {
  const host = await startHost();
  const abort = new AbortController();
  const { asked } = await askForLater(host, text(), { signal: abort.signal });
  await openListed(host);
  await host.draft("half");
  abort.abort();
  expect((await asked).details.ending).toBe("interrupted");
  expect(await listed(host)).toEqual([]);
  host.ask(text(), { ...LATE, pending: true });
  expect(await openListed(host)).toMatchObject({ pending: true, editor: { text: "half" } });
});

test.each([
  ["knows that it has gone on", { pending: true }],
  ["never heard that it may go on", {}],
])("after a crash, what the person left for later is pending for an asker that %s", async (_, params) => {
  const first = await startSidecar({ listsPending: true });
  first.ask(text(), LATE);
  await first.waitForView();
  await first.draft("half");
  await first.send({ kind: "later", confirmed: true });
  const host = await crash(first);
  const asked = host.ask(text(), { ...LATE, ...params });
  await host.nextNotification("ask/pending");
  expect(await host.waitForView()).toMatchObject({ pending: true, editor: { text: "half" } });
  await host.save("whole");
  expect((await asked).result.answers).toEqual([{ tab: "name", custom: "whole" }]);
});

test("a result is given again after a crash, with no ask/pending, until it is acknowledged", async () => {
  const first = await startSidecar();
  const { asked } = await askForLater(first, database());
  await first.send("confirm");
  await asked;
  const host = await crash(first);
  expect((await host.ask(database(), { ...LATE, pending: true })).result).toEqual(picked("Postgres"));
  expect(host.notifications("ask/pending")).toEqual([]);
  await host.request("ask/ack", { key: "first" });
  host.ask(database(), LATE);
  expect((await host.waitForView()).pending).toBeUndefined();
});

test("a reopened questionnaire waits, though its call did not", async () => {
  const host = await startHost();
  const { asked } = await askForLater(host, database());
  await openListed(host);
  await host.send("confirm");
  await asked;
  host.ask(undefined, { ...LATE, reopen: true });
  expect((await host.waitForView()).pending).toBeUndefined();
});

test("an asker that leaves takes its pending questionnaire along, and the host that leaves tells the rest", async () => {
  const host = await startHost();
  const [leaves, stays] = [await connectToSocket(host.socket), await connectToSocket(host.socket)];
  await askForLater(leaves, pick("Gone?"), { key: "leaves" });
  const { asked } = await askForLater(stays, pick("Here?"));
  leaves.connection.close();
  await until(async () => (await listed(host)).length === 1);
  host.request("shutdown").catch(() => {});
  await expect(asked).rejects.toMatchObject({ code: -32001 });
});
