import type { Closing, Waiting } from "../../protocol/schemas/waiting.ts";
import type { Connection } from "../../protocol/wire/connection.ts";

/** Keeps one screen's list of what waits up to date. Changes between two sends cost one notification. */
export class WaitingFeed {
  readonly #connection: Connection;
  readonly #sent = new Map<string, Waiting>();
  readonly #gone: (Closing & { id: string })[] = [];
  #hasSent = false;

  constructor(connection: Connection) {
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
