// A model's text in a terminal. protocol/rich-text/ says what is markup, and this says how it looks.
import { type Block, blocksOf, isBareLine } from "../../../protocol/rich-text/blocks.ts";
import { runsOnOneLine } from "../../../protocol/rich-text/runs.ts";
import type { Themes } from "../theme.ts";
import { type Style, unstyled, withoutTabs } from "./columns.ts";
import { continuedLines, sketchLines } from "./fixed-text.ts";
import { highlighted } from "./highlight.ts";
import { piecesOf, proseLines } from "./prose.ts";
import {
  betweenWords,
  CHARACTERS_PER_COLUMN,
  type CutLine,
  cutLine,
  linesOf,
  MIN_WIDTH,
  painted,
  type StyledPiece,
} from "./styled-text.ts";
import { tableLines } from "./table.ts";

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

/** The start of a text with its lines joined, from about `characters` of it. */
export function onOneLine(
  text: string,
  characters: number,
  themes: Themes,
  style: Style,
): { pieces: StyledPiece[]; isAll: boolean } {
  if (text.length <= characters && isBareLine(text)) return { pieces: [{ text, style }], isAll: true };
  const { runs, isAll } = runsOnOneLine(blocksOf(text), characters);
  return { pieces: [...piecesOf(runs, themes, style)], isAll };
}

/** One line of at most `width`, ending in `…` unless it is whole. A text of several lines is joined, and never whole. */
export function richLine(text: string, width: number, themes: Themes, style: Style = unstyled): CutLine {
  const start = onOneLine(text, Math.max(1, width) * CHARACTERS_PER_COLUMN, themes, style);
  return cutLine(start.pieces, start.isAll && !text.trim().includes("\n"), width, style);
}
