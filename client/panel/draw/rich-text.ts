import { Markdown, visibleWidth, wrapTextWithAnsi } from "@mariozechner/pi-tui";
import type { Themes } from "../theme.ts";
import { type Block, blocksOf } from "./blocks.ts";
import { folded, pieces, type Style, unstyled, withoutTabs, wrapped } from "./columns.ts";

/** Text as written. A line that is too wide goes on in the next. */
export function* verbatim(text: string, width: number, style: Style): Generator<string> {
  for (const line of text.split("\n")) {
    for (const piece of pieces(line)) yield* folded(withoutTabs(piece), width).map(style);
  }
}

/** A sketch that is too wide is cut into upright strips, because folding each line would scramble it. */
function sketchLines(lines: string[], width: number, { theme }: Themes): string[] {
  const cut = lines.map((line) => folded(withoutTabs(line).trimEnd(), width));
  const strips = Math.max(...cut.map((line) => line.length));
  return Array.from({ length: strips }, (_, strip) => {
    const part = cut.map((line) => line[strip] ?? "");
    if (strip === 0) return part;
    return [theme.fg("dim", "→ continued"), ...part.slice(part.findIndex(Boolean), part.findLastIndex(Boolean) + 1)];
  }).flat();
}

function blockLines(block: Block, width: number, themes: Themes, style: Style): Iterable<string> {
  const { markdownTheme } = themes;
  const text = block.lines.join("\n");
  switch (block.kind) {
    case "plain":
      return wrapped(text, width, style);
    case "sketch":
      return sketchLines(block.lines, width, themes);
    case "code": {
      if (!block.language || !markdownTheme.highlightCode) return verbatim(text, width, style);
      const code = block.lines.map(withoutTabs).join("\n");
      return wrapTextWithAnsi(markdownTheme.highlightCode(code, block.language).join("\n"), width);
    }
    case "markdown":
      return new Markdown(text, 0, 0, markdownTheme, { color: style })
        .render(width)
        .flatMap((line) => (visibleWidth(line) > width ? wrapTextWithAnsi(line, width) : line.trimEnd()));
  }
}

/** Markdown, code and sketches, drawn a block at a time. */
export function* richText(text: string, width: number, themes: Themes, style: Style = unstyled): Generator<string> {
  for (const block of blocksOf(text)) {
    let lines: Iterable<string>;
    try {
      lines = blockLines(block, width, themes, style);
    } catch {
      // The renderers are not ours, and the text is a model's.
      lines = wrapped(block.lines.join("\n"), width, style);
    }
    yield* lines;
  }
}
