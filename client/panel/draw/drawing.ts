import { Latest } from "../../../protocol/plain-data.ts";
import type { View } from "../../../protocol/schemas/view.ts";
import { type Hint, hintsFor, liveActions } from "../input/keys.ts";
import type { Themes } from "../theme.ts";
import { fitted, padded, spaces } from "./columns.ts";
import { aroundCursor } from "./field.ts";
import { headerLines, rule } from "./header.ts";
import { type Heights, PARTS, type Part, panelHeight } from "./heights.ts";
import { hintLines, hintsHeight } from "./hints.ts";
import { LazyLines } from "./lazy-lines.ts";
import { List } from "./list.ts";
import { type Line, lineOf, type Target, type Zone } from "./mouse-zones.ts";
import { DIVIDER_WIDTH, type PageDrawing, type Size, setPage, stillShows } from "./page.ts";
import { Pane } from "./pane.ts";
import { RowCache } from "./row-cache.ts";
import { extrasOf, type Frame, heightsOf } from "./wanted-heights.ts";

const BESIDE_FROM = 100;
/** A narrower panel is drawn at this width, without a left margin, and cut off. */
const MIN_WIDTH = 16;
/** For the arrows that say there is more. */
const RIGHT_MARGIN = 2;

const NO_LINES = new LazyLines([]);

const plain = (texts: string[]): Line[] => texts.map((text) => ({ text }));

/** Draws views, and holds what the sidecar has no say in: how far each part is scrolled. */
export class Drawing {
  /** What the mouse finds where, in the last frame. */
  zones: Zone[] = [];
  readonly #themes: Themes;
  readonly #collapseKey: string | undefined;
  readonly #question = new Pane();
  readonly #detail = new Pane();
  readonly #list = new List();
  // A move of the cursor changes none of these. A new page or theme changes all, through the page's identity.
  readonly #header = new Latest<Line[]>();
  readonly #hintsWanted = new Latest<number>();
  readonly #hintLines = new Latest<Line[]>();
  /** Lines that need no measuring again. */
  #fitted = { width: 0, lines: new Set<string>() };
  #set: { size: string; cache: RowCache; page: PageDrawing } | undefined;

  constructor(themes: Themes, collapseKey: string | undefined) {
    this.#themes = themes;
    this.#collapseKey = collapseKey;
  }

  get isListCut(): boolean {
    return this.#list.isCut;
  }

  get canScroll(): boolean {
    return this.#question.overflows || this.#detail.overflows;
  }

  get rowsInView(): number {
    return this.#list.rowsInView;
  }

  /** After a change of theme. */
  forget(): void {
    this.#set = undefined;
  }

  /** The question and the detail scroll as one text: the second moves once the first has been read. */
  scroll(direction: number): void {
    const panes = direction > 0 ? [this.#question, this.#detail] : [this.#detail, this.#question];
    panes.some((pane) => pane.scrollHalf(direction));
  }

  /** False when nothing there scrolls. */
  wheel(target: Target, lines: number): boolean {
    const pane = target.kind === "question" ? this.#question : this.#detail;
    pane.scrollBy(lines);
    return pane.overflows;
  }

  /** Draws what the next key is likely to show, so that it is not drawn while the user waits. */
  drawAhead({ rows, cursor }: View, terminalRows: number): void {
    this.#question.drawAhead();
    this.#detail.drawAhead();
    const arrangement = this.#set?.page.arrangement;
    if (!arrangement || arrangement.measures.pane === "none") return;
    for (const row of [rows[cursor + 1], rows.at(cursor - 1)]) {
      if (row) arrangement.detail(row).count(panelHeight(terminalRows));
    }
  }

  draw(frame: Frame): string[] {
    const { view } = frame;
    const { theme } = this.#themes;
    const margin = frame.width > MIN_WIDTH ? 1 : 0;
    const width = Math.max(MIN_WIDTH, frame.width) - margin - RIGHT_MARGIN;
    const size = { width, height: panelHeight(frame.rows), isWide: frame.width >= BESIDE_FROM };
    const page = this.#page(view, size);
    const { heights, parts } = this.#body(frame, page, size);

    const status = [view.tabs, view.page, view.asker, view.waiting, view.countdown];
    const header = this.#header.get([page, frame.width, heights.rule, ...status], () =>
      headerLines(view, frame.width, heights.rule > 0, theme),
    );
    const lines = header.slice(0, heights.rule + heights.header);
    for (const part of PARTS.slice(PARTS.indexOf("header") + 1, -1)) {
      for (let at = 0; at < heights[part]; at++) {
        const { text = "", spans } = parts[part]?.[at] ?? {};
        const shifted = spans?.map((span) => ({ ...span, from: span.from + margin, to: span.to + margin }));
        lines.push({ text: text && spaces(margin) + text, spans: shifted });
      }
    }
    if (heights.bottomRule > 0) lines.push({ text: rule(frame.width, theme) });
    this.zones = lines.flatMap(({ spans = [] }, y) => spans.map((span) => ({ ...span, y })));
    const before = this.#fitted.width === frame.width ? this.#fitted.lines : undefined;
    const texts = lines.map(({ text }) => (before?.has(text) ? text : fitted(text, frame.width)));
    this.#fitted = { width: frame.width, lines: new Set(texts) };
    return texts;
  }

