import { isFinal } from "../../protocol/result/result.ts";
import type { AskResult, Details } from "../../protocol/schemas/details.ts";
import type { Params } from "../../protocol/schemas/methods.ts";
import type { Asker, OnPending } from "./asker.ts";

/** Follows each ask that has a key, from when it is sent until its host has stored the result. */
export class AskTracker {
  readonly #open = new Set<string>();
  readonly #unacknowledged = new Map<string, { asker: Asker; origin: Params<"ask">["origin"] }>();

  isOpen(key: string): boolean {
    return this.#open.has(key);
  }

  async ask(
    asker: Asker,
    params: Params<"ask">,
    signal: AbortSignal | undefined,
    onPending?: OnPending,
  ): Promise<AskResult> {
    const { key, origin } = params;
    if (key === undefined) return asker.ask(params, signal, onPending);
    this.#open.add(key);
    const result = await asker.ask(params, signal, onPending).finally(() => this.#open.delete(key));
    // If the ask joined another questionnaire, its result carries that questionnaire's key.
    if (isFinal(result.details)) this.#unacknowledged.set(result.details.key ?? key, { asker, origin });
    return result;
  }

  /** Acknowledges each result to its sidecar, once the last result that the host has stored for its key is final. */
  async acknowledge(readStored: () => { details: Details }[]): Promise<void> {
    if (this.#unacknowledged.size === 0) return;
    const isStored = new Map(readStored().map(({ details }) => [details.key, isFinal(details)]));
    const due = [...this.#unacknowledged].filter(([key]) => isStored.get(key));
    for (const [key] of due) this.#unacknowledged.delete(key);
    await Promise.all(due.map(([key, { asker, origin }]) => asker.acknowledge({ key, origin })));
  }
}
