import { expect, test } from "vitest";
import { attachFile } from "../support/images.js";
import { serveHere } from "../support/sidecar.js";
import { DROP } from "../support/typist.js";
import { EXTRAS, LAYOUT, NAME, THREE } from "./calls.js";

const labels = ({ items }) => items.map(({ label }) => label);

async function walk(call, presenter) {
  const host = await serveHere({ presents: "dialogs", ...presenter });
  const next = () => host.nextDialog();
  async function choose(label) {
    const dialog = await next();
    expect(labels(dialog)).toContain(label);
    dialog.pick(labels(dialog).indexOf(label));
    return dialog;
  }
  return { host, asked: host.ask(call), next, choose, type: async (text) => (await next()).type(text) };
}

test("three questions end in a review, where an answer, a note and the message can be changed", async () => {
  const { asked, choose, type } = await walk(THREE);
  const first = await choose("1. Sidebar");
  expect(first.title).toBe("[1/3] Where do the filters go?");
  expect(labels(first)).toEqual(["1. Sidebar", "2. Top bar", "Type something.", "Chat about this", "Skip"]);
  await type("1, sync, a CSV export");
  await type("Atlas");
  const review = await choose("Change Layout");
  expect(labels(review)[0]).toBe("Submit");
  expect(review.body).toBe("Layout: 1. Sidebar\nExtras: 1. Dark, 3. Sync, “a CSV export”\nName: “Atlas”");
  await choose("2. Top bar");
  await choose("Note on Sync (Extras)");
  await type("later");
  await choose("Note to assistant");
  await type("keep it small");
  await choose("Submit");
  expect((await asked).result).toEqual({
    cancelled: false,
    answers: [
      { tab: "Layout", answer: "Top bar" },
      { tab: "Extras", answers: ["Dark", "Sync"], custom: "a CSV export", notes: { Sync: "later" } },
      { tab: "Name", custom: "Atlas" },
    ],
    message: "keep it small",
  });
});

test("a multi-pick holds the options and the custom row, and picking nothing leads to the list", async () => {
  const { asked, next, choose } = await walk(EXTRAS, { multiPick: true });
  const pick = await next();
  expect([pick.many, labels(pick)]).toEqual([true, ["1. Dark", "2. PDF", "3. Sync", "Type something."]]);
  pick.pick();
  await choose("Done");
  expect((await asked).result.answers).toEqual([{ tab: "Extras", answers: [] }]);
});

test("dismissing a text box leads to the list, and only dismissing that declines", async () => {
  const { asked, next, choose } = await walk(THREE, { notePrompts: true });
  await choose("1. Sidebar");
  (await next()).dismiss();
  (await next()).dismiss();
  await choose("[ ] 2. PDF");
  const list = await next();
  expect(labels(list).slice(1)).toEqual([
    "[x] 2. PDF",
    "[ ] 3. Sync",
    "Type something.",
    "Done",
    "Chat about this",
    "Back",
    "Skip",
  ]);
  list.dismiss();
  expect((await asked).result).toMatchObject({
    cancelled: true,
    answers: [{ answer: "Sidebar" }, { answers: ["PDF"] }],
  });
});

test("a required question has no Skip, and says why it stays", async () => {
  const { next, type } = await walk({ questions: [{ ...NAME, allowSkip: false }, LAYOUT] });
  await type("");
  const again = await next();
  expect([again.kind, again.body]).toEqual(["input", expect.stringContaining("required")]);
  again.dismiss();
  expect(labels(await next())).toEqual(["Type something.", "Chat about this"]);
});

test("a preview is cut at 600 characters unless the host has room, and a long question moves to the body", async () => {
  const call = { question: `Long\n${"q".repeat(3000)}`, options: [{ label: "A", preview: "p".repeat(900) }] };
  const plain = await (await walk(call)).next();
  expect([plain.items[0].preview.length, plain.title.length, plain.body]).toEqual([600, 160, call.question]);
  expect((await (await walk(call, { fullPreviews: true })).next()).items[0].preview).toHaveLength(900);
});

