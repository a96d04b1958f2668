// A screen that keeps a log of edits, and a panel that offers the pick among two texts.
import { join } from "node:path";
import { expect, test } from "vitest";
import { copyJournal } from "../../support/journal.js";
import { makeScratch, ROOT } from "../../support/scratch.js";
import { attachScreen, serveHere } from "../../support/sidecar.js";
import { LAYOUT, NAME } from "../calls.js";

const PAGE = { showsAllQuestions: true, editsAnswers: true };
const DOWN = { kind: "move", by: 1, wrap: true };
const NAME_SLOT = { field: "custom", page: 0, row: 0 };
const rows = (...selected) => ({ selected, none: false });
const part = (selected, text = "") => ({ ...rows(...selected), text, notes: selected.map(() => ""), images: [] });

async function openOnBoth(call, presenter = {}) {
  const host = await serveHere({ picksTexts: true, ...presenter });
  const asked = host.ask(call, { key: "k" });
  const page = await attachScreen(host, PAGE);
  await page.open();
  let count = 0;
  const edit = (made, number = ++count) => page.send({ kind: "edit", log: "tab", number, edit: made });
  return { host, page, asked, edit };
}

test("an edit counts once, and one that is overtaken or does not fit changes nothing", async () => {
  const { host, page, edit } = await openOnBoth(LAYOUT);
  const first = { kind: "choice", page: 0, from: rows(), to: rows(1) };
  await edit(first);
  await host.send("clear");
  await edit(first, 1);
  for (const to of [rows(0, 1), rows(3), { selected: [], none: true }]) await edit({ ...first, to });
  expect(page.view.answers).toMatchObject({ replies: [rows()], applied: { tab: 4 } });
  await host.send("select");
  expect((await edit(first)).answers.replies).toMatchObject([rows(0)]);
});

test.each([{ kind: "submit" }, { kind: "decline", confirmed: true }, { kind: "chatAbout", page: 0 }])(
  "$kind ends nothing unless it carries the answers that the sidecar has",
  async (intent) => {
    const { host, page, asked } = await openOnBoth(LAYOUT);
    await host.send(DOWN, "select");
    for (const shown of [[part([0]), part([])], [part([1]), part([], "Thanks")], []]) {
      expect((await page.send({ ...intent, shown })).notice).toMatch(/changed on another screen/);
    }
    await page.send({ ...intent, shown: [part([1]), part([])] });
    expect((await asked).result.answers).toMatchObject([{ answer: "Top bar" }]);
  },
);

test("a secret is compared by its revision, and no view or ending holds it", async () => {
  const { host, page, asked, edit } = await openOnBoth({ questions: [{ ...NAME, secret: true }, LAYOUT] });
  await host.save("from the desk");
  await edit({ kind: "secret", page: 0, to: "from the phone", by: "tab" });
  const { secretRevision } = page.view.answers.replies[0];
  await page.send({ kind: "submit", shown: [part([0], "1 tab"), part([]), part([])] });
  await page.send({ kind: "submit", shown: [part([0], secretRevision), part([]), part([])] });
  expect((await asked).result.answers[0].custom).toBe("from the desk");
  expect((await page.nextNotification("ask/ended")).unsent).toEqual([]);
  expect(
    JSON.stringify(["view/open", "view/patch", "ask/ended"].map((name) => page.notifications(name))),
  ).not.toContain("from the");
});

test("a secret that was typed elsewhere meanwhile is replaced only by a second Enter", async () => {
  const { host, asked, edit } = await openOnBoth({ ...NAME, secret: true });
  await edit({ kind: "secret", page: 0, to: "newer", by: "tab" });
  expect((await host.save("older")).notice).toMatch(/^A secret was typed on another screen/);
  await host.save("older");
  expect((await asked).result.answers[0].custom).toBe("older");
});

test.each([
  [[], "5", ["15"]],
  [[DOWN], "15", ["5"]],
  [[DOWN, DOWN], "5\n15", []],
])("of `15` and `5`, a panel's pick %j sends %j, and the ending keeps %j", async (moves, sent, unsent) => {
  const { host, page, asked, edit } = await openOnBoth(NAME);
  await edit({ kind: "text", slot: NAME_SLOT, from: "", to: "15", as: "typing" });
  expect(await host.save("5")).toMatchObject({ editor: { text: "5" }, notice: expect.stringContaining("“15”") });
  await host.send(...moves);
  await host.save(host.view.editor.text);
  expect((await asked).result.answers[0].custom).toBe(sent);
  const left = unsent.map((text) => ({ slot: NAME_SLOT, text }));
  expect((await page.nextNotification("ask/ended")).unsent).toEqual(left);
  const search = async (params) => (await host.request("journal/search", { words: [], limit: 1, ...params })).items[0];
  expect(await search({ endings: true })).toMatchObject({ unsent: left, applied: { tab: 1 } });
  expect(await search()).not.toHaveProperty("unsent");
});

test("a panel that can't offer the pick gets both texts, though one holds the other", async () => {
  const { host, edit } = await openOnBoth(NAME, { picksTexts: false });
  await edit({ kind: "text", slot: NAME_SLOT, from: "", to: "not safe", as: "saved" });
  expect((await host.save("safe")).editor.text).toBe("not safe\nsafe");
});

test("a time-out sends no option whose note is still being typed, and picks no other", async () => {
  const { page, asked, edit } = await openOnBoth({ questions: [LAYOUT], timeoutSeconds: 2 });
  const slot = { field: "note", page: 0, row: 1 };
  await Promise.all([
    edit({ kind: "text", slot, from: "", to: "not unless", as: "typing" }),
    edit({ kind: "choice", page: 0, from: rows(), to: rows(1) }),
  ]);
  expect((await asked).details).toMatchObject({ ending: "timedOut", answers: [{ kind: "skipped" }] });
  expect((await page.nextNotification("ask/ended")).unsent).toEqual([{ slot, text: "not unless" }]);
});

test("a dialog's choice does not replace a newer one in silence", async () => {
  const { host, edit } = await openOnBoth({ questions: [LAYOUT, NAME] }, { presents: "dialogs" });
  const list = await host.nextDialog();
  await edit({ kind: "choice", page: 0, from: rows(), to: rows(1) });
  list.pick(0);
  expect(await host.nextDialog()).toMatchObject({
    active: 1,
    body: expect.stringContaining("changed on another screen"),
  });
});

test("version 3 of the journal gives back both texts of a field, and knows which edits it has", async () => {
  const scratch = makeScratch();
  copyJournal(join(ROOT, "test/fixtures/journal-v3/journal"), scratch);
  const host = await serveHere({ scratch, picksTexts: true });
  host.ask(undefined, { key: "k" });
  expect(await host.waitForView()).toMatchObject({ editor: { text: "5" }, notice: expect.stringContaining("“15”") });
  expect((await (await attachScreen(host, PAGE)).open()).answers).toMatchObject({
    replies: [{ custom: "15" }, rows(1)],
    applied: { tab: 2 },
  });
  expect(host.notifications("warning")).toEqual([]);
});
