import { AttachedSidecars } from "../../../client/inbox/attached-sidecars.ts";
import { COMES_BACK_MS } from "../../../protocol/constants.ts";
import type { Params } from "../../../protocol/schemas/methods.ts";
import type { Connection } from "../../../protocol/wire/connection.ts";
import { messageOf } from "../../../protocol/wire/errors.ts";
import { complain } from "../../exit.ts";
import { CLIENT } from "../../own-sidecar.ts";

interface PushListener {
  due(push: Params<"waiting/push">): void;
  /** Questions have arrived, or have come back. */
  listed(): void;
  ended(id: string): void;
}

/** A screen of every sidecar that shows nothing. It hears when a push is due, and when a question has ended. */
export class PushScreen {
  readonly #listener: PushListener;
  readonly #sidecars: AttachedSidecars;
  readonly #waiting = new Map<Connection, Set<string>>();
  /** The questions that no sidecar lists and that may come back, each with the timer that gives it up. */
  readonly #missing = new Map<string, NodeJS.Timeout>();
  #isClosed = false;

  /** `known` has the ids of the questions that were pushed earlier. They may have ended since. */
  constructor(listener: PushListener, known: string[]) {
    this.#listener = listener;
    this.#sidecars = new AttachedSidecars(
      { client: { name: CLIENT }, presents: "nothing", listsWaiting: true, takesPushes: true },
      {
        handlersFor: (sidecar) => ({
          "waiting/changed": (changes) => this.#follow(sidecar(), changes),
          "waiting/push": (push) => {
            this.#awaitReturn(push.ids);
            listener.due(push);
          },
        }),
        attached() {},
        detached: (sidecar) => {
          const ids = this.#waiting.get(sidecar) ?? [];
          this.#waiting.delete(sidecar);
          this.#awaitReturn(ids);
        },
        // The server's other screens warn of the same sidecars.
        warn() {},
      },
    );
    this.#awaitReturn(known);
    this.#sidecars.start().catch((error) => complain(messageOf(error)));
  }

  isWaiting(id: string): boolean {
    return [...this.#waiting.values()].some((ids) => ids.has(id));
  }

  close(): void {
    this.#isClosed = true;
    this.#sidecars.close();
    for (const timer of this.#missing.values()) clearTimeout(timer);
  }

  #follow(sidecar: Connection, { items, gone }: Params<"waiting/changed">): void {
    const ids = this.#waiting.get(sidecar) ?? new Set();
    this.#waiting.set(sidecar, ids);
    for (const { id } of gone) ids.delete(id);
    const arrivals = items.filter(({ id }) => !ids.has(id));
    for (const { id } of arrivals) {
      ids.add(id);
      clearTimeout(this.#missing.get(id));
      this.#missing.delete(id);
    }
    for (const { id, ending } of gone) {
      if (!ending) this.#awaitReturn([id]);
      else if (!this.isWaiting(id)) this.#listener.ended(id);
    }
    if (arrivals.length > 0) this.#listener.listed();
  }

  /** A sidecar that died is started again, and an asker whose parent has gone asks the shared sidecar. */
  #awaitReturn(ids: Iterable<string>): void {
    for (const id of ids) {
      if (this.#isClosed || this.isWaiting(id) || this.#missing.has(id)) continue;
      const giveUp = (): void => {
        this.#missing.delete(id);
        this.#listener.ended(id);
      };
      this.#missing.set(id, setTimeout(giveUp, COMES_BACK_MS));
    }
  }
}
