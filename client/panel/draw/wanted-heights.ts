// What a frame holds besides its page, and how many lines each part would like.
import type { View } from "../../../protocol/schemas/view.ts";
import type { FieldLines } from "../input/text-field.ts";
import type { PanelTheme } from "../theme.ts";
import { shortened, wrapped } from "./columns.ts";
import { type DrawField, fieldLines } from "./field.ts";
import { type Heights, shareHeight } from "./heights.ts";
import { listHeight } from "./list.ts";
import type { PageDrawing, Size } from "./page.ts";
import { indentOf } from "./row.ts";

/** The header, the hints, and one more: a rule above the tabs, or the question's first line. */
const FRAME_LINES = 3;
const FIELD_LINES_ASSURED = 3;

export interface Frame {
  view: View;
  width: number;
  /** Of the terminal. */
  rows: number;
  notice?: string;
  drawField?: DrawField;
}

interface Extras {
  /** The open editor is under its row, or else below the list. */
  fieldInList?: FieldLines;
  fieldBelow?: FieldLines;
  saved: string[];
  notice: string[];
}

/** What a time-out will do. Then the filter and the note to the assistant, unless they are in view some other way. */
function savedLines({ timeoutOutcome, filter, message, editor, kind }: View, width: number): string[] {
  const lines = [
    timeoutOutcome,
    filter && editor?.field !== "filter" && `/ ${filter}`,
    message && editor?.field !== "message" && kind !== "review" && `✎ Note to assistant: ${message}`,
  ];
  return lines.flatMap((line) => (line ? shortened(line, width) : []));
}

export function extrasOf(frame: Frame, page: PageDrawing, { width }: Size, theme: PanelTheme): Extras {
  const { view, drawField } = frame;
  const { editor } = view;
  const notice = frame.notice ? [...wrapped(`! ${frame.notice}`, width, (line) => theme.fg("warning", line))] : [];
  const extras = { notice, saved: savedLines(view, width).map((line) => theme.fg("muted", line)) };
  if (!editor || !drawField) return extras;
  const field = (indent: number, room: number): FieldLines =>
    fieldLines(editor, drawField, indent, Math.min(room, frame.width), theme);
  return view.rows.some((row) => row.id === editor.row)
    ? { ...extras, fieldInList: field(indentOf(page.style), page.arrangement.measures.listWidth) }
    : { ...extras, fieldBelow: field(0, width) };
}

/** A rule above the tabs, unless a preview needs the line more. It never depends on an editor, so it stays put. */
function wantsRule({ tabs, rows, asker }: View, page: PageDrawing, height: number): boolean {
  if (tabs.length === 1) return false;
  if (asker || page.arrangement.measures.pane !== "below") return true;
  return page.question.count(height) + rows.length + page.detailHeight <= height - FRAME_LINES;
}

export function heightsOf(view: View, page: PageDrawing, extras: Extras, hints: number, height: number): Heights {
  const { fieldInList, fieldBelow, saved, notice } = extras;
  const { rows, pane } = page.arrangement.measures;
  const list = listHeight(view, page, fieldInList);
  const needs: Heights = {
    rule: wantsRule(view, page, height) ? 1 : 0,
    header: 1,
    headerGap: 1,
    question: page.question.count(height),
    questionGap: 1,
    list: Math.max(list, pane === "beside" ? page.detailHeight : 0),
    detailGap: pane === "below" ? 1 : 0,
    detail: pane === "below" ? page.detailHeight : 0,
    saved: saved.length,
    field: fieldBelow?.lines.length ?? 0,
    hintsGap: notice.length > 0 ? 0 : 1,
    notice: notice.length,
    hints,
    bottomRule: 1,
  };
  const assured = rows === "roomy" ? list : 1 + Math.min(FIELD_LINES_ASSURED, fieldInList?.lines.length ?? 0);
  const elsewhere = FRAME_LINES + Math.min(1, needs.field) + Math.min(1, needs.notice);
  return shareHeight(height, needs, { list: Math.min(height - elsewhere, assured) });
}
