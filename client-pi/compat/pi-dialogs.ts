// The components behind pi's `select` and `input`.
import { type Component, type TUI, wrapTextWithAnsi } from "@mariozechner/pi-tui";
import type { HostDialog } from "../../client/panel/dialog-keys.ts";
import { focusedIn, focusIn, isSuspended } from "./pi-tui.ts";

type DialogComponent = Component & { input?: { getValue?: unknown }; selectedIndex?: unknown };

/** What pi draws around a dialog's text and options, its footer included. */
const FRAME = { rows: 12, columns: 4 };

export const fitsInDialog = (tui: TUI | undefined, text: string): boolean =>
  !tui ||
  wrapTextWithAnsi(text, Math.max(2, tui.terminal.columns - FRAME.columns)).length + FRAME.rows <= tui.terminal.rows;

/** Runs `show`. pi returns only a promise, so the dialog is whatever has just got the keys. */
export function openDialog<Reply>(tui: TUI | undefined, show: () => Reply): { dialog: HostDialog; replied: Reply } {
  const before = focusedIn(tui);
  const replied = show();
  const component: DialogComponent | undefined = focusedIn(tui) === before ? undefined : focusedIn(tui);
  const cursor = (): number => (typeof component?.selectedIndex === "number" ? component.selectedIndex : Number.NaN);
  const dialog: HostDialog = {
    isFound: component !== undefined,
    get focus() {
      return focusIn(tui, component);
    },
    get isSuspended() {
      return isSuspended(tui);
    },
    get text() {
      const text: unknown = typeof component?.input?.getValue === "function" && component.input.getValue();
      return typeof text === "string" ? text : undefined;
    },
    handleInput: (data) => component?.handleInput?.(data),
    rowAfterKey: (data, rows) =>
      data === "j" ? Math.min(cursor() + 1, rows - 1) : data === "k" ? Math.max(cursor() - 1, 0) : undefined,
    // pi's list has no key that jumps. Unlike the arrows, these two can't be rebound.
    moveCursor(row) {
      const distance = row - cursor();
      for (let step = 0; step < Math.abs(distance); step++) dialog.handleInput(distance > 0 ? "j" : "k");
      return cursor() === row;
    },
  };
  return { dialog, replied };
}
