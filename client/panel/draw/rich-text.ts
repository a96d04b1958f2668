// A model's text in a terminal. protocol/rich-text/ says what is markup, and this says how it looks.
import { visibleWidth } from "@mariozechner/pi-tui";
import { type Block, blocksOf, isBareLine } from "../../../protocol/rich-text/blocks.ts";
import { runsOnOneLine } from "../../../protocol/rich-text/runs.ts";
import type { Themes } from "../theme.ts";
import { folded, pieces, type Style, unstyled, withoutTabs } from "./columns.ts";
import { continuedLines, sketchLines } from "./fixed-text.ts";
import { highlighted } from "./highlight.ts";
import { piecesOf, proseLines } from "./prose.ts";
import {
  betweenWords,
  CHARACTERS_PER_COLUMN,
  fitting,
  linesOf,
  MIN_WIDTH,
  type Piece,
  painted,
  sliced,
  textOf,
} from "./styled-text.ts";
import { tableLines } from "./table.ts";

/** Text as written. A line that is too wide goes on in the next. */
export function* verbatim(text: string, width: number, style: Style): Generator<string> {
  for (const line of text.split("\n")) {
    for (const piece of pieces(line)) yield* folded(withoutTabs(piece), width).map(style);
  }
}

function blockLines(block: Block, width: number, themes: Themes, style: Style): Iterable<string> {
  const { theme } = themes;
  switch (block.kind) {
    case "paragraph":
    case "heading":
    case "item":
      return proseLines(block, width, themes, style);
    case "table":
      return tableLines(block, width, themes, style);
    case "code":
      return continuedLines(highlighted(block.lines.map(withoutTabs), block.language, themes, style), width, theme);
    case "aligned":
      return continuedLines(
        block.lines.map((line) => [{ text: withoutTabs(line), style }]),
        width,
        theme,
      );
    case "sketch":
      return sketchLines(block.lines.map(withoutTabs), width, theme, style);
  }
}

/** At least one line, each drawn when it is asked for. `style` is the base style of them all. */
export function* richText(text: string, width: number, themes: Themes, style: Style = unstyled): Generator<string> {
  const room = Math.max(MIN_WIDTH, width);
  if (isBareLine(text)) {
    for (const line of linesOf([{ text, style }], betweenWords, room)) yield painted(line);
  } else {
    for (const block of blocksOf(text)) yield* blockLines(block, room, themes, style);
  }
}

function onOneLine(text: string, width: number, themes: Themes, style: Style): { start: Piece[]; isAll: boolean } {
  if (isBareLine(text)) return { start: [{ text, style }], isAll: true };
  const { runs, isAll } = runsOnOneLine(blocksOf(text), width * CHARACTERS_PER_COLUMN);
  return { start: [...piecesOf(runs, themes, style)], isAll: isAll && !text.trim().includes("\n") };
}

/** One line of at most `width`, ending in `…` unless it is whole. A text of several lines is joined, and is never whole. */
export function richLine(
  text: string,
  width: number,
  themes: Themes,
  style: Style = unstyled,
): { line: string; width: number; isWhole: boolean } {
  if (width < 1) return { line: "", width: 0, isWhole: text === "" };
  const { start, isAll } = onOneLine(text, width, themes, style);
  const plain = textOf(start);
  if (isAll && fitting(plain, width) === plain.length) {
    return { line: painted(start), width: visibleWidth(plain), isWhole: true };
  }
  const kept = plain.slice(0, fitting(plain, width - 1)).trimEnd();
  return { line: painted(sliced(start, 0, kept.length)) + style("…"), width: visibleWidth(`${kept}…`), isWhole: false };
}
