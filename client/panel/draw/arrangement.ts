import type { Row } from "../../../protocol/schemas/view.ts";
import type { Themes } from "../theme.ts";
import { detailLines } from "./detail.ts";
import { LazyLines } from "./lazy-lines.ts";
import { type DenseRow, denseRow, type RowStyle, roomyRow } from "./row.ts";
import type { RowCache } from "./row-cache.ts";

export interface Measures {
  /** Roomy rows show all of their text. Dense ones take one line, and leave the rest to the detail pane. */
  rows: "roomy" | "dense";
  pane: "none" | "beside" | "below";
  listWidth: number;
  detailWidth: number;
  /** Where the text beside a dense row's label starts. */
  column: number;
  /** Blank lines between the sections of a detail. */
  isSpaced: boolean;
}

export interface RowDrawingOptions {
  style: RowStyle;
  reason: string | undefined;
  themes: Themes;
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

  lines(row: Row, focused: boolean): LazyLines {
    const { cache, style } = this.#options;
    const { rows, listWidth } = this.measures;
    const draw = (): Iterable<string> =>
      rows === "roomy" ? roomyRow(row, style, listWidth, focused) : [this.#dense(row, focused).line];
    return cache.get(row, `lines ${focused} ${this.#key}`, () => new LazyLines(draw()));
  }

  isCut(row: Row): boolean {
    const { cut } = this.#dense(row, false);
    return cut.label || cut.asides.length > 0;
  }

  detail(row: Row): LazyLines {
    const { cache, reason, themes } = this.#options;
    const { rows, detailWidth, isSpaced } = this.measures;
    return cache.get(row, `detail ${this.#key} ${row.recommended && reason}`, () => {
      const cut = rows === "dense" ? this.#dense(row, false).cut : undefined;
      return new LazyLines(detailLines({ row, reason, cut }, detailWidth, isSpaced, themes));
    });
  }

  #dense(row: Row, focused: boolean): DenseRow {
    const { cache, style } = this.#options;
    const { listWidth, column } = this.measures;
    return cache.get(row, `dense ${focused} ${this.#key}`, () => denseRow(row, style, listWidth, column, focused));
  }
}
