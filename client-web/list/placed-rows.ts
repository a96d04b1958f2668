// The list as the person sees it. A row keeps its place, so that none comes under a finger that aimed at another.
import { inTurn } from "../../protocol/result/waiting-words.ts";
import type { Params } from "../../protocol/schemas/methods.ts";
import type { Closing, Waiting } from "../../protocol/schemas/waiting.ts";
import { isHandNear } from "./hand.ts";

/** Time to read why a row has gone. */
const GONE_SHOWN_MS = 4000;
const SWEEP_EVERY_MS = 500;

/** With a `closing`, it has gone and only holds its place. */
export type PlacedRow = Waiting & { closing?: Closing; goneAt?: number };

export class PlacedRows {
  /** Undefined until the first list has come. */
  all: PlacedRow[] | undefined;
  readonly #changed: () => void;
  #sweeping: number | undefined;

  constructor(changed: () => void) {
    this.#changed = changed;
    document.addEventListener("visibilitychange", () => document.hidden && this.tidy());
  }

  get waiting(): PlacedRow[] {
    return this.all?.filter(({ closing }) => !closing) ?? [];
  }

  /** `isWhole` is for a connection's first list, which says nothing of what has gone since the last one. */
  follow({ items, gone }: Params<"waiting/changed">, isWhole: boolean): void {
    const rows = this.all ?? [];
    const changed = new Map(items.map((item) => [item.id, item]));
    const closings = new Map(gone.map(({ id, ...closing }) => [id, closing]));
    const kept = rows.map((row) => {
      const closing = closings.get(row.id) ?? row.closing ?? (isWhole ? {} : undefined);
      return changed.get(row.id) ?? (closing === row.closing ? row : { ...row, closing, goneAt: performance.now() });
    });
    const known = new Set(rows.map(({ id }) => id));
    this.#show([...kept, ...items.filter(({ id }) => !known.has(id)).sort(inTurn)]);
  }

  /** For a moment when the person can't be aiming at a row. */
  tidy(): void {
    if (this.all) this.#show(this.waiting.sort(inTurn));
  }

  /** With a hand near, only the rows at the end go, and only if no missed question's buttons would move up. */
  #sweep(): void {
    this.#sweeping = undefined;
    const stays = ({ goneAt = Infinity }: PlacedRow): boolean => performance.now() - goneAt < GONE_SHOWN_MS;
    const { all } = this;
    if (!all) return;
    const held = document.querySelector(".missed") ? all : all.slice(0, all.findLastIndex(stays) + 1);
    this.#show(isHandNear() ? held : all.filter(stays));
  }

  #show(rows: PlacedRow[]): void {
    this.all = rows;
    if (rows.some(({ closing }) => closing)) this.#sweeping ??= setTimeout(() => this.#sweep(), SWEEP_EVERY_MS);
    this.#changed();
  }
}
