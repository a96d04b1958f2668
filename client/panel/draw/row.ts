// One row of the list, roomy (all of its text, on several lines) or dense (one line).
import { visibleWidth } from "@mariozechner/pi-tui";
import type { Row, View } from "../../../protocol/schemas/view.ts";
import type { Colour, PanelTheme } from "../theme.ts";
import { type Style, shortened, spaces, unstyled, wrapped } from "./columns.ts";
import { verbatim } from "./rich-text.ts";

const STAR = " ★";
const GAP = 2;
const MIN_ASIDE = 6;

/** What all the rows of a page share. */
export interface RowStyle {
  theme: PanelTheme;
  kind: View["kind"];
  /** Of the highest number. None in Review. */
  digits: number;
}

export function rowStyleOf({ kind, rows }: View, theme: PanelTheme): RowStyle {
  // In Review, a row's number would be read as part of its answer, which has one too.
  const highest = kind === "review" ? 0 : Math.max(0, ...rows.map((row) => row.number ?? 0));
  return { theme, kind, digits: highest > 0 ? String(highest).length : 0 };
}

/** Text that goes with a label. */
interface Aside {
  field: "effect" | "warning" | "text" | "note" | "description";
  text: string;
}

const ASIDES: Record<Aside["field"], { sign: string; colour?: Colour }> = {
  description: { sign: "", colour: "muted" },
  effect: { sign: "→ ", colour: "warning" },
  text: { sign: "" },
  warning: { sign: "", colour: "warning" },
  note: { sign: "✎ ", colour: "success" },
};

export const asidesOf = (row: Row): Aside[] =>
  (Object.keys(ASIDES) as Aside["field"][]).flatMap((field) => (row[field] ? [{ field, text: row[field] }] : []));

function styleOf({ field }: Aside, theme: PanelTheme): Style {
  const { colour } = ASIDES[field];
  return colour ? (text) => theme.fg(colour, text) : unstyled;
}

export function* asideLines(aside: Aside, width: number, theme: PanelTheme): Generator<string> {
  const isFixedBlock = aside.field === "description" && aside.text.includes("\n");
  const style = styleOf(aside, theme);
  let { sign } = ASIDES[aside.field];
  for (const line of (isFixedBlock ? verbatim : wrapped)(aside.text, width - sign.length, unstyled)) {
    yield style(sign + line);
    sign = spaces(sign.length);
  }
}

/** The columns before a label: cursor, mark and number. */
export const indentOf = ({ digits }: RowStyle): number => 4 + (digits > 0 ? digits + 2 : 0);

function markOf(row: Row, { kind, theme }: RowStyle): string {
  if (row.kind === "message") return theme.fg(row.text ? "success" : "dim", "✎");
  if (row.selected === undefined) return " ";
  if (kind === "review") return row.selected && !row.warning ? theme.fg("success", "✓") : theme.fg("warning", "!");
  const [off, on] = kind === "multi" ? ["□", "▣"] : ["○", "◉"];
  return row.selected ? theme.fg("success", on) : theme.fg("dim", off);
}

function leadOf(row: Row, style: RowStyle, focused: boolean): string {
  const { theme, digits } = style;
  const number = digits > 0 ? (row.number === undefined ? "" : `${row.number}. `).padStart(digits + 2) : "";
  const cursor = focused ? theme.fg("accent", "▸") : " ";
  return `${cursor} ${markOf(row, style)} ${theme.fg(focused ? "accent" : "dim", number)}`;
}

function labelStyle(row: Row, { theme }: RowStyle, focused: boolean): Style {
  if (focused) return (text) => theme.fg("accent", theme.bold(text));
  return row.kind === "option" || row.kind === "answer" ? unstyled : (text) => theme.fg("muted", text);
}

const starOf = (row: Row, { theme }: RowStyle): string => (row.recommended ? theme.fg("warning", STAR) : "");

export const labelWidth = (row: Row, limit: number): number =>
  visibleWidth(shortened(row.label, limit)) + (row.recommended ? STAR.length : 0);

export function* roomyRow(row: Row, style: RowStyle, width: number, focused: boolean): Generator<string> {
  const indent = spaces(indentOf(style));
  const room = width - indent.length;
  let line: string | undefined;
  for (const part of wrapped(row.label, room - (row.recommended ? STAR.length : 0), labelStyle(row, style, focused))) {
    if (line !== undefined) yield line;
    line = (line === undefined ? leadOf(row, style, focused) : indent) + part;
  }
  yield line + starOf(row, style);
  for (const aside of asidesOf(row)) for (const part of asideLines(aside, room, style.theme)) yield indent + part;
}

export interface DenseRow {
  line: string;
  /** What did not fit, for the detail pane. */
  cut: { label: boolean; asides: Aside[] };
}

/** The asides start at `column`, counted from the label. */
export function denseRow(row: Row, style: RowStyle, width: number, column: number, focused: boolean): DenseRow {
  const room = width - indentOf(style);
  const star = row.recommended ? STAR.length : 0;
  // What the user typed, and what a choice does, matter more than the description. That it won't be sent matters most.
  const rank = ({ field }: Aside): number =>
    field === "description" ? 1 : field === "warning" && row.kind !== "answer" ? -1 : 0;
  const asides = asidesOf(row).sort((a, b) => rank(a) - rank(b));
  const reserved = asides[0] && asides[0].field !== "description" ? Math.floor(room / 2) : 0;
  const label = shortened(row.label, room - star - reserved);
  const cut: DenseRow["cut"] = { label: label !== row.label, asides: [] };
  let line = leadOf(row, style, focused) + labelStyle(row, style, focused)(label) + starOf(row, style);
  let used = visibleWidth(label) + star;
  for (const aside of asides) {
    const start = Math.max(used, column) + GAP;
    const whole = ASIDES[aside.field].sign + aside.text;
    // In Review the description is the question, which would read as part of the answer before it.
    const isLeftOut =
      (row.kind === "answer" && aside.field === "description") || room - start < Math.min(MIN_ASIDE, whole.length);
    const text = isLeftOut ? "" : shortened(whole, room - start);
    if (text !== whole) cut.asides.push(aside);
    if (text === "") continue;
    line += spaces(start - used) + styleOf(aside, style.theme)(text);
    used = start + visibleWidth(text);
  }
  return { line, cut };
}
