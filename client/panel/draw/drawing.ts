import { Latest } from "../../../protocol/plain-data.ts";
import type { View } from "../../../protocol/schemas/view.ts";
import { completionHints, helpHints, helpSections, hintsFor } from "../input/key-hints.ts";
import { type HostKeys, type KeyConditions, liveActions, typingOpensEditor } from "../input/keys.ts";
import type { Themes } from "../theme.ts";
import type { WaitingList } from "../waiting-list.ts";
import { bodyParts, type Parts } from "./body.ts";
import { fitted, spaces } from "./columns.ts";
import { headerLines, rule } from "./header.ts";
import { type Heights, PARTS } from "./heights.ts";
import { helpLines } from "./help.ts";
import { hintLines, hintsHeight } from "./hints.ts";
import { LateColours } from "./late-colours.ts";
import { LazyLines } from "./lazy-lines.ts";
import { List } from "./list.ts";
import { type Line, plain, type Target, type Zone } from "./mouse-zones.ts";
import { isAboutContext, type PageDrawing, type Size, setPage, stillShows } from "./page.ts";
import { Pane } from "./pane.ts";
import { Panes } from "./panes.ts";
import { RowCache } from "./row-cache.ts";
import { extrasOf, type Frame, heightsOf } from "./wanted-heights.ts";

const BESIDE_FROM = 100;
/** A narrower panel is drawn at this width, without a left margin, and cut off. */
const MIN_WIDTH = 16;
/** For the arrows that say there is more. */
const RIGHT_MARGIN = 2;
const BELOW_THE_HEADER = PARTS.slice(PARTS.indexOf("header") + 1, -1);

/** Draws views, and holds what the sidecar has no say in: the zoom, the help, and how far each part is scrolled. */
export class Drawing {
  isZoomed = false;
  showsHelp = false;
  /** In place of the questionnaire. */
  waitingList: WaitingList | undefined;
  /** What the mouse finds where, in the last frame. */
  zones: Zone[] = [];
  readonly #themes: Themes;
  readonly #colours: LateColours;
  readonly #hostKeys: HostKeys;
  readonly #panes = new Panes();
  readonly #help = new Pane();
  readonly #list = new List();
  // A move of the cursor changes none of these. A new page or theme changes all, through the page's identity.
  readonly #header = new Latest<Line[]>();
  readonly #heights = new Latest<Heights>();
  readonly #hintLines = new Latest<Line[]>();
  /** Lines that need no measuring again. */
  #fitted = { width: 0, lines: new Set<string>() };
  #set: { size: Size; cache: RowCache; page: PageDrawing } | undefined;

  constructor(themes: Themes, hostKeys: HostKeys) {
    this.#colours = new LateColours(themes);
    this.#themes = this.#colours.themes;
    this.#hostKeys = hostKeys;
  }

  get isListCut(): boolean {
    return this.#list.isCut;
  }

  get rowsInView(): number {
    return this.#list.rowsInView;
  }

  get isContextUnread(): boolean {
    return this.#panes.named.context.isEndUnread;
  }

