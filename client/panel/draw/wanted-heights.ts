// What a frame holds besides its page, and how many lines each part would like.
import { lastTimeLine } from "../../../protocol/result/waiting-words.ts";
import type { View } from "../../../protocol/schemas/view.ts";
import type { PanelTheme } from "../theme.ts";
import type { FieldLines } from "../writing/text-field.ts";
import { imageNames } from "./asides.ts";
import { shortened, wrapped } from "./columns.ts";
import { type DrawField, fieldLines } from "./field.ts";
import { type Heights, shareHeight } from "./heights.ts";
import { editsInBox, listHeight } from "./list.ts";
import { type PageDrawing, type Size, TEXTS } from "./page.ts";
import type { Widened } from "./panes.ts";
import { indentOf } from "./row.ts";
import { BOX_COLUMNS } from "./text-box.ts";

/** The header, the hints, and the question's first line. */
const FRAME_LINES = 3;
/** Enough for a line of text and its completions. */
const FIELD_LINES_ASSURED = 7;
const RULE_FROM_HEIGHT = 20;

export interface Frame {
  view: View;
  width: number;
  /** The most lines that it may take. With `fills`, it takes them all. */
  height: number;
  fills?: boolean;
  notice?: string;
  drawField?: DrawField;
}

export interface ExtraLines {
  /** The open editor is under its row, or else below the list. */
  fieldInList?: FieldLines;
  fieldBelow?: FieldLines;
  lastTime: string[];
  images: string[];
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

export function extrasOf(frame: Frame, page: PageDrawing, { width }: Size, theme: PanelTheme): ExtraLines {
  const { view, drawField } = frame;
  const { editor } = view;
  const lines = (text: string | undefined, colour: "warning" | "success"): string[] =>
    text ? [...wrapped(text, width, (line) => theme.fg(colour, line))] : [];
  const extras = {
    notice: [frame.notice, view.secretWarning].flatMap((text) => lines(text && `! ${text}`, "warning")),
    lastTime: view.lastTime ? [theme.fg("dim", shortened(lastTimeLine(view.lastTime, Date.now()), width))] : [],
    // In Review they are on their rows.
    images: view.kind === "review" ? [] : lines(imageNames(view.images), "success"),
    saved: savedLines(view, width).map((line) => theme.fg("muted", line)),
  };
  if (!editor || !drawField) return extras;
  const { listWidth } = page.arrangement.measures;
  const field = (indent: number | undefined, room: number): FieldLines =>
    fieldLines(editor, drawField, indent, Math.min(room, frame.width), theme);
  if (editsInBox(view))
    return { ...extras, fieldInList: field(undefined, Math.min(listWidth, frame.width) - BOX_COLUMNS) };
  return view.rows.some((row) => row.id === editor.row)
    ? { ...extras, fieldInList: field(indentOf(page.style), listWidth) }
    : { ...extras, fieldBelow: field(0, width) };
}

/** A rule above the tabs, unless text needs the line more. It never depends on an editor, so it stays put. */
function wantsRule(view: View, page: PageDrawing, height: number): boolean {
  if (view.tabs.length === 1) return false;
  if (view.asker || view.callTitle || height >= RULE_FROM_HEIGHT) return true;
  const text = TEXTS.reduce((sum, part) => sum + page.texts[part].count(height), 0);
  const below = page.arrangement.measures.pane === "below" ? page.detailHeight : 0;
  return text + listHeight(view, page, undefined) + below <= height - FRAME_LINES;
}

export function heightsOf(
  frame: Frame,
  page: PageDrawing,
  extras: ExtraLines,
  hints: number,
  widened?: Widened,
): Heights {
  const { view, height } = frame;
  const { fieldInList, fieldBelow, lastTime, images, saved, notice } = extras;
  const { arrangement, texts, restHeight, detailHeight } = page;
  const { pane } = arrangement.measures;
  const list = listHeight(view, page, fieldInList);
  const rows = list + (restHeight && restHeight + 1);
  const needs: Heights = {
    rule: wantsRule(view, page, height) ? 1 : 0,
    header: 1,
    headerGap: 1,
    background: texts.background.count(height),
    intro: texts.intro.count(height),
    question: texts.question.count(height),
    context: texts.context.count(height),
    lastTime: lastTime.length,
    questionGap: 1,
    list: Math.max(rows, pane === "beside" ? detailHeight : 0),
    detailGap: pane === "below" ? 1 : 0,
    detail: pane === "below" ? detailHeight : 0,
    images: images.length,
    saved: saved.length,
    field: fieldBelow?.lines.length ?? 0,
    hintsGap: notice.length > 0 ? 0 : 1,
    notice: notice.length,
    hints,
    bottomRule: 1,
  };
  const forField = 1 + Math.min(FIELD_LINES_ASSURED, fieldInList?.lines.length ?? 0);
  const assured = restHeight > 0 ? list + 1 + restHeight : arrangement.hasOneLineRows ? forField : list;
  // Each part that scrolls needs at least one line. A part that does not scroll needs all of its lines.
  const scrolling = [needs.field, needs.detail, needs.context, needs.intro, needs.background].filter(Boolean).length;
  const fixed = Math.min(Math.floor(height / 3), needs.notice + needs.saved + needs.images);
  const elsewhere = FRAME_LINES + scrolling + fixed;
  const least = Math.min(assured, Math.max(fieldInList ? 2 : 1, height - elsewhere));
  const heights = shareHeight(height, needs, { least, rows, reason: page.reasonHeight, widened });
  const spare = frame.fills ? height - Object.values(heights).reduce((sum, lines) => sum + lines) : 0;
  return { ...heights, hintsGap: heights.hintsGap + spare };
}
