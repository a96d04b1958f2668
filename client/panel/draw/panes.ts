import { Pane } from "./pane.ts";

/** In the order of scrolling. The question comes last, so that it stays while the rest is read. */
const NAMES = ["rest", "detail", "context", "intro", "question"] as const;
export type PaneName = (typeof NAMES)[number];

/** The parts of the panel that scroll, which they do as one text: each moves once those before it have been read. */
export class Panes {
  readonly named = Object.fromEntries(NAMES.map((name) => [name, new Pane()])) as Record<PaneName, Pane>;
  readonly #all = Object.values(this.named);

  get overflow(): boolean {
    return this.#all.some((pane) => pane.overflows);
  }

  scroll(direction: number): void {
    (direction > 0 ? this.#all : this.#all.toReversed()).some((pane) => pane.scrollPage(direction));
  }

  drawAhead(): void {
    for (const pane of this.#all) pane.drawAhead();
  }
}
