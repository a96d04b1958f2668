import { expect, it } from "vitest";
import { OMISSIONS } from "../../protocol/omissions.ts";
import { attachFile } from "../support/images.js";
import { attachScreen, serveHere, startSidecar } from "../support/sidecar.js";

const KIND = { tab: "Kind", question: "Which kind?", options: ["Bug", "Something else"] };
const SIZE = { tab: "Size", question: "How big?", options: ["Small", "Large"], multiSelect: true };
const ABLE = { explains: true, attachesImages: true };
const kindsOf = ({ rows }) => rows.map(({ kind }) => kind);
const labelsOf = ({ items }) => items.map(({ label }) => label);

it("omits the chat alone, on the host and on another screen, and again after a restart", async () => {
  const first = await startSidecar();
  expect(first.initialized.features).toContain("omit");
  const params = { key: "k", omit: ["chat", "from a later release"] };
  first.ask(KIND, params);
  expect(kindsOf(await first.send("select"))).toEqual(["option", "option", "custom"]);
  await first.request("shutdown");
  await first.exited;

  const host = await startSidecar({ scratch: first.scratch });
  const asked = host.ask(KIND, params);
  expect(await host.waitForView()).toMatchObject({ omit: ["chat"], rows: [{ selected: true }, {}, {}] });
  const phone = await attachScreen(host, { showsAllQuestions: true });
  expect(kindsOf((await phone.open()).questions[0])).toEqual(["option", "option", "custom"]);
  await phone.send({ kind: "chatAbout", page: 0 });
  await host.send({ kind: "focus", row: 3 }, "confirm");
  expect((await asked).result).toEqual({ cancelled: false, answers: [{ tab: "Kind", answer: "Bug" }] });
});

it("offers nothing that is omitted, and ignores intents for it", async () => {
  const host = await serveHere(ABLE);
  const asked = host.ask({ questions: [KIND, SIZE] }, { omit: OMISSIONS });
  const view = await host.send({ kind: "move", by: -1, wrap: true }, "note", "message", "explain");
  expect(view).toMatchObject({ cursor: 1, rows: [{ kind: "option" }, { kind: "option" }] });
  expect(view).not.toHaveProperty("editor");
  expect(Object.keys({ ...view.actions, ...view.rows[1].actions }).sort()).toEqual([
    "confirm",
    "decline",
    "filter",
    "move",
    "select",
    "turn",
  ]);
  await expect(attachFile(host, "shot.png")).rejects.toThrow("can't be attached here");

  const phone = await attachScreen(host, { ...ABLE, showsAllQuestions: true });
  expect(kindsOf(await phone.open())).toEqual(["answer", "answer"]);
  for (const [field, row] of [
    ["custom", 2],
    ["note", 0],
    ["message", 0],
  ]) {
    await phone.send({ kind: "type", field, page: 0, row, text: "typed", from: "", done: true });
  }
  expect((await host.send("confirm", "decline")).notice).toBe("Esc again declines.");
  await host.send("select", "confirm", "confirm");
  expect((await asked).result).toEqual({
    cancelled: false,
    answers: [
      { tab: "Kind", answer: "Something else" },
      { tab: "Size", answers: ["Small"] },
    ],
  });
});

it("keeps a filter open that leaves no row, so that Enter picks nothing", async () => {
  const host = await serveHere();
  host.ask(KIND, { omit: OMISSIONS });
  await host.send("filter");
  await host.save("zebra");
  expect(await host.send("confirm")).toMatchObject({ notice: "No option matches.", editor: { field: "filter" } });
  expect(await host.save("else")).toMatchObject({ rows: [{ label: "Something else" }], cursor: 0 });
});

it("leaves it out of dialogs", async () => {
  const host = await serveHere({ presents: "dialogs", notePrompts: true });
  const asked = host.ask({ questions: [KIND, SIZE] }, { omit: OMISSIONS });
  for (const [labels, pick] of [
    [["1. Bug", "2. Something else", "Skip"], 1],
    [["[ ] 1. Small", "[ ] 2. Large", "Done", "Back", "Skip"], 1],
    [["[ ] 1. Small", "[x] 2. Large", "Done", "Back", "Skip"], 2],
    [["Submit", "Change Kind", "Change Size"], 0],
  ]) {
    const dialog = await host.nextDialog();
    expect(labelsOf(dialog)).toEqual(labels);
    dialog.pick(pick);
  }
  expect((await asked).result.answers).toMatchObject([{ answer: "Something else" }, { answers: ["Large"] }]);
});

it("moves the cursor off a row that an earlier ask offered", async () => {
  const host = await serveHere();
  const abort = new AbortController();
  const first = host.ask(KIND, { key: "k", signal: abort.signal });
  await host.send({ kind: "focus", row: 3 }, "select");
  abort.abort();
  await first;
  host.ask(KIND, { key: "k", omit: ["chat"] });
  const view = await host.waitForView(({ omit }) => omit);
  expect([view.editor, (await host.send("select")).rows[0].selected]).toEqual([undefined, true]);
});
