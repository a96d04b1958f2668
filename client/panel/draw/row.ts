// One row of the list, in each of its forms.
import type { Row, View } from "../../../protocol/schemas/view.ts";
import type { Themes } from "../theme.ts";
import { type Aside, asideLine, asideLines, asidesOf } from "./asides.ts";
import { fitted, type Style, shortened, spaces, unstyled } from "./columns.ts";
import { LazyLines } from "./lazy-lines.ts";
import { richLine, richText } from "./rich-text.ts";
import { BOX_COLUMNS, boxLines } from "./text-box.ts";

const STAR = " ★";
export const GAP = 2;
const MIN_ASIDE = 6;
/** A note of up to this many lines is drawn as one note for each line. A longer note is drawn as a single text. */
const SEPARATE_NOTES = 8;

/** What all the rows of a page share. */
export interface RowStyle {
  themes: Themes;
  kind: View["kind"];
  /** The number of digits in the highest row number, or 0 if the rows have no numbers. */
  digits: number;
}

export function rowStyleOf({ kind, rows }: View, themes: Themes): RowStyle {
  // In Review, a row's number would be read as part of its answer, which has one too.
  const highest = kind === "review" || kind === "text" ? 0 : Math.max(0, ...rows.map((row) => row.number ?? 0));
  return { themes, kind, digits: highest > 0 ? String(highest).length : 0 };
}

export interface DrawnRow {
  lines: LazyLines;
  /** What did not fit, for a pane to show. */
  cut: { label: boolean; asides: Aside[] };
}

export const isTextBox = (row: Row, { kind }: RowStyle): boolean => kind === "text" && row.kind === "custom";

/** The columns before a label: cursor, mark and number. */
export const indentOf = ({ digits }: RowStyle): number => 4 + (digits > 0 ? digits + 2 : 0);

function markOf(row: Row, { kind, themes: { theme } }: RowStyle): string {
  if (row.kind === "message") return theme.fg(row.text || row.images ? "success" : "dim", "✎");
  if (row.selected === undefined) return " ";
  if (kind === "review") return row.selected && !row.warning ? theme.fg("success", "✓") : theme.fg("warning", "!");
  const [off, on] = kind === "multi" ? ["□", "▣"] : ["○", "◉"];
  return row.selected ? theme.fg("success", on) : theme.fg("dim", off);
}

function leadOf(row: Row, style: RowStyle, focused: boolean): string {
  const { themes, digits } = style;
  const number = digits > 0 ? (row.number === undefined ? "" : `${row.number}. `).padStart(digits + 2) : "";
  const cursor = focused ? themes.theme.fg("accent", "▸") : " ";
  return `${cursor} ${markOf(row, style)} ${themes.theme.fg(focused ? "accent" : "dim", number)}`;
}

function labelStyle(row: Row, { themes: { theme } }: RowStyle, focused: boolean): Style {
  if (focused) return (text) => theme.fg("accent", theme.bold(text));
  return row.kind === "option" || row.kind === "answer" ? unstyled : (text) => theme.fg("muted", text);
}

const starOf = (row: Row, { themes }: RowStyle): string => (row.recommended ? themes.theme.fg("warning", STAR) : "");
const starWidth = (row: Row): number => (row.recommended ? STAR.length : 0);

export const labelWidth = (row: Row, limit: number, themes: Themes): number =>
  richLine(row.label, limit, themes).width + starWidth(row);

/** From the cursor to the star. `used` counts from the label. */
function headOf(row: Row, style: RowStyle, room: number, focused: boolean) {
  const label = richLine(row.label, room - starWidth(row), style.themes, labelStyle(row, style, focused));
  const line = leadOf(row, style, focused) + label.line + starOf(row, style);
  return { line, used: label.width + starWidth(row), isWhole: label.isWhole };
}

function* roomyLines(row: Row, style: RowStyle, width: number, focused: boolean): Generator<string> {
  const indent = spaces(indentOf(style));
  const room = width - indent.length;
  let line: string | undefined;
  for (const part of richText(row.label, room - starWidth(row), style.themes, labelStyle(row, style, focused))) {
    if (line !== undefined) yield line;
    line = (line === undefined ? leadOf(row, style, focused) : indent) + part;
  }
  yield line + starOf(row, style);
  for (const aside of asidesOf(row)) for (const part of asideLines(aside, room, style.themes)) yield indent + part;
}

/** All of its text, under its label. */
export const roomyRow = (row: Row, style: RowStyle, width: number, focused: boolean): DrawnRow => ({
  lines: new LazyLines(roomyLines(row, style, width, focused)),
  cut: { label: false, asides: [] },
});