  #page(view: View, size: Size): PageDrawing {
    const key = JSON.stringify(size);
    const kept = this.#set?.size === key ? this.#set : undefined;
    if (kept && stillShows(kept.page, view)) return kept.page;
    const cache = kept?.cache ?? new RowCache();
    this.#set = { size: key, cache, page: setPage(view, size, this.#themes, cache, kept?.page) };
    return this.#set.page;
  }

  #hints(view: View, canScroll: boolean): Hint[] {
    return hintsFor(view, canScroll, this.#collapseKey);
  }

  #body(frame: Frame, page: PageDrawing, size: Size): { heights: Heights; parts: Partial<Record<Part, Line[]>> } {
    const { view } = frame;
    const { theme } = this.#themes;
    const { width } = size;
    const { pane: place, listWidth, detailWidth } = page.arrangement.measures;
    const extras = extrasOf(frame, page, size, theme);
    // Those of the first row, since the height must not follow the cursor.
    const hintsWanted = this.#hintsWanted.get([page, view.actions, view.editor], () =>
      size.isWide ? 1 : hintsHeight(this.#hints({ ...view, cursor: 0 }, false), width + RIGHT_MARGIN),
    );
    const heights = heightsOf(view, page, extras, hintsWanted, size.height);

    const row = view.rows[view.cursor];
    const detail = row && place !== "none" ? page.arrangement.detail(row) : NO_LINES;
    const subject = `${view.page} ${row?.id} ${row?.explanation?.request}`;
    this.#question.show(String(view.page), page.question, heights.question);
    this.#detail.show(subject, detail, place === "below" ? heights.detail : heights.list);
    const list = this.#list.draw(view, page, extras.fieldInList, heights.list);
    const pane = this.#detail.draw(detailWidth, theme);
    const bar = theme.fg("borderMuted", "│");
    const live = JSON.stringify(liveActions(view, this.canScroll));
    const hints = this.#hintLines.get([page, live, view.editor, heights.hints], () =>
      plain(hintLines(this.#hints(view, this.canScroll), width + RIGHT_MARGIN, heights.hints, theme)),
    );
    const parts = {
      question: this.#question.draw(width, theme).map((text) => lineOf(text, { kind: "question" })),
      list: place === "beside" ? sideBySide(list, pane, listWidth, heights.list, bar) : list,
      detail: pane.map((text) => lineOf(`  ${bar} ${text}`, { kind: "detail" })),
      saved: plain(extras.saved),
      field: plain(extras.fieldBelow ? aroundCursor(extras.fieldBelow, heights.field) : []),
      notice: plain(extras.notice),
      hints,
    };
    return { heights, parts };
  }
}

function sideBySide(list: Line[], pane: string[], listWidth: number, height: number, bar: string): Line[] {
  const edge = listWidth + DIVIDER_WIDTH - 2;
  return Array.from({ length: height }, (_, at) => {
    const { text = "", spans = [] } = list[at] ?? {};
    return {
      text: `${padded(fitted(text, edge), edge)}${bar} ${pane[at] ?? ""}`,
      spans: [
        ...spans.map((span) => ({ ...span, to: edge })),
        { from: edge, to: Infinity, target: { kind: "detail" } },
      ],
    };
  });
}
