import type { Row } from "../../../protocol/schemas/view.ts";

/** Remembers what was drawn for a row for as long as patches leave that row alone. */
export class RowCache {
  readonly #rows = new WeakMap<Row, Map<string, unknown>>();

  get<T>(row: Row, key: string, draw: () => T): T {
    const drawn = this.#rows.get(row) ?? new Map<string, unknown>();
    if (!drawn.has(key)) this.#rows.set(row, drawn.set(key, draw()));
    return drawn.get(key) as T;
  }
}
