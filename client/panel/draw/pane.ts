import type { PanelTheme } from "../theme.ts";
import { fitted, padded } from "./columns.ts";
import { LazyLines } from "./lazy-lines.ts";

/** From this height, what is out of view gets a line of its own rather than arrows in the margin. */
export const FOOTER_FROM = 5;

/** Puts arrows in the two columns to the right of `width`. */
export function withArrows(
  lines: string[],
  width: number,
  above: boolean,
  below: boolean,
  theme: PanelTheme,
): string[] {
  return lines.map((line, at) => {
    const [up, down] = [above && at === 0, below && at === lines.length - 1];
    if (!up && !down) return line;
    return `${padded(fitted(line, width), width)} ${theme.fg("accent", up && down ? "↕" : up ? "↑" : "↓")}`;
  });
}

/** A window on text that may be longer than its place. */
export class Pane {
  #lines = new LazyLines([]);
  #subject = "";
  #top = 0;
  #height = 0;

  /** The position is kept for as long as the subject stays the same. */
  show(subject: string, lines: LazyLines, height: number): void {
    if (subject !== this.#subject) this.#top = 0;
    this.#subject = subject;
    this.#lines = lines;
    this.#height = height;
    this.scrollBy(0);
  }

  get overflows(): boolean {
    return this.#height > 0 && this.#lines.count(this.#height + 1) > this.#height;
  }

  get #textHeight(): number {
    return this.#height >= FOOTER_FROM && this.overflows ? this.#height - 1 : this.#height;
  }

  /** False when it is already at that end. */
  scrollBy(lines: number): boolean {
    if (this.#height === 0) return false;
    const [before, height] = [this.#top, this.#textHeight];
    this.#top = Math.max(0, this.#lines.count(before + lines + height) - height);
    return this.#top !== before;
  }

  drawAhead(): void {
    this.#lines.count(this.#top + 2 * this.#height);
  }

  scrollHalf(direction: number): boolean {
    return this.scrollBy(direction * Math.ceil(this.#textHeight / 2));
  }

  draw(width: number, theme: PanelTheme): string[] {
    const end = this.#top + this.#textHeight;
    const lines = this.#lines.slice(this.#top, end);
    if (!this.overflows) return lines;
    const [above, below] = [this.#top > 0, this.#lines.count(end + 1) > end];
    if (this.#height < FOOTER_FROM) return withArrows(lines, width, above, below, theme);
    return [...lines, theme.fg("dim", [below && "↓ more below", above && "↑ more above"].filter(Boolean).join(" · "))];
  }
}
