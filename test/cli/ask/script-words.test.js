import { expect, it } from "vitest";
import { bareAnswer } from "../../../cli/ask/script-answer.ts";
import { scriptCall } from "../../../cli/ask/script-call.ts";
import { plainText } from "../../../protocol/rich-text/plain-text.ts";
import { runsOf } from "../../../protocol/rich-text/runs.ts";
import { spansOf } from "../../../protocol/rich-text/spans.ts";
import { openQuestionnaire } from "../../server/open-questionnaire.js";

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

// `openQuestionnaire` omits nothing, as an older sidecar does.
it.each([
  ["a plain Yes", (person) => person.do(2, "confirm"), ["Yes"]],
  ["a Yes with a note", (person) => person.do(2, "note").save("only staging").do("confirm"), []],
  ["a Yes with a message", (person) => person.do("message").save("tomorrow").do(2, "confirm"), []],
  ["a typed Yes", (person) => person.do(3, "confirm").save("Yes"), []],
  ["a Yes, then a chat", (person) => person.do(2, "select", 4, "confirm"), []],
  ["a Yes, then a decline", (person) => person.do(2, "select", "decline", "decline"), []],
  ["a Yes, then a time-out", (person) => person.do(2, "select", "timeOut"), []],
])("where `omit` is ignored, %s prints the right lines", (_, act, lines) => {
  expect(printed(act(open(YES_OR_NO)), YES_OR_NO)).toEqual(lines);
});
