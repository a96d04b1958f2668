import type { Hint } from "../input/key-hints.ts";
import type { PanelTheme } from "../theme.ts";

const SEPARATOR = " · ";

function flowed(hints: Hint[], width: number): Hint[][] {
  const lines: Hint[][] = [];
  let used = Infinity;
  for (const hint of hints) {
    const length = hint.keys.length + 1 + hint.word.length;
    used += SEPARATOR.length + length;
    if (used > width) {
      lines.push([]);
      used = length;
    }
    lines.at(-1)?.push(hint);
  }
  return lines;
}

export const hintsHeight = (hints: Hint[], width: number): number => flowed(hints, width).length;

/** As many hints as fit, chosen by rank and shown in their own order. */
export function hintLines(hints: Hint[], width: number, height: number, theme: PanelTheme): string[] {
  let kept: Hint[] = [];
  for (const next of hints.toSorted((a, b) => a.rank - b.rank)) {
    const more = hints.filter((hint) => hint === next || kept.includes(hint));
    if (hintsHeight(more, width) <= height) kept = more;
  }
  const drawn = ({ keys, word }: Hint): string => `${theme.fg("muted", keys)} ${theme.fg("dim", word)}`;
  return flowed(kept, width).map((line) => line.map(drawn).join(theme.fg("dim", SEPARATOR)));
}
