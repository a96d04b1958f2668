/** Lines that are drawn when first scrolled to, and only once. */
export class LazyLines {
  readonly #drawn: string[] = [];
  readonly #rest: Iterator<string>;

  constructor(lines: Iterable<string>) {
    this.#rest = lines[Symbol.iterator]();
  }

  /** How many lines there are, counting no further than `limit`. */
  count(limit: number): number {
    while (this.#drawn.length < limit) {
      const next = this.#rest.next();
      if (next.done) break;
      this.#drawn.push(next.value);
    }
    return Math.min(limit, this.#drawn.length);
  }

  slice(from: number, to: number): string[] {
    return this.#drawn.slice(from, this.count(to));
  }
}