interface RowLayout {
  listWidth: number;
  /** Where the text beside a label starts, counted from the label. */
  column: number;
  /** The most lines that one aside takes. */
  cap: number;
  showsDescriptions: boolean;
}

/** Draws the row on a single line. */
export function denseRow(row: Row, style: RowStyle, layout: RowLayout, focused: boolean): DrawnRow {
  const room = layout.listWidth - indentOf(style);
  // What the user typed, and what a choice does, matter more than the description. That it won't be sent matters most.
  const rank = ({ field }: Aside): number => (field === "description" ? 1 : field === "warning" ? -1 : 0);
  const asides = asidesOf(row).sort((a, b) => rank(a) - rank(b));
  const reserved = asides[0] && asides[0].field !== "description" ? Math.floor(room / 2) : 0;
  let { line, used, isWhole } = headOf(row, style, room - reserved, focused);
  const cut: DrawnRow["cut"] = { label: !isWhole, asides: [] };
  for (const aside of asides) {
    const start = Math.max(used, layout.column) + GAP;
    const isLeftOut = aside.field === "description" && !layout.showsDescriptions;
    const part = isLeftOut ? undefined : asideLine(aside, room - start, style.themes);
    if (!part?.isWhole) cut.asides.push(aside);
    if (!part || (!part.isWhole && room - start < MIN_ASIDE)) continue;
    line += spaces(start - used) + part.line;
    used = start + part.width;
  }
  return { lines: new LazyLines([line]), cut };
}

function separateNotes(aside: Aside): Aside[] {
  const notes = aside.field === "note" ? aside.text.split("\n", SEPARATE_NOTES + 1) : [];
  return notes.length > 1 && notes.length <= SEPARATE_NOTES
    ? notes.filter(Boolean).map((text) => ({ ...aside, text }))
    : [aside];
}

/** Each aside on lines of its own, of which it gets at most `cap`. Those that need more are added to `cut`. */
function cappedLines(asides: Aside[], width: number, cap: number, themes: Themes, cut: Aside[]): string[] {
  return asides.flatMap(separateNotes).flatMap((aside) => {
    const lines = new LazyLines(asideLines(aside, width, themes)).slice(0, cap + 1);
    if (lines.length <= cap) return lines;
    cut.push(aside);
    if (cap === 1) return [asideLine(aside, width, themes).line];
    return [...lines.slice(0, cap - 1), `${fitted(lines[cap - 1] ?? "", width - 1)}…`];
  });
}

/** For Review: the label, and beside it the answer and every note. The question would read as part of them. */
export function columnsRow(row: Row, style: RowStyle, layout: RowLayout, focused: boolean): DrawnRow {
  const { listWidth, column, cap } = layout;
  const room = listWidth - indentOf(style);
  const asides = asidesOf(row).filter(({ field }) => field !== "description");
  const head = headOf(row, style, asides.length > 0 ? column : room, focused);
  const cut: DrawnRow["cut"] = { label: !head.isWhole, asides: [] };
  const [first, ...rest] = cappedLines(asides, room - column - GAP, cap, style.themes, cut.asides);
  if (row.description) cut.asides.push({ field: "description", text: row.description });
  const lines = [
    first === undefined ? head.line : head.line + spaces(column + GAP - head.used) + first,
    ...rest.map((line) => spaces(indentOf(style) + column + GAP) + line),
  ];
  return { lines: new LazyLines(lines), cut };
}

interface BoxState {
  focused: boolean;
  hasBorders: boolean;
  /** The lines of its open editor. */
  field?: string[];
}

/** A text question's answer. */
export function boxRow(row: Row, style: RowStyle, layout: RowLayout, { field, ...box }: BoxState): DrawnRow {
  const { listWidth: width, cap } = layout;
  const { themes } = style;
  const room = width - BOX_COLUMNS;
  const cut: DrawnRow["cut"] = { label: false, asides: [] };
  const capped = (isText: boolean): string[] => {
    const asides = asidesOf(row).filter((aside) => (aside.field === "text") === isText);
    return cappedLines(asides, room, cap, themes, cut.asides);
  };
  const inside = field ?? (row.text ? capped(true) : [themes.theme.fg("dim", shortened(row.label, room))]);
  const under = capped(false).map((line) => spaces(indentOf(style)) + line);
  return { lines: new LazyLines([...boxLines(inside, { ...box, width }, themes.theme), ...under]), cut };
}
