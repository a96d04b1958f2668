// Text in several styles, cut into lines. Each piece is styled after the cut, so no style leaks or stops short.
import { visibleWidth } from "@mariozechner/pi-tui";
import { UNSPACED } from "../../../protocol/rich-text/spans.ts";
import type { Style } from "./columns.ts";

export interface StyledPiece {
  text: string;
  style: Style;
}

/** Where a line ends, and where the next one starts. */
type Break = (text: string, width: number) => [end: number, next: number];

/** Room for any one character. */
export const MIN_WIDTH = 2;
/** More characters than this in a column take no room, and are not looked at. */
export const CHARACTERS_PER_COLUMN = 16;

const graphemes = new Intl.Segmenter();
const NOT_ASCII = /[^ -~]/;
/** The last place where a line may end: at a space, or within a script that has none, but not beside its brackets. */
const LAST_GAP = new RegExp(
  `^.*\\S(?:(?= )|(?<![「『（(])(?:(?<=${UNSPACED})|(?=${UNSPACED}))(?=[\\p{L}「『（])(?![ーんっ\\u0e33\\u0eb3\\uff9e\\uff9f]))`,
  "su",
);

export const textOf = (pieces: StyledPiece[]): string => pieces.reduce((all, { text }) => all + text, "");
export const painted = (pieces: StyledPiece[]): string =>
  pieces.reduce((all, { text, style }) => all + (text && style(text)), "");

function sliced(pieces: StyledPiece[], from: number, to = Number.POSITIVE_INFINITY): StyledPiece[] {
  const kept: StyledPiece[] = [];
  let at = 0;
  for (const { text, style } of pieces) {
    if (at >= to) break;
    if (at + text.length > from) kept.push({ text: text.slice(Math.max(0, from - at), to - at), style });
    at += text.length;
  }
  return kept;
}

/** How many characters from the start fit in `width`, in whole graphemes. */
function fitting(text: string, width: number): number {
  if (!NOT_ASCII.test(text.slice(0, width + 1))) return Math.min(text.length, width);
  const start = text.slice(0, width * CHARACTERS_PER_COLUMN).replace(/[\ud800-\udbff]$/, "");
  if (start.length <= width && visibleWidth(start) <= width) return start.length;
  let used = 0;
  for (const { segment, index } of graphemes.segment(start)) {
    used += visibleWidth(segment);
    if (used > width) return index;
  }
  return start.length;
}

/** Keeps every space. */
export const anywhere: Break = (text, width) => {
  // A grapheme that is wider than the line is taken apart.
  const end = fitting(text, width) || ([...text.slice(0, 2)][0]?.length ?? 0);
  return [end, end];
};

/**
 * Breaks before a space, so that the space shows at the start of the next line. If that would leave half the line
 * empty, it breaks at the width.
 */
export const beforeSpace: Break = (text, width) => {
  const [limit] = anywhere(text, width);
  const space = limit < text.length ? text.slice(0, limit + 1).search(/(?<=\S) +\S*$/) : -1;
  return space > limit / 2 ? [space, space] : [limit, limit];
};

export const betweenWords: Break = (text, width) => {
  const [limit] = anywhere(text, width);
  if (limit === text.length) return [limit, limit];
  const end = Math.min(limit, LAST_GAP.exec(text.slice(0, limit + 1))?.[0].length ?? limit);
  let next = end;
  while (text[next] === " ") next++;
  return [end, next];
};

/** At least one line: the first within `width`, and the others within `laterWidth`. It reads only a line ahead. */
export function* linesOf(
  pieces: Iterable<StyledPiece>,
  breakOf: Break,
  width: number,
  laterWidth = width,
): Generator<StyledPiece[]> {
  const source = pieces[Symbol.iterator]();
  let held: StyledPiece[] = [];
  let text = "";
  for (let room = width, isFirst = true; ; room = laterWidth, isFirst = false) {
    while (text.length <= room * CHARACTERS_PER_COLUMN) {
      const { done, value } = source.next();
      if (done) break;
      held.push(value);
      text += value.text;
    }
    if (text === "" && !isFirst) return;
    const [end, next] = breakOf(text, room);
    yield sliced(held, 0, end);
    held = sliced(held, next);
    text = text.slice(next);
  }
}

export interface CutLine {
  line: string;
  width: number;
  isWhole: boolean;
}

/** One line, which ends in `…` if the pieces don't fit or are not all there is. */
export function cutLine(pieces: StyledPiece[], isAll: boolean, width: number, style: Style): CutLine {
  const text = textOf(pieces);
  if (width < 1) return { line: "", width: 0, isWhole: isAll && text === "" };
  if (isAll && fitting(text, width) === text.length) {
    return { line: painted(pieces), width: visibleWidth(text), isWhole: true };
  }
  const kept = text.slice(0, fitting(text, width - 1)).trimEnd();
  return {
    line: painted(sliced(pieces, 0, kept.length)) + style("…"),
    width: visibleWidth(`${kept}…`),
    isWhole: false,
  };
}
