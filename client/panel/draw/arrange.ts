// Which arrangement suits a page at a size: the fullest that fits.
import type { Row, View } from "../../../protocol/schemas/view.ts";
import { Arrangement, type Measures, type RowDrawingOptions } from "./arrangement.ts";
import { asideLine, asidesOf } from "./asides.ts";
import { GAP, indentOf, labelWidth } from "./row.ts";

/** The space between the list and a pane beside it: a margin for arrows, a bar, a margin. */
export const DIVIDER_WIDTH = 5;
/** The bar before a pane that is below the list. */
const BAR_WIDTH = 4;
const MIN_LIST_WIDTH = 40;
/** The most of the panel's width that a list takes beside a pane, and that a label takes and stays aligned. */
const SHARE = { roomy: 0.45, dense: 0.55, label: 0.4 };
const SPACED_FROM_HEIGHT = 14;
/** Drawing every preview of a long list just to measure it would delay the first paint. */
export const ROWS_MEASURED = 12;
/** A list that shows all its text leaves this much for a pane below it. */
const KEPT_FOR_DETAIL = 4;
/** A list that cuts some of its text leaves this many lines below it, in which to scroll through that text. */
const KEPT_FOR_CUT_TEXT = 2;
/** Spare lines, so that adding a note does not turn a roomy list dense. */
const NOTE_SLACK = 2;

export interface ListArea {
  width: number;
  /** For the list and its panes. */
  height: number;
  isWide: boolean;
}

export function tallest(rows: Row[], linesOf: (row: Row) => { count(limit: number): number }, limit: number): number {
  let most = 0;
  for (const row of rows.slice(0, ROWS_MEASURED)) if (most < limit) most = Math.max(most, linesOf(row).count(limit));
  return most;
}

/** Negative if the rows don't fit. */
function linesLeft(rows: Row[], arrangement: Arrangement, height: number): number {
  let left = height;
  for (const row of rows) if (left >= 0) left -= arrangement.lines(row, false).count(left + 1);
  return left;
}

class Arranger {
  readonly #view: View;
  readonly #room: ListArea;
  readonly #options: RowDrawingOptions;
  /** Whether any row has more to show than text of its own. */
  readonly #hasPreviews: boolean;
  readonly #hasDetail: boolean;

  constructor(view: View, room: ListArea, options: RowDrawingOptions) {
    this.#view = view;
    this.#room = room;
    this.#options = options;
    this.#hasPreviews = view.rows.some((row) => row.preview || row.explanation);
    this.#hasDetail = this.#hasPreviews || (view.reason !== undefined && view.rows.some((row) => row.recommended));
  }

  choose(): Arrangement {
    const { kind } = this.#view;
    if (kind === "text") return this.#capped("roomy");
    return this.#roomy() ?? (kind === "review" ? this.#capped("columns") : this.#dense());
  }

  #with(changes: Partial<Measures> & Pick<Measures, "rows" | "pane">): Arrangement {
    const { width, height } = this.#room;
    const { listWidth = width, pane } = changes;
    const detailWidth = pane === "beside" ? width - listWidth - DIVIDER_WIDTH : width - BAR_WIDTH;
    const usual = { hasRestUnderList: false, column: 0, cap: 1, showsDescriptions: false };
    const isSpaced = height >= (pane === "beside" ? 1 : 1.5) * SPACED_FROM_HEIGHT;
    return new Arrangement({ ...usual, isSpaced, ...changes, listWidth, detailWidth }, this.#options);
  }