test.each([
  ["an index out of range", (dialog) => dialog.pick(99)],
  ["two indices", (dialog) => dialog.pick(0, 1)],
  ["no index", (dialog) => dialog.pick()],
  ["the wrong shape", (dialog) => dialog.reply({ text: "Sidebar" })],
  ["an error", (dialog) => dialog.fail(new Error("no display"))],
])("%s is an error, not an answer or a decline, and the sidecar lives on", async (_, reply) => {
  const { host, asked, next, choose } = await walk(LAYOUT);
  reply(await next());
  await expect(asked).rejects.toMatchObject({ code: -32005, message: expect.stringContaining("not a decline") });
  const again = host.ask(LAYOUT);
  await choose("2. Top bar");
  expect((await again).result.answers[0].answer).toBe("Top bar");
});

test("a time-out withdraws the open dialog, and a late reply changes nothing", async () => {
  const { host, asked, next } = await walk({ questions: [LAYOUT], timeoutSeconds: 0.3 });
  const dialog = await next();
  expect(dialog.title).toContain("times out");
  expect((await asked).result.answers).toEqual([{ tab: "Layout", answer: "Sidebar", timedOut: true }]);
  expect(dialog.signal.aborted).toBe(true);
  const later = host.ask(LAYOUT);
  dialog.pick(1);
  (await next()).pick(0);
  expect((await later).result.answers).toEqual([{ tab: "Layout", answer: "Sidebar" }]);
});

test("a questionnaire moves from the view to dialogs with its draft", async () => {
  const host = await serveHere();
  const asked = host.ask(NAME);
  const { editor } = await host.waitForView();
  await host.send({ kind: "draft", editor: editor.id, text: "Atl" });
  await host.request("configure", { presenter: { presents: "dialogs" } });
  const box = await host.nextDialog();
  expect([host.view, box.value]).toEqual([undefined, "Atl"]);
  box.type("Atlas");
  expect((await asked).result.answers[0].custom).toBe("Atlas");
});

test("only unmistakable markup is read, in every field, and the result has the label as written", async () => {
  const { asked, choose } = await walk({
    question: "Ship **this** `flag`?",
    context: "see pkg/__init__.py and [the notes](https://example.com/a)",
    reason: "It is **safe**",
    options: [
      { label: "**Now**", description: "rm src/**/*.js test/**/*.ts", recommended: true },
      { label: "Later", preview: "```diff\n- retries: 3\n+ retries: 5\n```" },
    ],
  });
  expect(await choose("1. Now ★")).toMatchObject({
    title: "Ship this `flag`?",
    body: "see pkg/__init__.py and the notes (https://example.com/a)\n\n★ Recommended: It is safe",
    items: [{ description: "rm src/**/*.js test/**/*.ts" }, { preview: "- retries: 3\n+ retries: 5" }, {}, {}, {}],
  });
  expect((await asked).result.answers[0].answer).toBe("**Now**");
});

test("labels that differ only in their markup keep it", async () => {
  const { next } = await walk({ question: "Which style?", options: ["**word**", "word"] });
  expect(labels(await next()).slice(0, 2)).toEqual(["1. **word**", "2. word"]);
});

test("the first dialog has the call's title and description, and a text box its placeholder", async () => {
  const questions = [LAYOUT, { ...NAME, placeholder: "Atlas" }];
  const { next, choose } = await walk({ title: "New page", description: "Two things are open.", questions });
  expect(await choose("1. Sidebar")).toMatchObject({ body: "New page\n\nTwo things are open.", brief: ["New page"] });
  const box = await next();
  expect([box.placeholder, box.body, box.value]).toEqual(["Atlas", undefined, undefined]);
});

const OPEN_ENDED = { tab: "Cache", question: "Which cache?", options: ["Redis", "Other (please specify)"] };
const SAID_WHAT = { notes: { "Other (please specify)": "Valkey" } };

test.each([
  ["a list", {}, {}, (dialog) => dialog.pick(1)],
  ["check boxes", { multiSelect: true }, { multiPick: true }, (dialog) => dialog.pick(0, 1)],
  ["typed numbers", { multiSelect: true }, {}, (dialog) => dialog.type("1 2")],
])("a catch-all that is picked from %s asks for its note, and no other option does", async (_, kind, host, pick) => {
  const { asked, next } = await walk({ ...OPEN_ENDED, ...kind }, host);
  pick(await next());
  const box = await next();
  expect([box.title, box.body]).toEqual(["Other (please specify): Say what you have in mind", "Which cache?"]);
  box.type("Valkey");
  expect((await asked).result.answers).toMatchObject([SAID_WHAT]);
});

