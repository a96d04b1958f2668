// The first `Intl.Segmenter` and the pattern of all emoji take 40 ms to make, and most questions need neither.
// The build puts these in their place, in pi-tui too. They give the same results.

/** Latin, Greek, Cyrillic, punctuation, arrows, boxes and symbols, with no character that joins its neighbour. */
const STANDS_ALONE = /^[\t\n -\u02ff\u0370-\u0482\u2010-\u2027\u2030-\u205e\u2190-\u2bff]*$/;

export class LazySegmenter {
  readonly #locale: string | undefined;
  readonly #options: Intl.SegmenterOptions | undefined;
  #real: Intl.Segmenter | undefined;

  constructor(locale?: string, options?: Intl.SegmenterOptions) {
    this.#locale = locale;
    this.#options = options;
  }

  segment(input: string): Iterable<Intl.SegmentData> {
    const isByGrapheme = (this.#options?.granularity ?? "grapheme") === "grapheme";
    if (isByGrapheme && STANDS_ALONE.test(input)) return graphemesOf(input);
    this.#real ??= new globalThis.Intl.Segmenter(this.#locale, this.#options);
    return this.#real.segment(input);
  }
}

const graphemesOf = (input: string): Iterable<Intl.SegmentData> =>
  Array.from(input, (segment, index) => ({ segment, index, input }));

let anyEmoji: RegExp | undefined;

/** `/^\p{RGI_Emoji}$/v` */
export const lazyEmojiPattern = {
  test(text: string): boolean {
    if (text.length === 1) return /\p{Emoji_Presentation}/u.test(text);
    // biome-ignore lint/complexity/useRegexLiterals: V8 builds a literal's pattern when it parses the file.
    anyEmoji ??= new RegExp("^\\p{RGI_Emoji}$", "v");
    return anyEmoji.test(text);
  },
};
