// A model's or a person's text, put into GitHub's Markdown so that it stays text. Backslashes would not do: GitHub
// finds mentions and issue numbers after it has read them. It leaves code alone, and code also reads better raw.
import { cleanLine, cleanText } from "../../protocol/clean-text.ts";

const CODE = /`[^`]+`/g;
/** Matches a word. Inline code counts as part of its word, even if it holds spaces. */
const WORD = /(?:`[^`]+`|[^\s`]+|`)+/g;
/**
 * What GitHub would act on: emphasis, links, HTML, maths, mentions, entities, issue numbers, a heading's closing `#`,
 * addresses and emoji.
 */
const ACTIVE = /[\\`*_~[\]<$@]|&\w+;|&#|#\d|\bGH-\d|^#|:\/\/|\bwww\.|:[\w+-]+:/i;
const PUNCTUATED = /^([("“]{0,3})(.+?)([.,:;!?)"”]{0,3})$/s;

const backticksBeyond = (text: string, fewest: number): string =>
  "`".repeat((text.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length + 1), fewest));

export function code(text: string): string {
  const line = cleanLine(text);
  const ticks = backticksBeyond(line, 1);
  return ticks.length > 1 ? `${ticks} ${line} ${ticks}` : ticks + line + ticks;
}

function inertWord(word: string): string {
  if (!word.includes("``") && !ACTIVE.test(word.replace(CODE, " "))) return word;
  const [, before = "", middle = word, after = ""] = PUNCTUATED.exec(word) ?? [];
  return before + code(middle) + after;
}

/** The text as one inert line. Don't put it at the start of a line, where a digit or a dash would begin a list. */
export const inline = (text: string): string => cleanLine(text).replace(WORD, inertWord);

/** The text in a fenced block, which keeps its line breaks and indents. */
export function fenced(text: string): string {
  const body = cleanText(text).replace(/^\n+/, "").trimEnd();
  const fence = backticksBeyond(body, 3);
  return [fence, body, fence].join("\n");
}
