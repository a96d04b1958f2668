import { constants } from "node:os";
import { cleanText } from "../protocol/clean-text.ts";
import type { Details } from "../protocol/schemas/details.ts";
import { isFailure, messageOf } from "../protocol/wire/errors.ts";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
type Signal = (typeof SIGNALS)[number];

export const ENDING_CODES = { submitted: 0, declined: 4, redirected: 4, timedOut: 5, auto: 5 };

export const complain = (message: string): void => void process.stderr.write(`ask-sidecar: ${cleanText(message)}\n`);

/** Resolves once stdout has taken it. */
export const printResult = (text: string): Promise<void> =>
  new Promise((resolve, reject) => {
    process.stdout.on("error", reject).write(`${text}\n`, (error) => (error ? reject(error) : resolve()));
  });

export function reportFailure(error: unknown): void {
  complain(messageOf(error));
  process.exitCode = isFailure(error, "refused") ? 2 : isFailure(error, "nobodyToAsk") ? 3 : 1;
}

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
