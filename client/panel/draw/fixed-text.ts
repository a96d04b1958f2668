// Code, aligned text and sketches, in which every space counts.
import type { PanelTheme } from "../theme.ts";
import { type Style, shortened } from "./columns.ts";
import { anywhere, beforeSpace, linesOf, MIN_WIDTH, painted, type StyledPiece } from "./styled-text.ts";

const CONTINUED = "↪";

/** A line that is too wide goes on in the next, behind a mark if there is room for one. */
export function* continuedLines(lines: StyledPiece[][], width: number, theme: PanelTheme): Generator<string> {
  const mark = width > MIN_WIDTH ? CONTINUED : "";
  for (const line of lines) {
    let start = "";
    for (const part of linesOf(line, beforeSpace, width, width - mark.length)) {
      yield start + painted(part);
      start ||= mark && theme.fg("dim", mark);
    }
  }
}

/** A sketch that is too wide is cut into upright strips, because folding each line would scramble it. */
export function* sketchLines(lines: string[], width: number, theme: PanelTheme, style: Style): Generator<string> {
  const cutters = lines.map((line) => linesOf([{ text: line.trimEnd(), style }], anywhere, width));
  const nextStrip = (): string[] => cutters.map((cutter) => painted(cutter.next().value ?? []));
  yield* nextStrip();
  for (let strip = nextStrip(); strip.some(Boolean); strip = nextStrip()) {
    yield theme.fg("dim", shortened("→ continued", width));
    yield* strip.slice(strip.findIndex(Boolean), strip.findLastIndex(Boolean) + 1);
  }
}
