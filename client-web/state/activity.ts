import type { ServerLink } from "../link/server-link.ts";

const INPUT_EVENTS = ["pointerdown", "keydown", "input", "wheel", "touchmove"];
const TOUCH_MS = 500;

/** Tells the sidecars that a person is at the page, for their countdowns and pushes. */
export class Activity {
  readonly #link: ServerLink;
  #touchedAt = Number.NEGATIVE_INFINITY;
  #holds = false;

  constructor(link: ServerLink) {
    this.#link = link;
    for (const event of INPUT_EVENTS) addEventListener(event, () => this.#touch(), { capture: true, passive: true });
  }

  /** No countdown runs meanwhile. */
  hold(holds: boolean): void {
    if (holds === this.#holds) return;
    this.#holds = holds;
    this.#tell();
  }

  #touch(): void {
    if (performance.now() - this.#touchedAt < TOUCH_MS) return;
    this.#touchedAt = performance.now();
    this.#tell();
  }

  #tell(): void {
    this.#link.socket?.notify("waiting/touch", { holds: this.#holds });
  }
}
