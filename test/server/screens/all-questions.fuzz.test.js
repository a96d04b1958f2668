// A page with a box for each text, and a panel, work one questionnaire. The page is often behind, or cut off.
import fc from "fast-check";
import { expect, test } from "vitest";
import { readCall } from "../../../protocol/call/read-call.ts";
import { choicesIn, notesIn } from "../../../protocol/result/summary.ts";
import { allQuestionsViewOf } from "../../../server/questionnaire/all-questions-view.ts";
import { begin } from "../../../server/questionnaire/begin.ts";
import { detailsOf } from "../../../server/questionnaire/details.ts";
import { closeEditor } from "../../../server/questionnaire/editor.ts";
import { changeOn, entered, HOST, seenFrom } from "../../../server/questionnaire/places.ts";
import { reduce } from "../../../server/questionnaire/reduce.ts";
import { isConsistent } from "../../../server/questionnaire/state.ts";
import { viewOf } from "../../../server/questionnaire/view.ts";
import { fuzz } from "../../support/fuzz.js";
import { EXTRAS, LAYOUT, NAME } from "../calls.js";

const PAGE = "page";
const BOTH = [HOST, PAGE];
const kinds = (...names) => fc.constantFrom(...names);
const calls = kinds([NAME], [LAYOUT], [EXTRAS], [LAYOUT, EXTRAS, NAME]);
const place = { page: fc.nat(2), row: fc.nat(4), flag: fc.boolean() };
const moves = fc.array(
  fc.oneof(
    fc.record({
      on: kinds(HOST),
      kind: kinds("move", "turn", "select", "note", "message", "leave", "draft", "draft", "save"),
    }),
    fc.record({
      on: kinds(PAGE),
      kind: kinds("check", "checkNone", "clearQuestion", "look", "look", "reconnect"),
      ...place,
    }),
    fc.record({ on: kinds(PAGE), kind: kinds("type"), field: kinds("custom", "custom", "note", "message"), ...place }),
  ),
  { maxLength: 50, size: "max" },
);

test("no word is lost, and a submit sends just what the page shows", () => {
  const property = fc.property(calls, moves, (questions, steps) => {
    const words = [];
    const withWord = (text) => `${text} <${words.push(`<${words.length + 1}>`)}>`;
    const { place: first, ...begun } = begin(readCall({ questions }).call);
    let shared = changeOn(entered({ ...begun, places: { [HOST]: first } }, PAGE, 0, BOTH), PAGE, BOTH, closeEditor);
    const act = (screen, event) => {
      shared = changeOn(shared, screen, BOTH, (each) => reduce(each, event, { explains: false }));
    };
    const pageView = () => allQuestionsViewOf(seenFrom(shared, PAGE), { waiting: 0 }, false);
    let [shown, typing, editor] = [pageView(), undefined, undefined];

    function onHost({ kind }) {
      const opened = viewOf(seenFrom(shared, HOST), { waiting: 0 }, false).editor;
      if (opened?.id !== editor?.id) editor = opened && { ...opened };
      if (kind !== "draft" && kind !== "save") return act(HOST, { kind, by: 1, wrap: true });
      if (!editor) return;
      editor.text = withWord(editor.text);
      act(HOST, { kind, editor: editor.id, text: editor.text });
    }

    function type({ field, flag: done, ...at }) {
      const page = at.page % questions.length;
      const { rows } = shown.questions[page];
      const row = field === "custom" ? rows.at(-2) : rows[at.row % (rows.length - 1)];
      const box = field === "message" ? { field, page: 0, row: 0 } : { field, page, row: row.id };
      const name = JSON.stringify(box);
      const from =
        typing?.name === name
          ? typing.text
          : ({ custom: row.text, note: row.note, message: shown.message }[field] ?? "");
      typing = { name, text: withWord(from) };
      act(PAGE, { kind: "type", ...box, from, text: typing.text, done });
      if (done) typing = undefined;
    }

    for (const step of steps) {
      if (step.on === HOST) onHost(step);
      else if (step.kind === "look") shown = pageView();
      else if (step.kind === "reconnect") shared = changeOn(shared, PAGE, BOTH, closeEditor);
      else if (step.kind === "type") type(step);
      else act(PAGE, { ...step, checked: step.flag });
      if (shared.ending) return;
      expect(BOTH.filter((each) => !isConsistent(seenFrom(shared, each)))).toEqual([]);
      const boxes = JSON.stringify([pageView().questions, pageView().message, shared.answers.passedOver]);
      expect(words.filter((word) => !boxes.includes(word))).toEqual([]);
    }

    const { rows, message } = pageView();
    for (const kind of ["sight", "submit", "submit"]) act(PAGE, { kind });
    expect(shared.ending).toBe("submitted");
    const { answers, ...sent } = detailsOf(shared, "submitted");
    const said = answers.map((answer) =>
      (answer.kind === "skipped" ? [] : [choicesIn(answer), ...notesIn(answer)]).join("\n"),
    );
    expect(said).toEqual(rows.slice(0, -1).map(({ text, note }) => [text, note].filter(Boolean).join("\n")));
    expect(sent.message).toBe(message);
  });
  fc.assert(property, fuzz(400));
});
