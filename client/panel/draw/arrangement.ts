import type { Row } from "../../../protocol/schemas/view.ts";
import type { Themes } from "../theme.ts";
import { cutLines, detailLines } from "./detail.ts";
import { LazyLines } from "./lazy-lines.ts";
import { boxRow, columnsRow, type DrawnRow, denseRow, isTextBox, type RowStyle, roomyRow } from "./row.ts";
import type { RowCache } from "./row-cache.ts";

export const REST_INDENT = 2;

export interface Measures {
  /** Roomy rows show all of their text. The others leave the rest to a pane: dense ones take one line. */
  rows: "roomy" | "columns" | "dense";
  pane: "none" | "beside" | "below";
  /** What a row left out goes under the list, so that the pane beside it is the preview's. */
  hasRestUnderList: boolean;
  listWidth: number;
  detailWidth: number;
  /** Where the text beside a label starts. */
  column: number;
  /** In columns and in a text box, the most lines that one text takes. */
  cap: number;
  /** A dense row shows the start of its description. */
  showsDescriptions: boolean;
  /** Blank lines between the sections of a detail. */
  isSpaced: boolean;
}

export interface RowDrawingOptions {
  style: RowStyle;
  reason: string | undefined;
  cache: RowCache;
}

/** One way to set a page's rows and their details. */
export class Arrangement {
  readonly measures: Measures;
  readonly #options: RowDrawingOptions;
  readonly #key: string;

  constructor(measures: Measures, options: RowDrawingOptions) {
    this.measures = measures;
    this.#options = options;
    this.#key = [...Object.values(measures), options.style.kind, options.style.digits].join();
  }

  /** Whether a row is known to take one line without drawing it. */
  get hasOneLineRows(): boolean {
    return this.measures.rows === "dense";
  }

  lines(row: Row, focused: boolean): LazyLines {
    return this.#drawn(row, focused).lines;
  }

  isCut(row: Row): boolean {
    const { cut } = this.#drawn(row, false);
    return cut.label || cut.asides.length > 0;
  }

  detail(row: Row): LazyLines {
    return this.#detail(row, "detail", this.#options.style.themes);
  }

  /** As many lines as `detail`, for measuring. A highlighter takes time and memory for each language that it meets. */
  plainDetail(row: Row): LazyLines {
    const { theme, markdownTheme } = this.#options.style.themes;
    return this.#detail(row, "plain detail", { theme, markdownTheme: { ...markdownTheme, highlightCode: undefined } });
  }

  /** For under the list. */
  rest(row: Row): LazyLines {
    const { cache, style } = this.#options;
    const width = this.measures.listWidth - REST_INDENT;
    const draw = (): Iterable<string> => cutLines(row, this.#drawn(row, false).cut, width, style.themes);
    return cache.get(row, `rest ${this.#key}`, () => new LazyLines(draw()));
  }

  #detail(row: Row, name: string, themes: Themes): LazyLines {
    const { cache, reason } = this.#options;
    const { hasRestUnderList, detailWidth, isSpaced } = this.measures;
    return cache.get(row, `${name} ${this.#key} ${row.recommended && reason}`, () => {
      const cut = hasRestUnderList ? undefined : this.#drawn(row, false).cut;
      return new LazyLines(detailLines({ row, reason, cut }, detailWidth, isSpaced, themes));
    });
  }

  #drawn(row: Row, focused: boolean): DrawnRow {
    const { cache, style } = this.#options;
    const { measures } = this;
    return cache.get(row, `row ${focused} ${this.#key}`, () => {
      if (isTextBox(row, style)) return boxRow(row, style, measures, { focused, hasBorders: true });
      if (measures.rows === "roomy") return roomyRow(row, style, measures.listWidth, focused);
      return (measures.rows === "dense" ? denseRow : columnsRow)(row, style, measures, focused);
    });
  }
}
