import fc from "fast-check";
import { readCall } from "../../protocol/call/read-call.ts";

const WORDS = [
  ...["Redis", "queue", "a", "Which one?", "1", "2, 3", "Skip", "Back", "Done", "**bold**", "`code`", "$(icon)"],
  ...["数据库", "サイドバー", "한국어", "１２", "👍", "👨‍👩‍👧", "🇯🇵", "e\u0301", "مرحبا"],
  ...["a\tb", "Supercalifragilistic".repeat(6), "__proto__", "custom", "constructor"],
  ...["\x1b[2J", "\x1b]0;title\x07", "\x1b[31mred", "\x9b1m", "\u202eevil", "\x00", "\x07"],
];
const BLOCKS = [
  "┌────┬─────────┐\n│    │ results │\n└────┴─────────┘",
  "| a | b |\n|---|---|\n| 1 | 数据 |",
  "```ts\nconst a = 1;\n\tindented();\n```",
  "# Title\n\n- one\n- two",
];

const line = fc.array(fc.constantFrom(...WORDS), { minLength: 1, maxLength: 4 }).map((words) => words.join(" "));

/** Text of one or more lines that is hard on a screen: wide, combining, long, tabbed or with escapes. */
export const arbitraryText = fc.oneof(
  line,
  fc.array(fc.oneof(line, fc.constantFrom(...BLOCKS)), { minLength: 1, maxLength: 4 }).map((lines) => lines.join("\n")),
);

const label = fc.oneof(
  { weight: 4, arbitrary: line },
  { weight: 1, arbitrary: fc.constantFrom("__proto__", "custom", "Something else", "其他") },
);
const identifier = fc.oneof(line, fc.nat(9));

const option = fc.record(
  {
    label,
    description: arbitraryText,
    preview: arbitraryText,
    value: identifier,
    action: fc.record({ type: fc.constant("mode-switch"), mode: line }),
  },
  { requiredKeys: ["label"] },
);

const question = fc
  .record(
    {
      question: arbitraryText,
      tab: line,
      id: identifier,
      context: arbitraryText,
      options: fc.uniqueArray(option, { maxLength: 5, selector: (each) => each.label }),
      multiSelect: fc.boolean(),
      allowSkip: fc.boolean(),
      recommended: fc.uniqueArray(fc.nat(4), { maxLength: 3 }),
      reason: line,
      placeholder: line,
      secret: fc.constantFrom(false, false, false, true),
    },
    { requiredKeys: ["question", "options", "multiSelect", "recommended"] },
  )
  .map(({ recommended, ...rest }) => ({
    ...rest,
    recommended: recommended.filter((index) => index < rest.options.length).slice(0, rest.multiSelect ? 3 : 1),
  }));

/** A valid call as `readCall` returns it, with single-select, multi-select, text and secret questions. */
export const arbitraryCall = fc
  .record(
    {
      questions: fc.array(question, { minLength: 1, maxLength: 4 }),
      title: line,
      description: arbitraryText,
      timeoutSeconds: fc.integer({ min: 60, max: 600 }),
      requiresHuman: fc.boolean(),
    },
    { requiredKeys: ["questions"] },
  )
  .map(readCall)
  .filter(({ kind }) => kind === "call")
  .map(({ call }) => call);
