// A table is a header of two cells or more, a rule with as many cells, and the lines with a `|` that follow.
import type { Lines } from "./lines.ts";
import { INLINE_CODE, type InlineSpan, spansOf } from "./spans.ts";

export type Alignment = "left" | "centre" | "right";

export interface Table {
  kind: "table";
  alignments: Alignment[];
  header: InlineSpan[][];
  /** Each has a cell for every column. */
  rows: InlineSpan[][][];
  /** A later part of a long table, whose header has been shown. */
  isContinued: boolean;
}

const PART = { lines: 100, characters: 16_000 };
const MAX_COLUMNS = 20;
const RULE_CELL = /^:?-+:?$/;
/** A `|` in inline code or after a backslash is matched with them, and so divides nothing. */
const BAR = new RegExp(`${INLINE_CODE}|\\\\\\||\\|`, "g");

const isRow = (line: string): boolean => line.length <= PART.characters && line.includes("|");

/** Cells past the last column stay in it, bars and all. */
function cellsOf(line: string, columns = Number.POSITIVE_INFINITY): string[] {
  const row = line.trim();
  const bars = [...row.matchAll(BAR)].flatMap(({ 0: mark, index }) => (mark === "|" ? [index] : []));
  const start = bars[0] === 0 ? bars.shift() : -1;
  const end = bars.at(-1) === row.length - 1 ? bars.pop() : row.length;
  const edges = [start ?? -1, ...bars.slice(0, columns - 1)];
  return edges.map((edge, at) => row.slice(edge + 1, edges[at + 1] ?? end).trim());
}

export function startsTable(lines: Lines): boolean {
  const header = lines.peek() ?? "";
  const rule = isRow(header) ? (lines.peek(1) ?? "") : "";
  if (!isRow(rule) || /[^\s|:-]/.test(rule)) return false;
  const cells = cellsOf(rule);
  if (cells.length < 2 || cells.length > MAX_COLUMNS) return false;
  return cells.every((cell) => RULE_CELL.test(cell)) && cells.length === cellsOf(header).length;
}

const alignmentOf = (rule: string): Alignment => (!rule.endsWith(":") ? "left" : rule[0] === ":" ? "centre" : "right");

export function* tableParts(lines: Lines, endsTable: (line: string) => boolean): Generator<Table> {
  const [headerLine = "", rule = ""] = [lines.take(), lines.take()];
  const alignments = cellsOf(rule).map(alignmentOf);
  const rowOf = (line: string): InlineSpan[][] => {
    const cells = cellsOf(line, alignments.length);
    return alignments.map((_, column) => [...spansOf(cells[column] ?? "")]);
  };
  const table = { kind: "table", alignments, header: rowOf(headerLine) } as const;
  let isContinued = false;
  for (const part of lines.parts(PART, (line) => isRow(line) && !endsTable(line))) {
    yield { ...table, rows: part.map(rowOf), isContinued };
    isContinued = true;
  }
  if (!isContinued) yield { ...table, rows: [], isContinued };
}

/** The spaces before and after a cell that leaves `spare` columns. */
export function paddingOf(alignment: Alignment | undefined, spare: number): [string, string] {
  const all = Math.max(0, spare);
  const before = alignment === "right" ? all : alignment === "centre" ? Math.floor(all / 2) : 0;
  return [" ".repeat(before), " ".repeat(all - before)];
}
