// How one page is set at one size. None of it depends on the cursor, so nothing jumps when the cursor moves.
import { visibleWidth } from "@mariozechner/pi-tui";
import type { Row, View } from "../../../protocol/schemas/view.ts";
import type { Themes } from "../theme.ts";
import { shortened, wrapped } from "./columns.ts";
import { detailLines, hasDetail } from "./detail.ts";
import { LazyLines } from "./lazy-lines.ts";
import { richText } from "./rich-text.ts";
import { asidesOf, type DenseRow, denseRow, indentOf, labelWidth, type RowStyle, roomyRow } from "./row.ts";

/** The space between the list and a pane beside it: two columns for arrows, a bar, a margin. */
export const DIVIDER_WIDTH = 5;
/** The bar before a pane that is below the list. */
export const BAR_WIDTH = 4;
const MIN_LIST_WIDTH = 40;
/** Drawing every preview of a long list just to measure it would delay the first paint. */
const ROWS_MEASURED = 12;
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

/** Remembers what was drawn for a row for as long as patches leave that row alone. */
export class RowCache {
  readonly #rows = new WeakMap<Row, Map<string, unknown>>();

  get<T>(row: Row, key: string, draw: () => T): T {
    const drawn = this.#rows.get(row) ?? new Map<string, unknown>();
    if (!drawn.has(key)) this.#rows.set(row, drawn.set(key, draw()));
    return drawn.get(key) as T;
  }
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

export class Page {
  readonly question: LazyLines;
  readonly style: RowStyle;
  readonly isRoomy: boolean;
  readonly place: "none" | "beside" | "below";
  readonly listWidth: number;
  readonly detailWidth: number;
  /** Of the tallest row's detail. */
  readonly detailHeight: number;
  readonly #view: View;
  readonly #size: Size;
  readonly #themes: Themes;
  readonly #cache: RowCache;
  readonly #column: number;

  constructor(view: View, size: Size, themes: Themes, cache: RowCache, before: Page | undefined) {
    this.#view = view;
    this.#size = size;
    this.#themes = themes;
    this.#cache = cache;
    const { rows, reason } = view;
    const { width, height, isWide } = size;
    const highest = Math.max(0, ...rows.map((row) => row.number ?? 0));
    this.style = { theme: themes.theme, kind: view.kind, digits: highest > 0 ? String(highest).length : 0 };
    this.question = before && before.#asks(view) ? before.question : new LazyLines(questionLines(view, width, themes));
    const labels = rows.filter((row) => asidesOf(row).length > 0).map((row) => this.#labelWidth(row));
    this.#column = Math.max(0, ...labels.filter((label) => label <= width * 0.4));

    const paned = isWide ? "beside" : "below";
    const withDetail = rows.filter((row) => hasDetail(row, reason));
    this.place = withDetail.length > 0 ? paned : "none";
    this.listWidth = this.place === "beside" ? this.#widthBeside(0.45, 0) : width;
    this.detailWidth = this.#restOfWidth();
    const paneBelow = this.place === "below" ? this.#tallest(withDetail, KEPT.detail, true) : 0;
    const tabs = view.tabs.length > 1 ? 1 : 0;
    this.isRoomy = this.#fitsRoomy(height - KEPT.frame - tabs - this.question.count(KEPT.question) - paneBelow);

    const isCut = (row: Row): boolean => {
      const { cut } = this.#dense(row, false);
      return cut.label || cut.asides.length > 0;
    };
    if (!this.isRoomy && (this.place !== "none" || rows.some(isCut))) {
      this.place = paned;
      if (isWide) this.listWidth = this.#widthBeside(0.55, this.#column + 2);
      this.detailWidth = this.#restOfWidth();
    }
    const measured = this.isRoomy ? withDetail : [...withDetail.slice(0, ROWS_MEASURED), ...rows];
    this.detailHeight =
      this.place === "none"
        ? 0
        : Math.max(1, this.#tallest(measured, height, this.isRoomy), rows.length > ROWS_MEASURED ? 3 : 0);
  }

  shows(view: View): boolean {
    return view.rows === this.#view.rows && view.reason === this.#view.reason && this.#asks(view);
  }

  rowLines(row: Row, focused: boolean): string[] {
    return this.isRoomy ? this.#roomy(row, focused).slice(0, this.#size.height) : [this.#dense(row, focused).line];
  }

  detail(row: Row, isRoomy = this.isRoomy): LazyLines {
    const { reason } = this.#view;
    const key = `detail ${this.detailWidth} ${isRoomy || this.#denseKey} ${row.recommended && reason}`;
    return this.#cache.get(row, key, () => {
      const cut = isRoomy ? undefined : this.#dense(row, false).cut;
      return new LazyLines(detailLines(row, reason, cut, this.detailWidth, this.#themes));
    });
  }

  #asks({ title, context, required, kind }: View): boolean {
    const own = this.#view;
    return title === own.title && context === own.context && required === own.required && kind === own.kind;
  }

  get #denseKey(): string {
    return `${this.style.kind} ${this.style.digits} ${this.listWidth} ${this.#column}`;
  }

  #dense(row: Row, focused: boolean): DenseRow {
    const draw = (): DenseRow => denseRow(row, this.style, this.listWidth, this.#column, focused);
    return this.#cache.get(row, `dense ${this.#denseKey} ${focused}`, draw);
  }

  #roomy(row: Row, focused: boolean): LazyLines {
    const draw = (): LazyLines => new LazyLines(roomyRow(row, this.style, this.listWidth, focused));
    return this.#cache.get(row, `roomy ${this.#denseKey} ${focused}`, draw);
  }

  #labelWidth(row: Row): number {
    return this.#cache.get(row, "label", () => labelWidth(row, this.#size.width));
  }

  /** As wide as the rows would like, with descriptions starting at `column`, up to a share of the panel. */
  #widthBeside(share: number, column: number): number {
    const { width } = this.#size;
    const wish = (row: Row): number => {
      const described = this.#cache.get(row, "described", () => visibleWidth(shortened(row.description ?? "", width)));
      return indentOf(this.style) + Math.max(this.#labelWidth(row), column + described);
    };
    return Math.min(Math.floor(width * share), Math.max(MIN_LIST_WIDTH, ...this.#view.rows.map(wish)));
  }

  #restOfWidth(): number {
    return this.#size.width - (this.place === "beside" ? this.listWidth + DIVIDER_WIDTH : BAR_WIDTH);
  }

  #tallest(rows: Row[], limit: number, isRoomy: boolean): number {
    let tallest = 0;
    for (const row of rows.slice(0, ROWS_MEASURED)) {
      if (tallest < limit) tallest = Math.max(tallest, this.detail(row, isRoomy).count(limit));
    }
    return tallest;
  }

  #fitsRoomy(room: number): boolean {
    const { rows, kind } = this.#view;
    const typed = kind === "review" ? 0 : rows.filter((row) => row.note).length + rows.filter((row) => row.text).length;
    let left = room + Math.min(NOTE_SLACK, typed);
    if (rows.length > left) return false;
    for (const row of rows) left -= this.#roomy(row, false).count(Math.max(0, left) + 1);
    return left >= 0;
  }
}
