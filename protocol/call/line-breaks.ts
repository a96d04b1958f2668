// A model that escapes twice writes a backslash and an n for a line break. So do paths and code, which must not change.
import { CODE_SPAN, masked } from "./code-spans.ts";
import { LINE_BREAK } from "./labels.ts";

const ESCAPED_BREAK = /(?:\\r)?\\n/g;
const RUN_OF_BREAKS = /(?:(?:\\r)?\\n)+/g;
/** How far a rule looks to either side of a run. */
const REACH = 24;

const FENCE_LINE = /(?<=^|\\n)```[\w+#-]*(?=$|\\[rn])/g;
const QUOTED = /"(?:[^"\\]|\\.)*"?|“[^“”]*”|(?<![\p{L}\p{N}])'[^']*'(?![\p{L}\p{N}])/gu;
const OTHER_ESCAPE = /\\(?!n|r\\n)/;
const ROOTED_PATH =
  /(?:^|[(=]|\\n)(?:[a-z]:|\.\.?|~|%\w+%|\$[a-z][\w:]*)(?:\\n-?[\w.]|(?:\\n)+[a-z_]+(?:\\|\.\w)|\\n$)/i;
const REGEX = /^\^|\$$|\.[*+](?!\*)|\(\?|\[\^|\][*+](?!\*)|^\W?s\/|^(?:\/|.*\(\/).*\/[a-z]*\W{0,3}$/;

function isPathOrCode(word: string): boolean {
  // A word that long is no prose, and would make the patterns slow.
  return word.length > 2000 || [OTHER_ESCAPE, ROOTED_PATH, REGEX].some((pattern) => pattern.test(word));
}

/** The text with its code, quotations, paths and patterns masked. Fences are not, so that their lines can be found. */
const proseOf = (text: string): string =>
  text
    .replace(FENCE_LINE, (fence) => "¶".repeat(fence.length))
    .replace(CODE_SPAN, (code) => "§".repeat(code.length))
    .replace(QUOTED, masked)
    .replace(/\S+/g, (word) => (word.includes("\\n") && isPathOrCode(word) ? masked(word) : word));

interface Run {
  before: string;
  breaks: string;
  after: string;
}

const BLOCK_START = /^ *(?:(?:[-*+•>|]|#{1,6}|\d{1,3}[.)]) |¶)/;
const SENTENCE_END = /(?:[^\s.][.:?!]|[。：？！])[*)"]* ?$/;
const SENTENCE_START = /^(?:[\p{Lu}\p{Lo}\p{N}\p{So}"§]|\*\*)/u;
const WORD_START = /^[([*_]?\p{L}/u;
const OPERATOR_END = /[\s/([=^+<]$/;

/** `src\new`, `lib\nUnit` and `data\n-grams` are paths, and `a \neq b` is a formula. */
const mayBeInName = ({ before, after }: Run): boolean => /[\p{L}\p{N}_\s)-]$/u.test(before) && /^-?[\w.]/.test(after);

/** Whether this run of `\n` can only be a line break. */
function isCertain({ before, breaks, after }: Run): boolean {
  const endsSentence = SENTENCE_END.test(before);
  if (OPERATOR_END.test(before) && !endsSentence) return false;
  if (before.endsWith("¶") || BLOCK_START.test(after)) return true;
  const isBlankLine = breaks.indexOf("n") < breaks.length - 1;
  if (SENTENCE_START.test(after)) return endsSentence || isBlankLine;
  // Only a path with a folder named `n` has two in a row, so any word after them starts a paragraph.
  return after === "" ? /\p{L}[.?!]$/u.test(before) : isBlankLine && WORD_START.test(after);
}

/** Whether this run is probably a line break. It applies only if the text also has a run that `isCertain`. */
const isLikely = (run: Run): boolean => !OPERATOR_END.test(run.before) && !mayBeInName(run);

/** Turns `\n` into a line break in a text that has no real one, where it can't be part of a path or of code. */
export function withLineBreaks(text: string): string {
  if (!text.includes("\\n") || LINE_BREAK.test(text)) return text;
  const prose = proseOf(text);
  const runs = new Map<number, Run>();
  for (const { 0: breaks, index } of prose.matchAll(RUN_OF_BREAKS)) {
    const end = index + breaks.length;
    const before = prose.slice(Math.max(index - REACH, 0), index);
    runs.set(index, { before, breaks, after: prose.slice(end, end + REACH) });
  }
  if (![...runs.values()].some(isCertain)) return text;
  return text.replace(RUN_OF_BREAKS, (breaks, index: number) => {
    const run = runs.get(index);
    return run && (isCertain(run) || isLikely(run)) ? breaks.replace(ESCAPED_BREAK, "\n") : breaks;
  });
}