  /** What the keys' meaning depends on, besides the view. */
  get keyConditions(): KeyConditions {
    const canScroll = this.showsHelp ? this.#help.overflows : this.#panes.overflow;
    return { ...this.#hostKeys, canScroll, isZoomed: this.isZoomed };
  }

  /** After a change of theme. */
  forget(): void {
    this.#set = undefined;
  }

  scroll(direction: number): void {
    if (this.showsHelp) this.#help.scrollPage(direction);
    else this.#panes.scroll(direction);
  }

  /** False when nothing there scrolls. */
  wheel(target: Target, lines: number): boolean {
    const pane = this.#panes.named[target.kind === "pane" ? target.name : "detail"];
    pane.scrollBy(lines);
    return pane.overflows;
  }

  /** Call it after a paint. True if that frame lacked the colours of some code, and is to be drawn again. */
  catchUp(): boolean {
    const wasPlain = this.#colours.catchUp();
    if (wasPlain) this.forget();
    return wasPlain;
  }

  /** Draws what the next key is likely to show, so that it is not drawn while the user waits. */
  drawAhead({ rows, cursor }: View): void {
    this.#panes.drawAhead();
    if (!this.#set) return;
    const { arrangement } = this.#set.page;
    for (const row of [rows[cursor + 1], rows.at(cursor - 1)]) {
      if (!row) continue;
      arrangement.lines(row, true).count(this.#set.size.height);
      if (arrangement.measures.pane !== "none") arrangement.detail(row).count(this.#set.size.height);
    }
  }

  draw(frame: Frame): string[] {
    if (this.waitingList) {
      const lines = this.waitingList.draw(frame.width, frame.height);
      this.zones = [];
      return frame.fills ? [...lines, ...Array<string>(Math.max(0, frame.height - lines.length)).fill("")] : lines;
    }
    const margin = frame.width > MIN_WIDTH ? 1 : 0;
    const width = Math.max(MIN_WIDTH, frame.width) - margin - RIGHT_MARGIN;
    const size = { width, height: frame.height, isWide: frame.width >= BESIDE_FROM };
    const lines = this.showsHelp ? this.#helpFrame(frame, size, margin) : this.#pageFrame(frame, size, margin);
    this.zones = lines.flatMap(({ spans = [] }, y) => spans.map((span) => ({ ...span, y })));
    const before = this.#fitted.width === frame.width ? this.#fitted.lines : undefined;
    const texts = lines.map(({ text }) => (before?.has(text) ? text : fitted(text, frame.width)));
    this.#fitted = { width: frame.width, lines: new Set(texts) };
    return texts;
  }

  #helpFrame(frame: Frame, { width, height }: Size, margin: number): Line[] {
    const { theme } = this.#themes;
    const all = helpLines(helpSections(this.#hostKeys, frame.view), width, theme);
    const notice = frame.notice ? [theme.fg("warning", `! ${frame.notice}`)] : [];
    const room = Math.min(frame.fills ? Infinity : all.length, height - 2 - notice.length);
    this.#help.show("", new LazyLines(all), room);
    const shown = this.#help.draw(width, theme);
    const hints = hintLines(helpHints(this.keyConditions), width + RIGHT_MARGIN, 1, theme);
    const texts = [...shown, ...Array<string>(room - shown.length).fill(""), ...notice, ...hints];
    return plain([rule(frame.width, theme), ...texts.map((text) => spaces(margin) + text)]);
  }

  #pageFrame(frame: Frame, size: Size, margin: number): Line[] {
    const { view } = frame;
    const { theme } = this.#themes;
    const page = this.#page(view, size);
    const { heights, parts } = this.#parts(frame, page, size);
    const status = [view.tabs, view.page, view.asker, view.waiting, view.countdown];
    const header = this.#header.get([page, frame.width, heights.rule, ...status], () =>
      headerLines(view, frame.width, heights.rule > 0, theme),
    );
    const lines = header.slice(0, heights.rule + heights.header);
    for (const part of BELOW_THE_HEADER) {
      for (let at = 0; at < heights[part]; at++) {
        const { text = "", spans } = parts[part]?.[at] ?? {};
        const shifted = spans?.map((span) => ({ ...span, from: span.from + margin, to: span.to + margin }));
        lines.push({ text: text && spaces(margin) + text, spans: shifted });
      }
    }
    if (heights.bottomRule > 0) lines.push({ text: rule(frame.width, theme) });
    return lines;
  }

  #page(view: View, size: Size): PageDrawing {
    const { width, height } = this.#set?.size ?? {};
    const kept = width === size.width && height === size.height ? this.#set : undefined;
    if (kept && stillShows(kept.page, view)) return kept.page;
    const cache = kept?.cache ?? new RowCache();
    this.#set = { size, cache, page: setPage(view, size, this.#themes, cache, kept?.page) };
    return this.#set.page;
  }

  #parts(frame: Frame, page: PageDrawing, size: Size): { heights: Heights; parts: Parts } {
    const { view } = frame;
    const { theme } = this.#themes;
    const { width } = size;
    const extras = extrasOf(frame, page, size, theme);
    const { fieldInList, fieldBelow, lastTime, images, saved, notice } = extras;
    const lengths = [fieldInList?.lines, fieldBelow?.lines, lastTime, images, saved, notice].map(
      (lines) => lines?.length,
    );
    const widened =
      this.#panes.widenedAt(`${view.page} ${view.cursor}`) ?? (isAboutContext(view) ? "context" : undefined);
    const heights = this.#heights.get(
      [page, frame.fills, widened, view.waiting > 0, view.actions, view.editor, ...lengths],
      () => {
        // The hints are measured for the first row, since the panel's height must not change as the cursor moves.
        const hints = hintsFor({ ...view, cursor: 0 }, { ...this.keyConditions, canScroll: false });
        return heightsOf(frame, page, extras, size.isWide ? 1 : hintsHeight(hints, width + RIGHT_MARGIN), widened);
      },
    );
    const parts = bodyParts({ view, page, extras, heights, width }, this.#list, this.#panes, theme);
    const { keyConditions } = this;
    const isCompleting = (fieldInList ?? fieldBelow)?.isCompleting;
    const live = JSON.stringify([liveActions(view, keyConditions), typingOpensEditor(view)]);
    const hints = this.#hintLines.get([page, live, view.waiting > 0, view.editor, heights.hints, isCompleting], () => {
      const all = isCompleting ? completionHints(keyConditions) : hintsFor(view, keyConditions);
      return plain(hintLines(all, width + RIGHT_MARGIN, heights.hints, theme));
    });
    return { heights, parts: { ...parts, hints } };
  }
}
