import { constants } from "node:os";
import type { Details } from "../protocol/schemas/details.ts";
import { ENDING_CODES } from "./exit.ts";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
type Signal = (typeof SIGNALS)[number];

/** Turns Ctrl+C and the signals that end a command into an abort, so that it can save and clean up. */
export class Interruption {
  readonly #controller = new AbortController();
  readonly signal = this.#controller.signal;
  #cause: Signal | undefined;

  constructor() {
    for (const name of SIGNALS) process.on(name, () => this.interrupt(name));
  }

  interrupt(cause: Signal): void {
    this.#cause ??= cause;
    this.#controller.abort();
  }

  exitCodeOf(ending: Details["ending"]): number {
    const hasNoResult = ending === "interrupted" || ending === "pending";
    return hasNoResult ? 128 + constants.signals[this.#cause ?? "SIGINT"] : ENDING_CODES[ending];
  }
}
