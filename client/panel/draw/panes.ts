import { Pane } from "./pane.ts";

/**
 * In the order of scrolling. The question comes last, so that it stays while the rest is read. The agent's last
 * message is read backwards from the question, so it starts at its end, and is where scrolling back leads last.
 */
const NAMES = ["background", "rest", "detail", "context", "intro", "question"] as const;
export type PaneName = (typeof NAMES)[number];

const WIDENING = ["context", "intro", "background"] as const;
export type Widened = (typeof WIDENING)[number];

/** The parts of the panel that scroll, which they do as one text: each moves once those before it have been read. */
export class Panes {
  readonly named = Object.fromEntries(NAMES.map((name) => [name, new Pane(name === "background")])) as Record<
    PaneName,
    Pane
  >;
  readonly #all = Object.values(this.named);
  /** A text that was scrolled to in a line or two. It takes lines from the rest until the person moves on. */
  #widened: Widened | undefined;
  #place = "";

  get overflow(): boolean {
    return this.#all.some((pane) => pane.overflows);
  }

  widenedAt(place: string): Widened | undefined {
    if (place !== this.#place) this.#widened = undefined;
    this.#place = place;
    return this.#widened;
  }

  scroll(direction: number): void {
    for (const name of direction > 0 ? NAMES : NAMES.toReversed()) {
      const pane = this.named[name];
      if (pane.scrollPage(direction)) {
        if (pane.isCramped) this.#widened = WIDENING.find((text) => text === name) ?? this.#widened;
        return;
      }
      if (name === this.#widened && direction === (name === "background" ? 1 : -1)) {
        this.#widened = undefined;
        return;
      }
    }
  }

  drawAhead(): void {
    for (const pane of this.#all) pane.drawAhead();
  }
}
