// A screen that shows every question at once, beside a host with a cursor.
import { expect, test } from "vitest";
import { attachFile, png } from "../../support/images.js";
import { attachScreen, serveHere } from "../../support/sidecar.js";
import { until } from "../../support/until.js";

const SIZE = { tab: "Size", question: "Which size?", options: ["Small", "Large"] };
const EXTRAS = { tab: "Extras", question: "Which extras?", multiSelect: true, options: ["Dark", "Export"] };
const NAME = { tab: "Name", question: "What name?" };

async function openOnBoth(call, presenter = {}) {
  const host = await serveHere(presenter);
  const asked = host.ask(call, { key: "call" });
  await host.waitForView();
  const page = await attachScreen(host, { showsAllQuestions: true, attachesImages: true });
  await page.open();
  return { host, page, asked };
}

const check = (page, row, checked = true) => ({ kind: "check", page, row, checked });
const type = (field, page, row, text, more) => ({ kind: "type", field, page, row, text, from: "", ...more });
const checkedIn = ({ questions }) =>
  questions.map(({ rows }) => rows.filter((row) => row.selected).map(({ id }) => id));

test("it is given every question beside Review, and its intents move no other screen", async () => {
  const { host, page, asked } = await openOnBoth({ description: "Three things.", questions: [SIZE, EXTRAS, NAME] });
  expect(page.view).toMatchObject({ kind: "review", callDescription: "Three things." });
  expect(page.view.questions.map(({ kind, none }) => [kind, none])).toEqual([
    ["single", undefined],
    ["multi", false],
    ["text", undefined],
  ]);
  await page.send(check(1, 0), check(1, 1), check(1, 0, false), check(0, 0), check(0, 1));
  await page.send(type("note", 0, 1, "for now", { done: true }), type("message", 0, 0, "Thanks", { done: true }));
  await page.send(type("custom", 2, 0, "Finder"));
  expect(await host.waitForView(({ message }) => message)).toMatchObject({ page: 0, cursor: 0 });
  await page.send("submit");
  expect((await asked).result).toEqual({
    cancelled: false,
    answers: [
      { tab: "Size", answer: "Large", notes: { Large: "for now" } },
      { tab: "Extras", answers: ["Export"] },
      { tab: "Name", custom: "Finder" },
    ],
    message: "Thanks",
  });
});

test("an intent that is sent twice, or names a place that is not there, changes nothing", async () => {
  const { page } = await openOnBoth({ questions: [SIZE, EXTRAS] });
  const edits = [check(1, 1), type("custom", 1, 2, "PDF"), type("custom", 1, 2, "PDF!", { from: "PDF", done: true })];
  const once = await page.send(...edits.flatMap((edit) => [edit, edit]));
  expect(once.rows[1].text).toBe("2. Export, “PDF!”");
  const nowhere = [
    check(2, 0),
    check(0, 3),
    type("custom", 0, 0, "x"),
    type("explain", 0, 0, "x"),
    type("note", 5, 0, "x"),
  ];
  expect(
    await page.send(...nowhere, { kind: "checkNone", page: 0, checked: true }, { kind: "chatAbout", page: 2 }),
  ).toEqual(once);
});

test("checking the empty custom row takes the answer away, and `none of them` is an answer", async () => {
  const { page } = await openOnBoth({ questions: [SIZE, EXTRAS] });
  const view = await page.send(check(0, 0), check(0, 2), check(1, 0), { kind: "checkNone", page: 1, checked: true });
  expect(checkedIn(view)).toEqual([[], []]);
  expect(view.rows.map(({ text }) => text)).toEqual([undefined, "none of them", undefined]);
  expect((await page.send({ kind: "clearQuestion", page: 1 })).questions[1].none).toBe(false);
});

test("a draft that was left on another screen shows in its box, and replaces no option", async () => {
  const { host, page, asked } = await openOnBoth({ questions: [SIZE, NAME] });
  await host.send({ kind: "focus", row: 2 }, "select");
  await host.draft("Medium");
  await host.send("leave", { kind: "focus", row: 1 }, "confirm");
  await host.draft("Finder");
  const view = await page.waitForView(({ questions }) => questions[1].rows[0].text === "Finder");
  expect(checkedIn(view)).toEqual([[1], [0]]);
  expect(view.questions[0].rows[2]).toMatchObject({ text: "Medium", warning: "Text not sent unless selected" });
  await page.send("touch", "submit");
  expect((await asked).result.answers).toEqual([
    { tab: "Size", answer: "Large" },
    { tab: "Name", custom: "Finder" },
  ]);
});

test("a submit does not send a draft that this screen has not shown", async () => {
  const { host, page, asked } = await openOnBoth(NAME);
  await page.send("touch");
  await host.draft("Finder");
  await page.request("intent", { id: page.id, intent: { kind: "submit" }, seen: 0 });
  expect(page.view.notice).toBe("This was changed on another screen. Look it over, then go on.");
  await page.send("submit");
  expect((await asked).result.answers).toEqual([{ tab: "Name", custom: "Finder" }]);
});