  #labelWidth(row: Row): number {
    const { cache, style } = this.#options;
    return cache.get(row, "label", () => labelWidth(row, this.#room.width, style.themes));
  }

  #asideWidth(row: Row, withDescription: boolean): number {
    const { cache, style } = this.#options;
    return cache.get(row, `asides ${withDescription}`, () => {
      const asides = asidesOf(row).filter(({ field }) => withDescription || field !== "description");
      return Math.max(0, ...asides.map((aside) => asideLine(aside, 2 * this.#room.width, style.themes).width));
    });
  }

  #column(): number {
    const widths = this.#view.rows.filter((row) => asidesOf(row).length > 0).map((row) => this.#labelWidth(row));
    return Math.max(0, ...widths.filter((width) => width <= this.#room.width * SHARE.label));
  }

  #widthBeside(share: number, column: number, withDescriptions: boolean): number {
    const wishes = this.#view.rows.map((row) => {
      const aside = this.#asideWidth(row, withDescriptions);
      return indentOf(this.#options.style) + Math.max(this.#labelWidth(row), aside && column + GAP + aside);
    });
    return Math.min(Math.floor(this.#room.width * share), Math.max(MIN_LIST_WIDTH, ...wishes));
  }

  #roomy(): Arrangement | undefined {
    const { rows, kind } = this.#view;
    const { height, isWide } = this.#room;
    if (rows.length > height) return undefined;
    const arrangement =
      isWide && this.#hasPreviews
        ? this.#with({ rows: "roomy", pane: "beside", listWidth: this.#widthBeside(SHARE.roomy, 0, true) })
        : this.#with({ rows: "roomy", pane: this.#hasDetail ? "below" : "none" });
    const typed = kind === "review" ? [] : rows.flatMap(({ note, text }) => [note, text].filter(Boolean));
    const left = linesLeft(rows, arrangement, height + Math.min(NOTE_SLACK, typed.length));
    const isBelow = arrangement.measures.pane === "below";
    return left >= (isBelow ? tallest(rows, (row) => arrangement.plainDetail(row), KEPT_FOR_DETAIL) : 0)
      ? arrangement
      : undefined;
  }

  /** Cuts only the longest texts, and those no more than it must. */
  #capped(form: "roomy" | "columns"): Arrangement {
    const { rows } = this.#view;
    const { height, width } = this.#room;
    const column = form === "columns" ? this.#column() || Math.floor(width * SHARE.label) : 0;
    const withCap = (cap: number): Arrangement => this.#with({ rows: form, pane: "below", column, cap });
    const whole = withCap(Math.max(1, height));
    if (linesLeft(rows, whole, height) >= 0) {
      return rows.some((row) => whole.isCut(row)) ? whole : this.#with({ ...whole.measures, pane: "none" });
    }
    let cap = 1;
    while (cap < height && linesLeft(rows, withCap(cap + 1), height - KEPT_FOR_CUT_TEXT) >= 0) cap++;
    return withCap(cap);
  }

  /** Dense rows show the start of their descriptions only if about two thirds of the descriptions' text fits. */
  #showsDescriptions(listWidth: number, column: number): boolean {
    const room = listWidth - indentOf(this.#options.style) - column - GAP;
    const widths = this.#view.rows.slice(0, ROWS_MEASURED).map((row) => this.#asideWidth(row, true));
    return widths.reduce((sum, width) => sum + Math.min(width, room) - (width * 2) / 3, 0) >= 0;
  }

  #dense(): Arrangement {
    const { rows } = this.#view;
    const { width, height, isWide } = this.#room;
    const column = this.#column();
    const inFull = { rows: "dense", column, showsDescriptions: this.#showsDescriptions(width, column) } as const;
    const alone = this.#with({ ...inFull, pane: "none" });
    if (!this.#hasDetail && !rows.some((row) => alone.isCut(row))) return alone;
    if (!isWide) return this.#with({ ...inFull, pane: "below" });

    const showsDescriptions = this.#showsDescriptions(Math.floor(width * SHARE.dense), column);
    const listWidth = this.#widthBeside(SHARE.dense, column, showsDescriptions);
    const beside = { rows: "dense", pane: "beside", column, showsDescriptions, listWidth } as const;
    const under = this.#with({ ...beside, hasRestUnderList: true });
    const fitsUnder = (): boolean => rows.length + 1 + tallest(rows, (row) => under.rest(row), height) <= height;
    return this.#hasPreviews && rows.length <= ROWS_MEASURED && fitsUnder() ? under : this.#with(beside);
  }
}

export const arrange = (view: View, room: ListArea, options: RowDrawingOptions): Arrangement =>
  new Arranger(view, room, options).choose();
