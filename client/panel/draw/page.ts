// How one page is set at one size. None of it depends on the cursor, so nothing jumps when the cursor moves.
import { visibleWidth } from "@mariozechner/pi-tui";
import { offers } from "../../../protocol/omissions.ts";
import type { View } from "../../../protocol/schemas/view.ts";
import type { Themes } from "../theme.ts";
import { arrange, ROWS_MEASURED, tallest } from "./arrange.ts";
import type { Arrangement } from "./arrangement.ts";
import { reasonLines } from "./detail.ts";
import { LazyLines } from "./lazy-lines.ts";
import { richText } from "./rich-text.ts";
import { type RowStyle, rowStyleOf } from "./row.ts";
import type { RowCache } from "./row-cache.ts";

const UNMEASURED_DETAIL_HEIGHT = 3;
/** The list leaves this much for the text above it, and for the header and the hints. */
const KEPT = { text: 4, shareOfHeight: 0.3, frame: 2 };

export interface Size {
  /** Of the text, without the margins. */
  width: number;
  height: number;
  isWide: boolean;
}

/** What stands above the list. Each scrolls alone, so that the question can stay in view. */
export const TEXTS = ["background", "intro", "question", "context"] as const;
type Texts = Record<(typeof TEXTS)[number], LazyLines>;

export interface PageDrawing {
  /** The view that it was set from. */
  view: View;
  texts: Texts;
  style: RowStyle;
  arrangement: Arrangement;
  /** The most that any row needs: in the detail pane, and under the list. */
  detailHeight: number;
  restHeight: number;
  reasonHeight: number;
}

/** The context of an approval or a plan is the very thing that the person decides on. */
export const isAboutContext = ({ waitKind }: View): boolean => waitKind === "approval" || waitKind === "plan";

function* questionLines(view: View, width: number, themes: Themes): Generator<string> {
  const { theme } = themes;
  const mark = " (required)";
  // The mark is left off a lone question that takes only an option or is an agent's own, since nobody would think of skipping it.
  const mayBeSkipped = view.kind === "multi" || (offers(view, "custom") && !view.waitKind);
  const required = view.required && (view.tabs.length > 1 || mayBeSkipped);
  let line: string | undefined;
  for (const next of richText(view.title, width, themes, (text) => theme.bold(text))) {
    if (line !== undefined) yield line;
    line = next;
  }
  if (!required) yield line ?? "";
  else if (visibleWidth(line + mark) <= width) yield line + theme.fg("warning", mark);
  else yield* [line ?? "", theme.fg("warning", mark.trim())];
}

/** Behind a bar, as a quotation. */
function* backgroundLines({ background, kind }: View, width: number, themes: Themes): Generator<string> {
  if (!background || kind === "review") return;
  const { theme } = themes;
  const bar = theme.fg("borderMuted", "▎ ");
  for (const line of richText(background, width - 2, themes, (part) => theme.fg("muted", part))) yield bar + line;
}

function textsOf(view: View, { width }: Size, themes: Themes): Texts {
  const muted = (text: string | undefined): LazyLines =>
    new LazyLines(text ? richText(text, width, themes, (part) => themes.theme.fg("muted", part)) : []);
  const question = new LazyLines(questionLines(view, width, themes));
  const background = new LazyLines(backgroundLines(view, width, themes));
  const context = isAboutContext(view)
    ? new LazyLines(richText(view.context ?? "", width, themes))
    : muted(view.context);
  return { background, intro: muted(view.callDescription), question, context };
}

const asksTheSame = (a: View, b: View): boolean =>
  a.title === b.title &&
  a.context === b.context &&
  a.background === b.background &&
  a.required === b.required &&
  a.callDescription === b.callDescription;

export const stillShows = ({ view }: PageDrawing, next: View): boolean =>
  view.rows === next.rows && view.reason === next.reason && view.kind === next.kind && asksTheSame(view, next);

/** Reuses the question's text as `before` drew it, if the question is the same. */
export function setPage(
  view: View,
  size: Size,
  themes: Themes,
  cache: RowCache,
  before: PageDrawing | undefined,
): PageDrawing {
  const { rows, reason } = view;
  const { height } = size;
  const style = rowStyleOf(view, themes);
  const texts = before && asksTheSame(before.view, view) ? before.texts : textsOf(view, size, themes);
  const above = TEXTS.reduce((sum, part) => sum + texts[part].count(height), 0);
  const kept = KEPT.frame + Math.min(above, Math.max(KEPT.text, Math.floor(height * KEPT.shareOfHeight)));
  const arrangement = arrange(view, { ...size, height: height - kept }, { style, reason, cache });

  const { pane, hasRestUnderList, detailWidth } = arrangement.measures;
  const isRecommended = reason !== undefined && rows.some((row) => row.recommended);
  const likelyFirst = new Set([...rows.filter((row) => row.preview || row.explanation || row.recommended), ...rows]);
  const least = rows.length > ROWS_MEASURED && arrangement.measures.rows !== "roomy" ? UNMEASURED_DETAIL_HEIGHT : 1;
  const measured = (): number => tallest([...likelyFirst], (row) => arrangement.plainDetail(row), height);
  return {
    view,
    texts,
    style,
    arrangement,
    detailHeight: pane === "none" ? 0 : Math.max(least, measured()),
    restHeight: hasRestUnderList ? tallest(rows, (row) => arrangement.rest(row), height) : 0,
    reasonHeight: isRecommended ? new LazyLines(reasonLines(reason, detailWidth, themes)).count(height) : 0,
  };
}
