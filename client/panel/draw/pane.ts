import type { PanelTheme } from "../theme.ts";
import { fitted, padded } from "./columns.ts";
import { LazyLines } from "./lazy-lines.ts";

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

const CRAMPED_BELOW = 4;

export const NO_LINES = new LazyLines([]);

/** A window on text that may be longer than its place. */
export class Pane {
  #lines = NO_LINES;
  #subject = "";
  #top = 0;
  #height = 0;
  /** The end of the furthest part that has been drawn. */
  #drawnTo = 0;

  readonly #startsAtEnd: boolean;

  constructor(startsAtEnd = false) {
    this.#startsAtEnd = startsAtEnd;
  }

  /** The position is kept for as long as the subject stays the same. */
  show(subject: string, lines: LazyLines, height: number): void {
    const keepsEnd = this.#startsAtEnd && this.#lines.count(this.#top + this.#height + 1) <= this.#top + this.#height;
    if (subject !== this.#subject || keepsEnd) this.#top = this.#startsAtEnd ? Infinity : 0;
    if (lines !== this.#lines) this.#drawnTo = 0;
    this.#subject = subject;
    this.#lines = lines;
    this.#height = height;
    this.scrollBy(0);
  }

  get overflows(): boolean {
    return this.#height > 0 && this.#lines.count(this.#height + 1) > this.#height;
  }

  get isEndUnread(): boolean {
    return this.#lines.count(this.#drawnTo + 1) > this.#drawnTo;
  }

  get isCramped(): boolean {
    return this.#height < CRAMPED_BELOW && this.overflows;
  }

  /** False when it is already at that end. */
  scrollBy(lines: number): boolean {
    if (this.#height === 0) return false;
    const before = this.#top;
    this.#top = Math.max(0, this.#lines.count(before + lines + this.#height) - this.#height);
    return this.#top !== before;
  }

  /** Most of a page, so that a little of the last one is left to read on from. */
  scrollPage(direction: number): boolean {
    return this.scrollBy(direction * Math.ceil(this.#height * 0.75));
  }

  drawAhead(): void {
    this.#lines.count(this.#top + 2 * this.#height);
  }

  draw(width: number, theme: PanelTheme): string[] {
    const end = this.#top + this.#height;
    const lines = this.#lines.slice(this.#top, end);
    this.#drawnTo = Math.max(this.#drawnTo, end);
    return this.overflows ? withArrows(lines, width, this.#top > 0, this.#lines.count(end + 1) > end, theme) : lines;
  }
}