test("cancelling the note on a lone question sends nothing, and every way on is offered", async () => {
  const { asked, next, choose, type } = await walk(DROP, { notePrompts: true });
  await choose("1. Yes, drop it");
  (await next()).dismiss();
  expect((await choose("Back to the options")).title).toBe("Nothing is sent yet. Send Yes, drop it?");
  await choose("2. No");
  (await next()).dismiss();
  await choose("Back to the note");
  await type("not yet");
  expect((await asked).result.answers).toMatchObject([{ answer: "No", notes: { No: "not yet" } }]);
});

test("a client that cancels every text box can still answer", async () => {
  const { asked, next, choose } = await walk(DROP, { notePrompts: true });
  await choose("2. No");
  (await next()).dismiss();
  await choose("Send it");
  expect((await asked).result.answers).toEqual([{ tab: "Q1", answer: "No" }]);
});

const TOKEN = { tab: "Token", question: "Which token?", secret: true };

test("a secret is in no dialog, and an empty box keeps it", async () => {
  const { asked, next, choose, type } = await walk({ questions: [TOKEN, NAME] }, { masksSecrets: true });
  const first = await next();
  expect([first.secret, first.body]).toEqual([true, expect.stringMatching(/^The model will receive this answer/)]);
  first.type(" hunter2");
  await type("Atlas");
  const review = await choose("Change Token");
  const again = await next();
  expect([again.secret, again.value, again.body]).toEqual([true, undefined, expect.stringContaining("Leave it empty")]);
  again.type("");
  expect(JSON.stringify([review, again, await choose("Submit")])).not.toContain("hunter2");
  expect((await asked).result.answers[0].custom).toBe(" hunter2");
});

test("a host that does not mask says so, and a script's secret has no word of a model", async () => {
  const host = await serveHere({ presents: "dialogs" });
  host.request("ask", { arguments: TOKEN, readByModel: false }).catch(() => {});
  expect((await host.nextDialog()).body).toBe("This box can't hide a secret: the text is visible as you type it.");
});

test("a secret question with options starts at its list, and offers no note", async () => {
  const call = { ...TOKEN, multiSelect: true, options: ["From the keychain", "Something else"] };
  const { asked, choose, type } = await walk(call, { masksSecrets: true, notePrompts: true });
  await choose("[ ] 2. Something else");
  await choose("Type something.");
  await type("hunter2");
  expect(JSON.stringify(await choose("Done"))).not.toContain("hunter2");
  expect((await asked).result.answers).toMatchObject([{ answers: ["Something else"], custom: "hunter2" }]);
});

test("Review has every note in full, and many notes get a list of their own", async () => {
  const questions = ["A", "B", "C", "D", "E"].map((tab) => ({ ...LAYOUT, tab, question: `${tab}?` }));
  const { asked, choose, type } = await walk({ questions }, { notePrompts: true });
  const long = "word ".repeat(100).trim();
  for (const { tab } of questions) {
    await choose("1. Sidebar");
    await type(`${long}\non ${tab}`);
  }
  const { body } = await choose("Add or change a note");
  for (const { tab } of questions) expect(body).toContain(`${tab}: 1. Sidebar\n  ✎ ${long}\n    on ${tab}`);
  await choose("Note on Sidebar (E)");
  await type("short");
  await choose("Submit");
  expect((await asked).result.answers[4].notes).toEqual({ Sidebar: "short" });
});

test.each([
  ["Review", { questions: [LAYOUT, NAME] }, 2],
  ["the only question", LAYOUT, 0],
])("%s names the images that were attached on another screen", async (_, call, page) => {
  const host = await serveHere({ attachesImages: true });
  host.ask(call).catch(() => {});
  await attachFile(host, "sketch.png");
  if (page > 0) await host.send({ kind: "goTo", page });
  await host.request("configure", { presenter: { presents: "dialogs" } });
  expect((await host.nextDialog()).body).toContain("Images that will be sent: sketch.png (Layout)");
});
