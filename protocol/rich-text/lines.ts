/** How much is read at once. A longer block comes in parts, so that its first screen does not wait for the rest. */
export interface PartSize {
  lines: number;
  characters: number;
}

/** A text's lines, found as they are asked for. */
export class Lines {
  readonly #text: string;
  readonly #ahead: string[] = [];
  #offset = 0;

  constructor(text: string) {
    this.#text = text;
  }

  peek(skipped = 0): string | undefined {
    while (this.#ahead.length <= skipped && this.#offset <= this.#text.length) {
      const found = this.#text.indexOf("\n", this.#offset);
      const end = found < 0 ? this.#text.length : found;
      this.#ahead.push(this.#text.slice(this.#offset, end));
      this.#offset = end + 1;
    }
    return this.#ahead[skipped];
  }

  take(): string | undefined {
    this.peek();
    return this.#ahead.shift();
  }

  /** The next lines while they `belong`, in parts. A line that is past the size by itself is a part of its own. */
  *parts(size: PartSize, belongs: (line: string) => boolean): Generator<string[]> {
    let part: string[] = [];
    let characters = 0;
    for (let line = this.peek(); line !== undefined && belongs(line); line = this.peek()) {
      characters += line.length;
      if (part.length === size.lines || (part.length > 0 && characters > size.characters)) {
        yield part;
        [part, characters] = [[], line.length];
      }
      part.push(line);
      this.take();
    }
    if (part.length > 0) yield part;
  }
}