test("a box that missed another screen's text keeps both, once", async () => {
  const { host, page } = await openOnBoth({ questions: [NAME, SIZE] });
  await host.save("Desk");
  await page.send(type("custom", 0, 0, "Pho"), type("custom", 0, 0, "Phone", { from: "Pho" }));
  expect(page.view.typedElsewhere).toBe("Desk");
  const view = await page.send(type("custom", 0, 0, "Phone", { from: "Phone", done: true }));
  expect([view.questions[0].rows[0].text, view.typedElsewhere]).toEqual(["Desk\nPhone", undefined]);
});

test("leaving a box undoes neither a later choice nor a later text from another screen", async () => {
  const { host, page } = await openOnBoth({ questions: [SIZE, NAME] });
  await page.send(type("custom", 0, 2, "maybe med"));
  await host.send({ kind: "focus", row: 1 }, "select");
  expect(checkedIn(await page.waitForView(({ questions }) => questions[0].rows[1].selected))).toEqual([[1], []]);
  const left = await page.send(type("custom", 0, 2, "maybe med", { from: "maybe med", done: true }));
  expect([checkedIn(left), left.questions[0].rows[2].text]).toEqual([[[1], []], "maybe med"]);

  await page.send(type("custom", 1, 0, "delete"));
  await host.send({ kind: "goTo", page: 1 });
  await host.save("keep");
  await page.waitForView(({ typedElsewhere }) => typedElsewhere === "keep");
  const { revision: seen } = await page.request("view/sync", { id: page.id });
  expect((await page.send(type("custom", 1, 0, "delete", { from: "delete", done: true }))).rows[1].text).toBe("“keep”");
  // The box showed the old text until just now.
  await page.request("intent", { id: page.id, intent: { kind: "submit" }, seen });
  expect(page.view.notice).toMatch(/^This was changed/);
});

test("a required question blocks a submit, and an empty questionnaire takes two", async () => {
  const required = await openOnBoth({ questions: [SIZE, { ...NAME, allowSkip: false }] });
  const refused = await required.page.send(check(0, 0), "submit");
  expect([refused.notice, refused.questions[1].missing]).toEqual([
    "Required before submitting: Name",
    "This question is required.",
  ]);

  const { page, asked } = await openOnBoth(SIZE);
  expect((await page.send("submit")).notice).toBe("Nothing is answered. Submit again to skip.");
  await page.send("submit");
  expect((await asked).details.answers[0].kind).toBe("skipped");
});

test("a time-out sends no text that was still being typed", async () => {
  const { page, asked } = await openOnBoth({ questions: [NAME], timeoutSeconds: 2 }, { listsWaiting: true });
  expect(await page.send(type("custom", 0, 0, "Do not delete the"))).toMatchObject({
    countdown: { paused: true },
    timeoutOutcome: "Only Submit sends your draft. A time-out skips this question",
  });
  page.socket.destroy();
  expect((await asked).details).toMatchObject({ ending: "timedOut", answers: [{ kind: "skipped" }] });
});

test("a secret is never shown, and is sent as typed", async () => {
  const { page, asked } = await openOnBoth({ ...NAME, secret: true });
  const view = await page.send(type("custom", 0, 0, " hunter2"), type("note", 0, 0, "hunter2"));
  expect(JSON.stringify(view)).not.toContain("hunter2");
  expect(view.questions[0].actions).toEqual({ clear: "clear" });
  await page.send("submit");
  expect((await asked).result.answers[0].custom).toBe(" hunter2");
});

test("a confirmed decline and a chat send what the boxes show", async () => {
  const declined = await openOnBoth({ questions: [SIZE, NAME] });
  await declined.page.send(type("message", 0, 0, "Not now"), { kind: "decline", confirmed: true });
  expect((await declined.asked).details).toMatchObject({ ending: "declined", message: "Not now" });

  const { page, asked } = await openOnBoth({ questions: [SIZE, NAME] });
  await page.send(type("message", 0, 0, "Why?"), { kind: "chatAbout", page: 1 });
  expect((await asked).details).toMatchObject({ ending: "redirected", about: "Name", message: "Why?" });
});

test("an image goes to the page that is named, and the host's model explains an option", async () => {
  const handlers = { explain: ({ prompt }) => ({ text: prompt.match(/The user asks: .*/)[0] }) };
  const { host, page } = await openOnBoth({ questions: [SIZE, NAME] }, { explains: true, handlers });
  await attachFile(host, "first.png");
  const path = host.scratch.write("second.png", png(3));
  for (const at of [1, 2]) await page.request("image/attach", { id: page.id, path, page: at });
  const names = ({ rows }) => rows.map(({ images = [] }) => images.map(({ name }) => name));
  expect(names(page.view)).toEqual([["first.png"], ["second.png"], ["second.png"]]);
  const view = await page.send({ kind: "detach", page: 1, image: page.view.rows[1].images[0].id });
  expect(names(view)).toEqual([["first.png"], [], ["second.png"]]);

  expect((await page.send(type("explain", 0, 1, "Cost?", { done: true }))).questions[0].rows[1].request).toBe("Cost?");
  await page.send({ kind: "explainOption", page: 0, row: 1, text: "Cost?" });
  await until(() => page.view.questions[0].rows[1].explanation?.status === "done");
  expect(page.view.questions[0].rows[1].explanation.text).toBe("The user asks: Cost?");
});
