// Text measured in terminal columns. Nothing here reads much more of a text than it shows.
import { truncateToWidth, visibleWidth, wrapTextWithAnsi } from "@mariozechner/pi-tui";

const RESET = "\x1b[0m";
const TAB_STOP = 4;
/** pi-tui takes more than linear time over one line, so a longer one is wrapped in pieces. */
export const PIECE_CHARACTERS = 4000;

export type Style = (text: string) => string;
export const unstyled: Style = (text) => text;

export const spaces = (count: number): string => " ".repeat(Math.max(0, count));

export const padded = (line: string, width: number): string => line + spaces(width - visibleWidth(line));

/** A styled line, cut off at `width`. One line too wide would crash pi. */
export function fitted(line: string, width: number): string {
  let cut = line;
  // A style inside a grapheme can make pi-tui cut by one measure and check by another.
  for (let limit = width; visibleWidth(cut) > width; limit--) cut = truncateToWidth(line, limit, "");
  return cut;
}

/** Plain text on one line of at most `width`, ending in `…` unless it is whole. */
export function shortened(text: string, width: number): string {
  const start = text.slice(0, Math.max(0, width) * 8).replace(/[\ud800-\udbff]$/, "");
  const line = start.replace(/\s*[\t\n]\s*/g, " ");
  if (start.length === text.length && visibleWidth(line) <= width) return line;
  if (width < 1) return "";
  const kept = truncateToWidth(line, width - 1, "").replaceAll(RESET, "");
  return `${kept.trimEnd()}…`;
}

export function withoutTabs(line: string): string {
  if (!line.includes("\t")) return line;
  const cells = line.split("\t");
  const last = cells.pop();
  return cells.map((cell) => cell + spaces(TAB_STOP - (visibleWidth(cell) % TAB_STOP))).join("") + last;
}

function* pieces(line: string): Generator<string> {
  let start = 0;
  while (line.length - start > PIECE_CHARACTERS) {
    const piece = line.slice(start, start + PIECE_CHARACTERS).replace(/[\ud800-\udbff]$/, "");
    const length = piece.lastIndexOf(" ") + 1 || piece.length;
    yield piece.slice(0, length);
    start += length;
  }
  yield line.slice(start);
}

/** Plain text, wrapped at words, with its line breaks. */
export function* wrapped(text: string, width: number, style: Style = unstyled): Generator<string> {
  for (const line of text.split("\n")) {
    for (const piece of pieces(line)) {
      for (const part of wrapTextWithAnsi(withoutTabs(piece), Math.max(2, width))) yield style(part);
    }
  }
}
