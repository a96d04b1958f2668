import type { Theme } from "@mariozechner/pi-coding-agent";
import { truncateToWidth, wrapTextWithAnsi } from "@mariozechner/pi-tui";
import { cleanText, clipStart } from "../../protocol/clean-text.ts";

/** The cursor's row, one of its neighbours, and the count. */
const FEWEST_ROWS = 3;
const MARGIN = 4;

interface List {
  options: string[];
  cursor: number;
  width: number;
  rows: number;
}

/** The end of what has been typed at the list, or else `hint`. */
export function drawTyped(typed: string, hint: string, width: number, theme: Theme): string {
  const text = clipStart(typed.split("\n").map(cleanText).join(" "), Math.max(1, width - MARGIN));
  return truncateToWidth(
    typed ? ` ${theme.fg("accent", "›")} ${text}` : hint && ` ${theme.fg("dim", hint)}`,
    width,
    "",
  );
}

/** pi's list in fewer rows: one for each option, and those left over for the cursor's. If need be, it scrolls. */
export function drawShortList({ options, cursor, width, rows }: List, theme: Theme): string[] {
  const room = Math.max(rows, FEWEST_ROWS);
  const columns = Math.max(width - MARGIN, 2);
  const scrolls = options.length > room;
  const count = scrolls ? room - 1 : options.length;
  const first = Math.max(0, Math.min(cursor - Math.floor(count / 2), options.length - count));
  const lines = options.slice(first, first + count).flatMap((option, index) => {
    if (first + index !== cursor) return `   ${theme.fg("text", truncateToWidth(option, columns, "…"))}`;
    const wrapped = wrapTextWithAnsi(option, columns);
    const last = scrolls ? 0 : room - count;
    if (wrapped.length > last + 1) wrapped.push(truncateToWidth(wrapped.splice(last).join(" "), columns, "…"));
    return wrapped.map((line, row) => theme.fg("accent", `${row === 0 ? " → " : "   "}${line}`));
  });
  if (scrolls) lines.push(theme.fg("muted", `   (${cursor + 1}/${options.length})`));
  return lines.map((line) => truncateToWidth(line, width, ""));
}
