import fc from "fast-check";
import { expect, it } from "vitest";
import { bareAnswer } from "../../../cli/ask/script-answer.ts";
import { scriptCall } from "../../../cli/ask/script-call.ts";
import { OMISSIONS } from "../../../protocol/omissions.ts";
import { plainText } from "../../../protocol/rich-text/plain-text.ts";
import { runsOf } from "../../../protocol/rich-text/runs.ts";
import { spansOf } from "../../../protocol/rich-text/spans.ts";
import { begin } from "../../../server/questionnaire/begin.ts";
import { detailsOf } from "../../../server/questionnaire/details.ts";
import { omitting } from "../../../server/questionnaire/omitting.ts";
import { openQuestionnaire } from "../../server/open-questionnaire.js";
import { arbitraryEvents, step } from "../../support/arbitrary-events.js";
import { fuzz } from "../../support/fuzz.js";

const open = (options, question = "Which?") => openQuestionnaire(scriptCall({ tab: "Choose", question, options }));
const drawn = (label) => Array.from(runsOf(spansOf(label)), ({ text }) => text).join("");
const printed = ({ result, details }, options) => bareAnswer({ text: JSON.stringify(result), details }, options);

it.each([
  "Other",
  "Chat about this",
  "Fast (Recommended)",
  "1. first",
  "None",
  "null",
  "**bold**.txt",
  "a **b** c",
  "__init__.py",
  "`quoted`",
  "[docs](https://example.test)",
  "One.\\n\\nTwo.",
  "</parameter>",
  '{"label":"inner"}',
  "- item",
  "```",
])("the option %j is shown as written, with no badge", (option) => {
  const [row] = open([option]).view.rows;
  expect([drawn(row.label), row.recommended]).toEqual([option, undefined]);
});

it.each(["Delete **old**?", "Done.\\n\\nGo on?", "Run\n```sh\nls\n```", "Run `make`?", "null", "Keep </parameter>?"])(
  "the question %j loses no character",
  (question) => expect(plainText(open([], question).view.title)).toBe(question),
);

it.each([
  [["a", "b", " a"], 'Options 1 and 3 both read "a"'],
  [["a", ""], "Option 2 is empty"],
  [["red\x07"], 'Option 1 ("red") has a line break or another control character'],
  [["a\nb"], "has a line break"],
  [["a (recommended) b"], "can't be shown as it is written"],
  [Array.from({ length: 2001 }, (_, at) => `${at}`), "more than 2000 options"],
  [["x".repeat(1_200_000)], "over 1 MiB"],
])("options are refused with the cause: %#", (options, cause) => expect(() => open(options)).toThrow(cause));

const YES_OR_NO = ["No", "Yes"];

it.each([
  ["a plain Yes", (person) => person.do(2, "confirm"), ["Yes"]],
  ["a Yes, then a chat", (person) => person.do(2, "select", 4, "confirm"), []],
  ["a Yes, then a decline", (person) => person.do(2, "select", "decline", "decline"), []],
  ["a Yes, then a time-out", (person) => person.do(2, "select", "timeOut"), []],
])("%s prints the right lines", (_, act, lines) => {
  expect(printed(act(open(YES_OR_NO)), YES_OR_NO)).toEqual(lines);
});

const slot = fc.record({
  field: fc.constantFrom("custom", "note", "message"),
  page: fc.constant(0),
  row: fc.nat(3),
});
/** What the page and a list that takes typing can send, besides the intents of any view. */
const writing = fc.oneof(
  slot.map((at) => ({ kind: "type", ...at, text: "but only staging", from: "", done: true })),
  fc.record({ at: slot, number: fc.nat() }).map(({ at, number }) => {
    const edit = { kind: "text", slot: at, from: "", to: "but only staging", as: "saved" };
    return { kind: "edit", log: "page", number, edit };
  }),
  fc.nat(2).map((row) => ({ kind: "phrase", page: 0, row })),
  fc.nat(2).map((row) => ({ kind: "check", page: 0, row, checked: true })),
);

it("nothing that a screen sends gives a script's Yes a note, a message, an image or an own answer", () => {
  const call = scriptCall({ tab: "Confirm", question: "Deploy?", options: YES_OR_NO });
  const mixed = fc.tuple(arbitraryEvents, fc.array(fc.tuple(fc.nat(), writing), { maxLength: 8 }));
  const property = fc.property(mixed, ([events, writings]) => {
    const all = writings.reduce((list, [at, event]) => list.toSpliced(at % (list.length + 1), 0, event), events);
    const { answers, message, images } = detailsOf(all.reduce(step, omitting(begin(call), OMISSIONS)), "submitted");
    const [{ custom, customNote, options, images: attached }] = answers;
    const more = [message, images, custom, customNote, attached, ...options.map(({ note }) => note)];
    expect(more.filter(Boolean)).toEqual([]);
  });
  fc.assert(property, fuzz(300));
});
