import { constants } from "node:os";
import { BY_THE_PERSON } from "../client/sidecar/asker.ts";
import type { Details } from "../protocol/schemas/details.ts";
import { ENDING_CODES } from "./exit.ts";
import { hasControllingTerminal } from "./terminal/tty.ts";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
type Signal = (typeof SIGNALS)[number];

/** For `process.kill`: every process in this one's group. */
const OWN_GROUP = 0;

/** Turns Ctrl+C and the signals that end a command into an abort, so that it can save and clean up. */
export class Interruption {
  readonly #controller = new AbortController();
  readonly signal = this.#controller.signal;
  readonly #onSignal = (name: Signal): void => this.interrupt(name);
  #cause: Signal | undefined;
  #wasKey = false;

  constructor() {
    this.#handleSignals("on");
  }

  interrupt(cause: Signal): void {
    this.#cause ??= cause;
    this.#controller.abort(cause === "SIGINT" ? BY_THE_PERSON : undefined);
  }

  /** In raw mode Ctrl+C is only a key, and the terminal sends no signal for it. */
  pressCtrlC(): void {
    this.#wasKey = true;
    this.interrupt("SIGINT");
  }

  /** For work during which the system may stop this process. A handler could not run then, so no signal would end it. */
  whileUnhandled(work: () => void): void {
    this.#handleSignals("off");
    try {
      work();
    } finally {
      this.#handleSignals("on");
    }
  }

  /**
   * Makes Ctrl+C end the calling script too. A shell goes on with its script unless it got SIGINT itself and its command
   * died of it; an exit with 130 is not enough. Call this last, since no exit handler that is added later gets to run.
   */
  passOnCtrlCAtExit(): void {
    process.on("exit", () => {
      if (this.#cause !== "SIGINT" || process.platform === "win32" || !hasControllingTerminal()) return;
      this.#handleSignals("off");
      process.kill(this.#wasKey ? OWN_GROUP : process.pid, "SIGINT");
    });
  }

  exitCodeOf(ending: Details["ending"]): number {
    const hasNoResult = ending === "interrupted" || ending === "pending";
    return hasNoResult ? 128 + constants.signals[this.#cause ?? "SIGINT"] : ENDING_CODES[ending];
  }

  #handleSignals(change: "on" | "off"): void {
    for (const name of SIGNALS) process[change](name, this.#onSignal);
  }
}
