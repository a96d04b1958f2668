// The list as the person sees it. A row keeps its place, so that none comes under a finger that aimed at another.
import { isReply } from "../../protocol/result/waiting-words.ts";
import type { Params } from "../../protocol/schemas/methods.ts";
import type { Closing, Waiting } from "../../protocol/schemas/waiting.ts";
import { WaitingMirror } from "../../protocol/waiting-changes.ts";
import { isHandNear } from "./hand.ts";
import { inHeldPlaces } from "./held-places.ts";

/** Time to read why a row has gone. */
const GONE_SHOWN_MS = 4000;
const SWEEP_EVERY_MS = 500;

/** A row with a `closing` no longer waits, and only holds its place. */
export type PlacedRow = Waiting & { closing?: Closing; goneAt?: number };

export class PlacedRows {
  /** Undefined until the first list has come. */
  all: PlacedRow[] | undefined;
  readonly #mirror = new WaitingMirror();
  readonly #changed: () => void;
  #sweeping: number | undefined;

  constructor(changed: () => void) {
    this.#changed = changed;
    document.addEventListener("visibilitychange", () => document.hidden && this.tidy());
  }

  get waiting(): PlacedRow[] {
    return this.all?.filter(({ closing }) => !closing) ?? [];
  }

  /** Returns the rows that have just arrived. */
  follow(changes: Params<"waiting/changed">, isFirst: boolean): Waiting[] {
    const arrivals = this.#mirror.follow(changes, isFirst);
    const closings = new Map(changes.gone.map(({ id, ...closing }) => [id, closing]));
    const asGone = (row: PlacedRow): PlacedRow => {
      const closing = closings.get(row.id) ?? row.closing ?? {};
      return closing === row.closing ? row : { ...row, closing, goneAt: performance.now() };
    };
    const held = inHeldPlaces(this.all ?? [], this.#mirror.items, asGone);
    // Replies may stay for hours, and must not keep a new approval out of view.
    this.#show(isHandNear() ? held : held.toSorted((a, b) => Number(isReply(a)) - Number(isReply(b))));
    return arrivals;
  }

  forget(): void {
    this.#mirror.clear();
    this.all = undefined;
  }

  /** Removes the rows that have gone. Call it only when the person can't be aiming at a row. */
  tidy(): void {
    if (this.all) this.#show(this.#mirror.items);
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
