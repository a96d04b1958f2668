import type { Themes } from "../theme.ts";

/** A host's highlighter compiles a language's grammar on first use, which takes longer than all else in a frame. */
const compiled = new Set<string | undefined>();

/** Keeps the first use of a language out of the frame that a person waits for. That code is drawn in one colour. */
export class LateColours {
  readonly themes: Themes;
  readonly #owed = new Set<string | undefined>();

  constructor({ theme, markdownTheme }: Themes) {
    const { highlightCode: byHost } = markdownTheme;
    const highlightCode: typeof byHost =
      byHost &&
      ((code, language) => {
        if (compiled.has(language)) return byHost(code, language);
        this.#owed.add(language);
        // `highlighted` takes this for a highlighter that failed.
        return [];
      });
    this.themes = { theme, markdownTheme: { ...markdownTheme, highlightCode } };
  }

  /** Call it after the paint. True if code was left in one colour, which the next drawing will highlight. */
  catchUp(): boolean {
    const wasOwed = this.#owed.size > 0;
    for (const language of this.#owed) compiled.add(language);
    this.#owed.clear();
    return wasOwed;
  }
}
