import type { WaitingRow } from "../../client/inbox/waiting-rows.ts";
import type { Params } from "../../protocol/schemas/methods.ts";
import type { Closing, Waiting } from "../../protocol/schemas/waiting.ts";
import { withTilde } from "../../protocol/state-folder/folders.ts";

interface Listed {
  /** Its own, unless another row had that when this one came. */
  id: string;
  row: WaitingRow;
  closing?: Closing;
}

function itemOf({ id, row }: Listed): Waiting {
  const { key: _key, isAway: _isAway, isSilent: _isSilent, ...item } = row;
  return { ...item, id, folder: item.folder && withTilde(item.folder) };
}

/** The rows of all sidecars as one page has been told them, each under an id that no other has. */
export class PageList {
  readonly #byKey = new Map<string, Listed>();

  get items(): Waiting[] {
    return [...this.#byKey.values()].map(itemOf);
  }

  rowOf(id: string): WaitingRow | undefined {
    return [...this.#byKey.values()].find((listed) => listed.id === id)?.row;
  }

  idOf(row: WaitingRow): string {
    return this.#byKey.get(row.key)?.id ?? row.id;
  }

  /** For the next `update`, which will miss this row. */
  noteClosing({ key }: WaitingRow, { ending, answeredOn }: Closing): void {
    const listed = this.#byKey.get(key);
    if (listed) listed.closing = { ending, answeredOn };
  }

  /** Returns what the page must be told. A row that has not changed is the same object. */
  update(rows: WaitingRow[]): Params<"waiting/changed"> {
    const before = new Map(this.#byKey);
    const keys = new Set(rows.map(({ key }) => key));
    const gone = [...before.values()].filter(({ row }) => !keys.has(row.key));
    const taken = new Set([...before.values()].flatMap(({ id, row }) => (keys.has(row.key) ? id : [])));
    const items: Waiting[] = [];
    this.#byKey.clear();
    for (const row of rows) {
      const known = before.get(row.key);
      const listed = { row, id: known?.id ?? (taken.has(row.id) ? `${row.id}-${row.key}` : row.id) };
      taken.add(listed.id);
      this.#byKey.set(row.key, listed);
      if (known?.row !== row) items.push(itemOf(listed));
    }
    return { items, gone: gone.map(({ id, closing }) => ({ id, ...closing })) };
  }
}
