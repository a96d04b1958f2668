// A table in few rows: aligned columns under one rule. Where its words can't stand side by side, a cell to a line.
import { visibleWidth } from "@mariozechner/pi-tui";
import { runsOf } from "../../../protocol/rich-text/runs.ts";
import { type InlineSpan, UNSPACED } from "../../../protocol/rich-text/spans.ts";
import { paddingOf, type Table } from "../../../protocol/rich-text/table.ts";
import type { Themes } from "../theme.ts";
import { type Style, spaces, unstyled } from "./columns.ts";
import { hanging, piecesOf } from "./prose.ts";
import { betweenWords, linesOf, MIN_WIDTH, painted, type StyledPiece, textOf } from "./styled-text.ts";

const GAP = "  ";
/** Before a cell's later lines, to tell them from the next row. */
const HANG = " ";
/** A column is squeezed no further than its longest word, counted within these bounds. */
const WORD = { least: 7, most: 20 };
const WORD_GAP = new RegExp(` |${UNSPACED}`);

type Cells = StyledPiece[][];

const sum = (numbers: number[]): number => numbers.reduce((all, each) => all + each, 0);

/** Nothing if the columns don't fit. The room to spare goes to the narrowest that want it, so that few cells wrap. */
function widthsOf(rows: Cells[], columns: number, width: number): number[] | undefined {
  const texts = Array.from({ length: columns }, (_, at) => rows.map((row) => textOf(row[at] ?? [])));
  const widest = (all: string[]): number => all.reduce((most, text) => Math.max(most, visibleWidth(text)), 0);
  const wanted = texts.map((cells) => Math.max(MIN_WIDTH, widest(cells)));
  const room = width - GAP.length * (columns - 1);
  if (sum(wanted) <= room) return wanted;
  const least = texts.map((cells, at) => {
    const word = widest(cells.flatMap((cell) => cell.split(WORD_GAP)));
    return Math.min(wanted[at] ?? 0, Math.min(WORD.most, Math.max(WORD.least, word)) + HANG.length);
  });
  for (let cap = room; cap > 0; cap--) {
    const widths = wanted.map((most, at) => Math.max(least[at] ?? 0, Math.min(most, cap)));
    if (sum(widths) <= room) return widths;
  }
  return undefined;
}

function* rowLines(row: Cells, widths: number[], { alignments }: Table): Generator<string> {
  const cells = widths.map((width, at) => [
    ...linesOf(row[at] ?? [], betweenWords, width, Math.max(MIN_WIDTH, width - HANG.length)),
  ]);
  const height = Math.max(...cells.map(({ length }) => length));
  for (let line = 0; line < height; line++) {
    const parts = widths.map((width, at) => {
      const pieces = cells[at]?.[line] ?? [];
      const hang = line > 0 && width > MIN_WIDTH ? HANG : "";
      const [before, after] = paddingOf(alignments[at], width - hang.length - visibleWidth(textOf(pieces)));
      return before + hang + painted(pieces) + after;
    });
    yield parts.join(GAP).trimEnd();
  }
}

function* stackedLines(header: Cells, rows: Cells[], width: number, style: Style): Generator<string> {
  for (const row of rows.length > 0 ? rows : [[]]) {
    for (const [at, name] of header.entries()) {
      const pieces = [...name, ...(textOf(name) ? [{ text: ": ", style }] : []), ...(row[at] ?? [])];
      yield* hanging({ text: at === 0 ? "▪ " : spaces(2), style: unstyled }, pieces, width);
    }
  }
}

export function* tableLines(table: Table, width: number, themes: Themes, base: Style): Generator<string> {
  const { theme } = themes;
  const cellsOf = (row: InlineSpan[][], style: Style): Cells =>
    row.map((cell) => [...piecesOf(runsOf(cell), themes, style)]);
  const header = cellsOf(table.header, (text) => base(theme.bold(text)));
  const rows = table.rows.map((row) => cellsOf(row, base));
  const widths = widthsOf([header, ...rows], header.length, width);
  if (!widths) return yield* stackedLines(header, rows, width, base);
  if (!table.isContinued) {
    yield* rowLines(header, widths, table);
    yield theme.fg("dim", widths.map((columns) => "─".repeat(columns)).join(GAP));
  }
  for (const row of rows) yield* rowLines(row, widths, table);
}
