import type { View } from "../../protocol/schemas/view.ts";

interface Listener {
  tick(): void;
  expire(): void;
}

/** The time-out of the questionnaire on screen. It holds a timer only while it runs. */
export class Countdown {
  readonly #listener: Listener;
  #timer: NodeJS.Timeout | undefined;
  shown: View["countdown"];

  constructor(listener: Listener) {
    this.#listener = listener;
  }

  /** With no `seconds` there is no countdown. */
  restart(seconds: number | undefined, paused: boolean): void {
    this.stop();
    this.shown = seconds === undefined ? undefined : { seconds: Math.ceil(seconds), paused };
    if (seconds !== undefined && !paused) this.#waitForTick(seconds);
  }

  stop(): void {
    clearTimeout(this.#timer);
  }

  // Counts ticks rather than time, so that a machine that wakes from sleep does not find the time gone.
  #waitForTick(left: number): void {
    const next = Math.ceil(left) - 1;
    const tick = (): void => {
      if (next <= 0) {
        this.#listener.expire();
        return;
      }
      this.shown = { seconds: next, paused: false };
      this.#waitForTick(next);
      this.#listener.tick();
    };
    this.#timer = setTimeout(tick, (left - next || 1) * 1000);
  }
}
