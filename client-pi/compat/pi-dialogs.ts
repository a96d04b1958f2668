// The components behind pi's `select` and `input`.
import { type Component, type Terminal, wrapTextWithAnsi } from "@mariozechner/pi-tui";

interface PrivateFields {
  input?: { getValue?: unknown };
  selectedIndex?: unknown;
}

/** What pi draws around a dialog's text and options, its footer included. */
const FRAME = { rows: 12, columns: 4 };
/** Unlike the arrows, these can't be rebound. */
const ROWS_BY_KEY = { j: 1, k: -1 };

export const fitsInDialog = ({ rows, columns }: Terminal, text: string): boolean =>
  wrapTextWithAnsi(text, Math.max(2, columns - FRAME.columns)).length + FRAME.rows <= rows;

/** What pi's text box holds, if it can be read. Its promise gives nothing unless the user confirms. */
export function textInBox(box: Component | undefined): string | undefined {
  const { input } = (box ?? {}) as PrivateFields;
  const text: unknown = typeof input?.getValue === "function" ? input.getValue() : undefined;
  return typeof text === "string" ? text : undefined;
}

function cursorIn(list: Component): number {
  const { selectedIndex } = list as PrivateFields;
  return typeof selectedIndex === "number" ? selectedIndex : Number.NaN;
}

/** pi's list has no key that jumps, so this steps. False unless the cursor is seen to arrive. */
export function moveCursor(list: Component, row: number): boolean {
  const distance = row - cursorIn(list);
  for (let step = 0; step < Math.abs(distance); step++) list.handleInput?.(distance > 0 ? "j" : "k");
  return cursorIn(list) === row;
}

/** The row that pi's list would move to for this key, if it is one of its letters. It stops at its ends. */
export function rowAfterKey(list: Component, key: string, rows: number): number | undefined {
  if (key !== "j" && key !== "k") return undefined;
  return Math.max(0, Math.min(rows - 1, cursorIn(list) + ROWS_BY_KEY[key]));
}
