// No body may hold a character that opens a sequence, or a run of openers would take quadratic time.
const STRING_SEQUENCE =
  "(?:\\x1b[\\]P^_X]|[\\x90\\x98\\x9d-\\x9f])[^\\x07\\x1b\\x90-\\x9f\\n]*(?:\\x07|\\x1b\\\\|\\x9c)";
const CONTROL_SEQUENCE = "(?:\\x1b\\[|\\x9b)[0-?]*[ -/]*[@-~]";
const CONTROL = "[\\x00-\\x08\\x0b-\\x1f\\x7f-\\x9f]";
const DIRECTION = "[\\u061c\\u200e\\u200f\\u202a-\\u202e\\u2066-\\u206f]";
const UNSAFE = new RegExp([STRING_SEQUENCE, CONTROL_SEQUENCE, CONTROL, DIRECTION].join("|"), "g");
/** Half a character. JSON can carry one, but Neovim and Python refuse it. */
const LONE_SURROGATE = /\p{Surrogate}/gu;

/** Text fit for any screen: no escape sequence, direction override or control character but line breaks and tabs. */
export const cleanText = (text: string): string =>
  text
    .replace(/\r\n?|[\u2028\u2029]/g, "\n")
    .replace(LONE_SURROGATE, "\ufffd")
    .replace(UNSAFE, "");

/** Like `cleanText`, but on one line. */
export const cleanLine = (text: string): string =>
  cleanText(text)
    .replace(/[\t\n]+/g, " ")
    .trim();

/** At most `length` characters, with a mark where it was cut. */
export function clip(text: string, length: number): string {
  if (text.length <= length) return text;
  return `${text.slice(0, Math.max(length - 1, 0)).replace(/[\ud800-\udbff]$/, "")}…`;
}

/** Like `clip`, but keeps the end of the text. */
export const clipStart = (text: string, length: number): string =>
  text.length <= length ? text : `…${text.slice(text.length - length + 1).replace(/^[\udc00-\udfff]/, "")}`;

/** Joins the texts that are not empty, with a blank line between them. */
export const paragraphs = (...texts: (string | false | undefined)[]): string => texts.filter(Boolean).join("\n\n");
