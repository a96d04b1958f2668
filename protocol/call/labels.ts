import { cleanLine } from "../clean-text.ts";
import { asksToSayWhat, namesTheRest } from "./catch-all-words.ts";

/** The rows that every question has. An option may not pass for one. */
export const CUSTOM_LABEL = "Type something.";
export const CHAT_LABEL = "Chat about this";

export const LINE_BREAK = /[\n\r\u2028\u2029]/;
const RECOMMENDED_WORDS =
  "recommended|recomendad[oa]|recommandée?|empfohlen|consigliat[oa]|рекомендуется|推[荐薦奨]|おすすめ|권장|추천";
/** A mark before a closing quotation mark does not count, since the label is then quoting the word. */
const RECOMMENDED = new RegExp(`[(（\\[](?:${RECOMMENDED_WORDS})[)）\\]](?![\`"'])`, "i");
const PLAIN_ASCII = /^[ -~]*$/;
/** Normalizing takes quadratic time on a long run of combining marks. */
const MAX_NORMALIZED = 200;

export function onOneLine(text: string): string {
  if (!LINE_BREAK.test(text)) return text;
  const lines = text.split(LINE_BREAK).map((line) => line.trim());
  return lines.filter(Boolean).join(" ");
}

/** Equal for two texts that a person could not tell apart on a screen, and empty for one that shows nothing. */
export function appearance(text: string): string {
  if (PLAIN_ASCII.test(text)) return text.trim();
  const visible = cleanLine(text)
    .replace(/\p{Default_Ignorable_Code_Point}/gu, "")
    .replace(/[^\S ]/g, " ")
    .trim();
  return visible.length > MAX_NORMALIZED ? visible : visible.normalize();
}

export const isVisible = (text: string): boolean => appearance(text) !== "";

export const saysRecommended = (label: string): boolean => RECOMMENDED.test(label);

/** A label without its `(Recommended)`, for a screen that has its own mark for that. */
export function bareLabel(label: string): string {
  if (!saysRecommended(label)) return label;
  const pieces = label.split(RECOMMENDED);
  // The space before the mark goes with it, unless that would join two words.
  const bare = pieces
    .map((piece, at) => (/^[\p{L}\p{N}]/u.test(pieces[at + 1] ?? "") ? piece : piece.trimEnd()))
    .join("");
  return (pieces[0]?.trim() ? bare : bare.replace(/^\s*(?:[-–—:] )?/, "")) || label;
}

const rowName = (label: string): string => label.toLowerCase().replace(/ ?(?:\.{1,3}|…)$/, "");
const BUILT_IN_ROWS = new Set(["Other", CUSTOM_LABEL, CHAT_LABEL].map(rowName));

/** `look` is the appearance of a bare label. */
export const isBuiltInRow = (look: string): boolean => BUILT_IN_ROWS.has(rowName(look));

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
