import type { View } from "../../protocol/schemas/view.ts";

/** What a screen is doing, as far as countdowns care. */
export interface ScreenUse {
  /** The id of the questionnaire that it shows. */
  showing: string | undefined;
  listsWaiting: boolean;
  /** The screen's open questionnaire is hidden or being typed in, which pauses countdowns. */
  holds: boolean;
}

/** The person at this screen knows that the questionnaire waits. */
export const concerns = ({ showing, listsWaiting }: ScreenUse, id: string): boolean => listsWaiting || showing === id;

export const isPaused = (uses: ScreenUse[], id: string): boolean => uses.some((use) => use.holds && concerns(use, id));

interface Listener {
  tick(): void;
  expire(): void;
}

/** The time-out of one questionnaire. It holds a timer only while it runs. */
export class Countdown {
  readonly #listener: Listener;
  #timer: NodeJS.Timeout | undefined;
  #left: number | undefined;
  #traits: { isDeadline?: true } = {};
  /** The same object for as long as it reads the same. */
  shown: View["countdown"];

  constructor(listener: Listener) {
    this.#listener = listener;
  }

  /** With no `seconds` there is no countdown. Returns whether `shown` has changed. */
  follow(seconds: number | undefined, paused: boolean, restarts: boolean): boolean {
    const before = this.shown;
    if (restarts || paused || seconds === undefined) this.stop();
    this.#left = restarts || seconds === undefined ? seconds : (this.#left ?? seconds);
    const left = this.#left === undefined ? undefined : Math.ceil(this.#left);
    if (left === undefined) this.shown = undefined;
    else if (left !== before?.seconds || paused !== before.paused)
      this.shown = { seconds: left, paused, ...this.#traits };
    if (this.#left !== undefined && !paused && !this.#timer) this.#waitForTick(this.#left);
    return this.shown !== before;
  }

  /** An asker's deadline holds whatever the screens do. One that has passed expires at once. */
  followDeadline(deadline: number): boolean {
    this.#traits = { isDeadline: true };
    return this.follow(Math.max(deadline - Date.now(), 1) / 1000, false, false);
  }

  stop(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }

  // Counts ticks rather than time, so that a machine that wakes from sleep does not find the time gone.
  #waitForTick(left: number): void {
    const next = Math.ceil(left) - 1;
    const tick = (): void => {
      if (next <= 0) {
        this.#listener.expire();
        return;
      }
      this.#left = next;
      this.shown = { seconds: next, paused: false, ...this.#traits };
      this.#waitForTick(next);
      this.#listener.tick();
    };
    this.#timer = setTimeout(tick, (left - next || 1) * 1000);
  }
}
