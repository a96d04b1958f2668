import { cleanLine } from "../clean-text.ts";
import { asksToSayWhat, namesTheRest } from "./catch-all-words.ts";

/** The rows that every question has. An option may not pass for one. */
export const CUSTOM_LABEL = "Type something.";
export const CHAT_LABEL = "Chat about this";

const LINE_BREAK = /[\n\r\u2028\u2029]/;
const RECOMMENDED_SUFFIX = /\(recommended\)$/i;
/** Normalizing takes quadratic time on a long run of combining marks. */
const MAX_NORMALIZED = 200;

export function onOneLine(text: string): string {
  if (!LINE_BREAK.test(text)) return text;
  const lines = text.split(LINE_BREAK).map((line) => line.trim());
  return lines.filter(Boolean).join(" ");
}

/** Equal for two texts that a person could not tell apart on a screen, and empty for one that shows nothing. */
export function appearance(text: string): string {
  const visible = cleanLine(text)
    .replace(/\p{Default_Ignorable_Code_Point}/gu, "")
    .replace(/[^\S ]/g, " ")
    .trim();
  return visible.length > MAX_NORMALIZED ? visible : visible.normalize();
}

export const saysRecommended = (label: string): boolean => RECOMMENDED_SUFFIX.test(label.trimEnd());

/** A label without its `(Recommended)`, for a screen that has its own mark for that. */
export const bareLabel = (label: string): string =>
  (saysRecommended(label) && label.trimEnd().replace(RECOMMENDED_SUFFIX, "").trimEnd()) || label;

const rowName = (label: string): string => label.toLowerCase().replace(/ ?(?:\.{1,3}|…)$/, "");
const BUILT_IN_ROWS = new Set(["Other", CUSTOM_LABEL, CHAT_LABEL].map(rowName));

export const isBuiltInRow = (label: string): boolean => BUILT_IN_ROWS.has(rowName(appearance(bareLabel(label))));

/** A label's name, and the remark after it: in brackets, or after a dash, colon, slash or comma. */
const NAME_AND_REMARK = /^(.*?)(?:\s*([([:,、/—–]| - )\s*(.*))?$/;
const trimmedOfMarks = (text: string): string => text.replace(/^[^\p{L}\p{N}]+|[^\p{L}\p{M}\p{N}]+$/gu, "");

/** Whether the option stands for every answer that is not listed, so that it says nothing without a note. */
export function isCatchAll(label: string): boolean {
  if (label.length > MAX_NORMALIZED) return false;
  const text = trimmedOfMarks(appearance(bareLabel(label)).normalize("NFKC").toLowerCase().replaceAll("’", "'"));
  const [, name = "", separator, remark = ""] = NAME_AND_REMARK.exec(text) ?? [];
  if (asksToSayWhat(text) || asksToSayWhat(remark)) return true;
  // `Other, smaller services` and `Other: Redis` name something.
  return namesTheRest(trimmedOfMarks(name)) && (!/[:,、/]/.test(separator ?? "") || namesTheRest(remark));
}
