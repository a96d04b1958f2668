// The place for the answer of a question that has no options.
import type { PanelTheme } from "../theme.ts";
import { fitted, padded } from "./columns.ts";

export const BORDER_LINES = 2;
/** The columns around the text: the cursor, and a border with a margin on each side. */
export const BOX_COLUMNS = 6;

interface Box {
  width: number;
  focused: boolean;
  /** Whether the top and bottom borders are drawn. A very short panel has no lines for them. */
  hasBorders: boolean;
}

export function boxLines(lines: string[], { width, focused, hasBorders }: Box, theme: PanelTheme): string[] {
  const border = (text: string): string => theme.fg(focused ? "accent" : "borderMuted", text);
  const room = width - BOX_COLUMNS;
  const inside = lines.map((line, at) => {
    const cursor = focused && at === 0 ? theme.fg("accent", "▸") : " ";
    return `${cursor} ${border("│")} ${padded(fitted(line, room), room)} ${border("│")}`;
  });
  const edge = "─".repeat(room + 2);
  return hasBorders ? [`  ${border(`╭${edge}╮`)}`, ...inside, `  ${border(`╰${edge}╯`)}`] : inside;
}
