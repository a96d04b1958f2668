// How one page is set at one size. None of it depends on the cursor, so nothing jumps when the cursor moves.
import { visibleWidth } from "@mariozechner/pi-tui";
import type { Row, View } from "../../../protocol/schemas/view.ts";
import type { Themes } from "../theme.ts";
import { Arrangement, type Measures, type RowDrawingOptions } from "./arrangement.ts";
import { shortened, wrapped } from "./columns.ts";
import { hasDetail } from "./detail.ts";
import { LazyLines } from "./lazy-lines.ts";
import { richText } from "./rich-text.ts";
import { asidesOf, indentOf, labelWidth, type RowStyle, rowStyleOf } from "./row.ts";
import type { RowCache } from "./row-cache.ts";

/** The space between the list and a pane beside it: a margin for arrows, a bar, a margin. */
export const DIVIDER_WIDTH = 5;
/** The bar before a pane that is below the list. */
const BAR_WIDTH = 4;
const MIN_LIST_WIDTH = 40;
/** The most of the panel's width that a list takes beside a pane, and that a label takes and stays aligned. */
const SHARE = { roomy: 0.45, dense: 0.55, label: 0.4 };
const SPACED_FROM_HEIGHT = 20;
/** Drawing every preview of a long list just to measure it would delay the first paint. */
const ROWS_MEASURED = 12;
const UNMEASURED_DETAIL_HEIGHT = 3;
/** A roomy list leaves this much for the question, a pane below it, and the header, hints and gaps. */
const KEPT = { question: 4, detail: 4, frame: 4 };
/** So that adding a note does not turn a roomy list dense. */
const NOTE_SLACK = 2;

export interface Size {
  /** Of the text, without the margins. */
  width: number;
  height: number;
  isWide: boolean;
}

export interface PageDrawing {
  /** The view that it was set from. */
  view: View;
  question: LazyLines;
  style: RowStyle;
  arrangement: Arrangement;
  /** Of the tallest row's detail. */
  detailHeight: number;
}

function* questionLines({ title, context, required }: View, width: number, themes: Themes): Generator<string> {
  const { theme } = themes;
  const mark = " (required)";
  let line: string | undefined;
  for (const next of wrapped(title, width, (text) => theme.bold(text))) {
    if (line !== undefined) yield line;
    line = next;
  }
  if (!required) yield line ?? "";
  else if (visibleWidth(line + mark) <= width) yield line + theme.fg("warning", mark);
  else yield* [line ?? "", theme.fg("warning", mark.trim())];
  if (context) yield* richText(context, width, themes, (text) => theme.fg("muted", text));
}

const asksTheSame = (a: View, b: View): boolean =>
  a.title === b.title && a.context === b.context && a.required === b.required;

export const stillShows = ({ view }: PageDrawing, next: View): boolean =>
  view.rows === next.rows && view.reason === next.reason && view.kind === next.kind && asksTheSame(view, next);

function arranged(
  view: View,
  size: Size,
  options: RowDrawingOptions,
  rows: Measures["rows"],
  hasPane: boolean,
): Arrangement {
  const { width, height, isWide } = size;
  const { cache, style } = options;
  const label = (row: Row): number => cache.get(row, "label", () => labelWidth(row, width));
  const widest = (row: Row): number =>
    Math.max(0, ...asidesOf(row).map(({ text }) => visibleWidth(shortened(text, width))));
  const aligned = view.rows.filter((row) => asidesOf(row).length > 0).map(label);
  const column = rows === "dense" ? Math.max(0, ...aligned.filter((each) => each <= width * SHARE.label)) : 0;
  const common = { rows, column, isSpaced: isWide || height >= SPACED_FROM_HEIGHT };
  if (!hasPane || !isWide) {
    const pane = hasPane ? "below" : "none";
    return new Arrangement({ ...common, pane, listWidth: width, detailWidth: width - BAR_WIDTH }, options);
  }
  const wish = (row: Row): number =>
    indentOf(style) + Math.max(label(row), column + 2 + cache.get(row, "asides", () => widest(row)));
  const listWidth = Math.min(Math.floor(width * SHARE[rows]), Math.max(MIN_LIST_WIDTH, ...view.rows.map(wish)));
  const detailWidth = width - listWidth - DIVIDER_WIDTH;
  return new Arrangement({ ...common, pane: "beside", listWidth, detailWidth }, options);
}

function tallestDetail(rows: Row[], arrangement: Arrangement, limit: number): number {
  if (arrangement.measures.pane === "none") return 0;
  let tallest = rows.length > ROWS_MEASURED ? UNMEASURED_DETAIL_HEIGHT : 1;
  for (const row of rows.slice(0, ROWS_MEASURED)) {
    if (tallest < limit) tallest = Math.max(tallest, arrangement.detail(row).count(limit));
  }
  return tallest;
}

function fits(view: View, question: LazyLines, roomy: Arrangement, height: number): boolean {
  const { rows, kind, tabs } = view;
  if (rows.length > height) return false;
  const typed = kind === "review" ? [] : rows.flatMap(({ note, text }) => [note, text].filter(Boolean));
  let left = height - KEPT.frame - (tabs.length > 1 ? 1 : 0) - question.count(KEPT.question);
  left += Math.min(NOTE_SLACK, typed.length);
  for (const row of rows) left -= roomy.lines(row, false).count(Math.max(0, left) + 1);
  return left >= 0 && (roomy.measures.pane !== "below" || left >= tallestDetail(rows, roomy, KEPT.detail));
}

/** Roomy if that fits, else dense. What `before` drew of the question is kept. */
export function setPage(
  view: View,
  size: Size,
  themes: Themes,
  cache: RowCache,
  before: PageDrawing | undefined,
): PageDrawing {
  const { rows, reason } = view;
  const style = rowStyleOf(view, themes.theme);
  const arrange = (kind: Measures["rows"], hasPane: boolean): Arrangement =>
    arranged(view, size, { style, reason, themes, cache }, kind, hasPane);
  const isKept = before && asksTheSame(before.view, view);
  const question = isKept ? before.question : new LazyLines(questionLines(view, size.width, themes));
  const detailed = rows.filter((row) => hasDetail(row, reason));

  let arrangement = arrange("roomy", detailed.length > 0);
  if (!fits(view, question, arrangement, size.height)) {
    const full = arrange("dense", false);
    arrangement = detailed.length > 0 || rows.some((row) => full.isCut(row)) ? arrange("dense", true) : full;
  }
  const detailHeight = tallestDetail([...new Set([...detailed, ...rows])], arrangement, size.height);
  return { view, question, style, arrangement, detailHeight };
}
