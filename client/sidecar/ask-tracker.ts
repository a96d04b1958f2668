import type { AskResult, Details } from "../../protocol/schemas/details.ts";
import type { Params } from "../../protocol/schemas/methods.ts";
import type { Asker } from "./asker.ts";

/** Follows each ask that has a key, from when it is sent until its host has stored the result. */
export class AskTracker {
  readonly #open = new Set<string>();
  readonly #unacknowledged = new Map<string, { asker: Asker; origin: Params<"ask">["origin"] }>();

  isOpen(key: string): boolean {
    return this.#open.has(key);
  }

  async ask(asker: Asker, params: Params<"ask">, signal: AbortSignal | undefined): Promise<AskResult> {
    const { key, origin } = params;
    if (key === undefined) return asker.ask(params, signal);
    this.#open.add(key);
    const result = await asker.ask(params, signal).finally(() => this.#open.delete(key));
    if (result.details.ending !== "interrupted") this.#unacknowledged.set(key, { asker, origin });
    return result;
  }

  /** Tells the sidecars of each result that is now among the stored ones, which are read only if one is due. */
  async acknowledge(readStored: () => { details: Details }[]): Promise<void> {
    if (this.#unacknowledged.size === 0) return;
    const stored = readStored().flatMap(({ details: { key, ending } }) => (ending === "interrupted" ? [] : [key]));
    const due = [...this.#unacknowledged].filter(([key]) => stored.includes(key));
    for (const [key] of due) this.#unacknowledged.delete(key);
    await Promise.all(due.map(([key, { asker, origin }]) => asker.acknowledge({ key, origin })));
  }
}
