import type { ServerLink } from "./server-link.ts";

const INPUT_EVENTS = ["pointerdown", "keydown", "input", "wheel", "touchmove"];
const TOUCH_MS = 500;
/** After this long with no input, the person has left, whatever box has the focus. */
const AWAY_MS = 3 * 60_000;

/** Tells the sidecars that a person is at the page, for their countdowns and pushes. */
export class Activity {
  readonly #link: ServerLink;
  #touchedAt = Number.NEGATIVE_INFINITY;
  #holds = false;
  #leaving: number | undefined;

  constructor(link: ServerLink) {
    this.#link = link;
    for (const event of INPUT_EVENTS) addEventListener(event, () => this.#touch(), { capture: true, passive: true });
  }

  /** Pauses every countdown, or lets them run again. */
  hold(holds: boolean): void {
    if (holds === this.#holds) return;
    this.#holds = holds;
    this.#tell();
  }

  #touch(): void {
    if (performance.now() - this.#touchedAt < TOUCH_MS) return;
    this.#touchedAt = performance.now();
    clearTimeout(this.#leaving);
    this.#leaving = setTimeout(() => {
      this.#leaving = undefined;
      if (this.#holds) this.#tell();
    }, AWAY_MS);
    this.#tell();
  }

  #tell(): void {
    this.#link.socket?.notify("waiting/touch", { holds: this.#holds && this.#leaving !== undefined });
  }
}
