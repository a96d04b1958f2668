// Both ends of `waiting/changed`: a feed sends what has changed in a list, and a mirror makes the list of that again.
import { inTurn } from "./result/waiting-words.ts";
import type { Params } from "./schemas/methods.ts";
import type { Closing, Waiting } from "./schemas/waiting.ts";

type Changes = Params<"waiting/changed">;

interface Receiver {
  notify(method: "waiting/changed", changes: Changes): void;
}

/** Keeps one screen's list of what waits up to date. Changes between two sends cost one notification. */
export class WaitingFeed {
  readonly #connection: Receiver;
  readonly #sent = new Map<string, Waiting>();
  readonly #gone: Changes["gone"] = [];
  #hasSent = false;

  constructor(connection: Receiver) {
    this.#connection = connection;
  }

  remove(id: string, closing: Closing): void {
    if (this.#sent.delete(id)) this.#gone.push({ id, ...closing });
  }

  /** An item that has not changed is the same object. */
  send(all: Waiting[]): void {
    const items = all.filter((item) => this.#sent.get(item.id) !== item);
    if (this.#hasSent && items.length + this.#gone.length === 0) return;
    this.#hasSent = true;
    for (const item of items) this.#sent.set(item.id, item);
    this.#connection.notify("waiting/changed", { items, gone: this.#gone.splice(0) });
  }
}

/** A screen's copy of what waits in one sidecar. */
export class WaitingMirror {
  readonly #byId = new Map<string, Waiting>();

  /** In turn. */
  get items(): Waiting[] {
    return [...this.#byId.values()].sort(inTurn);
  }

  /**
   * Returns the items that were not waiting before. `isFirst` is for a feed's first message, which says nothing of what
   * has gone since an earlier feed's last one.
   */
  follow({ items, gone }: Changes, isFirst = false): Waiting[] {
    for (const { id } of gone) this.remove(id);
    const arrivals = items.filter(({ id }) => !this.#byId.has(id));
    if (isFirst) this.clear();
    for (const item of items) this.#byId.set(item.id, item);
    return arrivals;
  }

  /** Returns whether it was waiting. */
  remove(id: string): boolean {
    return this.#byId.delete(id);
  }

  clear(): void {
    this.#byId.clear();
  }
}
