import { expect, test } from "vitest";
import { database, pick, picked, text } from "../../support/calls.js";
import { attachScreen, serveHere } from "../../support/sidecar.js";
import { until } from "../../support/until.js";
import { askForLater, LATE, listed, openListed } from "./pending.js";

const LEAVE = { kind: "later", confirmed: true };
const titles = (screen) => screen.notifications("view/open").map(({ view }) => view.title);

test("every list has the calls that wait first, and the oldest first among each", async () => {
  const host = await serveHere({ listsPending: true });
  const screen = await attachScreen(host);
  await askForLater(host, pick("A?"), { key: "a" });
  for (const key of ["B?", "C?", "D?"]) host.ask(pick(key), { ...LATE, key });
  await host.send(LEAVE);
  for (const each of [host, screen]) {
    const rows = (await listed(each)).map(({ question, pending }) => `${question}${pending ? " later" : ""}`);
    expect(rows).toEqual(["C?", "D?", "A? later", "B? later"]);
    const changed = () => each.notifications("waiting/changed").flatMap(({ items }) => items);
    await until(() => changed().some(({ question, pending }) => question === "B?" && pending));
  }
  await host.send("confirm", "confirm");
  await host.request("ping");
  expect([titles(host), host.view]).toEqual([["B?", "C?", "D?"], undefined]);
});

test("a host that does not list them is shown a pending one by itself, once no call waits", async () => {
  const host = await serveHere();
  host.ask(pick("A?"));
  const { asked } = await askForLater(host, database());
  host.ask(pick("B?"));
  await host.request("ping");
  await host.send("confirm", "confirm");
  expect((await host.waitForView()).actions).not.toHaveProperty("later");
  await host.send("confirm");
  expect((await asked).result).toEqual(picked("Postgres"));
  expect(titles(host)).toEqual(["A?", "B?", "Which database?"]);
  expect(host.notifications("waiting/changed")).toEqual([]);
});

test("left on another screen, it closes on the host, which is told where and that nothing was sent", async () => {
  const host = await serveHere({ listsPending: true });
  const [phone, tablet] = [await attachScreen(host), await attachScreen(host, { screenName: "tablet" })];
  host.ask(database(), LATE);
  await host.send("message");
  await host.save("saved");
  await host.send("message");
  await host.draft("saved, and more");
  const { id } = host;
  await Promise.all([phone.open(), tablet.open()]);
  await phone.send("later");
  await host.send("touch");
  expect(host.view.notice).toBeUndefined();
  await phone.save("saved, and more");

  expect(await host.nextNotification("view/close")).toEqual({ id, pending: true, answeredOn: "phone" });
  expect(phone.notifications("view/close")).toEqual([{ id, pending: true }]);
  await tablet.waitForView(({ pending }) => pending);
  expect((await openListed(host)).editor.text).toBe("saved, and more");
  expect([host, phone, tablet].flatMap((screen) => screen.notifications("ask/ended"))).toEqual([]);
});

test("one that is pending already stays on the host when another screen leaves it again", async () => {
  const host = await serveHere({ listsPending: true });
  const screen = await attachScreen(host);
  await askForLater(host, database());
  await Promise.all([openListed(host), screen.open()]);
  await screen.send(LEAVE);
  await host.request("ping");
  expect([screen.view, host.notifications("view/close")]).toEqual([undefined, []]);
});

test("a host that does not list them keeps its dialog when another screen leaves it for later", async () => {
  const host = await serveHere({ presents: "dialogs" });
  const screen = await attachScreen(host);
  const asked = host.ask(database(), LATE);
  const dialog = await host.nextDialog();
  await screen.open();
  await screen.send(LEAVE);
  await host.nextNotification("ask/pending");
  expect(dialog.signal.aborted).toBe(false);
  dialog.pick(0);
  expect((await asked).result).toEqual(picked("SQLite"));
});

test("such a host gives way to a call that waits, and gets the pending one back", async () => {
  const host = await serveHere();
  const screen = await attachScreen(host);
  host.ask(database(), LATE);
  host.ask(pick());
  await host.request("ping");
  await screen.open();
  await screen.send(LEAVE);
  await host.waitForView(({ title }) => title === "Which one?");
  expect(await host.send("confirm")).toMatchObject({ title: "Which database?", pending: true });
});

test("a screen that fails to show a pending one can open it again", async () => {
  const host = await serveHere({ presents: "dialogs", listsPending: true });
  const { asked } = await askForLater(host, database());
  await openListed(host);
  (await host.nextDialog()).fail(new Error("No window."));
  await until(() => host.notifications("attention").at(-1).active === false);
  await openListed(host);
  (await host.nextDialog()).pick(0);
  expect((await asked).result).toEqual(picked("SQLite"));
});

test("a host that fails to show it and has no list fails the ask", async () => {
  const host = await serveHere({ presents: "dialogs" });
  const { asked } = await askForLater(host, database());
  (await host.nextDialog()).fail(new Error("No window."));
  await expect(asked).rejects.toMatchObject({ code: -32005 });
});

test("a call that joins and waits is shown on a screen that failed before, and fails if that does again", async () => {
  const host = await serveHere({ presents: "dialogs", listsPending: true });
  await askForLater(host, database());
  await openListed(host);
  (await host.nextDialog()).fail(new Error("No window."));
  await until(() => host.notifications("attention").at(-1).active === false);
  const joined = host.ask(database(), { ...LATE, key: "second", joins: "first" });
  (await host.nextDialog()).fail(new Error("No window."));
  await expect(joined).rejects.toMatchObject({ code: -32005 });
});

test("what the host typed as another screen left it for later is kept beside that screen's text", async () => {
  const host = await serveHere({ listsPending: true });
  host.ask(text(), LATE);
  await host.waitForView();
  await host.draft("begun");
  const [{ id }, { editor }] = [host, host.view];
  const phone = await attachScreen(host);
  await phone.open();
  await phone.draft("begun there");
  await phone.send(LEAVE);
  await host.request("intent", { id, intent: { kind: "draft", editor: editor.id, text: "begun here" }, late: true });
  expect((await openListed(host)).editor.text).toBe("begun there\nbegun here");
});

test("the Later row says what it does beside an option of that name", async () => {
  const host = await serveHere({ presents: "dialogs", listsPending: true });
  host.ask({ question: "When?", options: ["Now", "Later"] }, LATE);
  expect((await host.nextDialog()).items.at(-1)).toEqual({ label: "Later", description: "Nothing is sent yet" });
});
