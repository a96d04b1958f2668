// The components behind pi's `select` and `input`.
import { type Component, type Input, type TUI, wrapTextWithAnsi } from "@mariozechner/pi-tui";
import { patchMethod } from "./patch-method.ts";
import { focusedIn, focusIn, isSuspended } from "./pi-tui.ts";

type DialogComponent = Component & {
  input?: Input;
  selectedIndex?: unknown;
  options?: unknown;
  titleText?: Component;
  listContainer?: Component;
};

/** A list that is to be drawn in at most `rows` rows. */
export interface TallList {
  options: string[];
  cursor: number;
  width: number;
  rows: number;
}

/** The footer with its statuses, and one row of the transcript. */
const ROWS_OUTSIDE = 4;
/** What pi draws around a dialog's text and options. */
const FRAME = { rows: 7 + ROWS_OUTSIDE, columns: 2 };

export const fitsInDialog = (tui: TUI | undefined, text: string): boolean =>
  !tui ||
  wrapTextWithAnsi(text, Math.max(2, tui.terminal.columns - FRAME.columns)).length + FRAME.rows <= tui.terminal.rows;

function patchRender(part: Component | undefined, draw: (render: () => string[], width: number) => string[]): boolean {
  return Boolean(part && patchMethod(part, "render", (render, width) => draw(() => render(width) as string[], width)));
}

/** Runs `show`. pi returns only a promise, so the dialog is whatever has just got the keys. */
export function openDialog<Reply>(tui: TUI | undefined, show: () => Reply) {
  const before = focusedIn(tui);
  const replied = show();
  const component: DialogComponent | undefined = focusedIn(tui) === before ? undefined : focusedIn(tui);
  const { input, listContainer, titleText, options } = component ?? {};
  const dialog = {
    isFound: component !== undefined,
    get focus() {
      return focusIn(tui, component);
    },
    get isSuspended() {
      return isSuspended(tui);
    },
    get text() {
      const text: unknown = typeof input?.getValue === "function" && input.getValue();
      return typeof text === "string" ? text : undefined;
    },
    get cursor() {
      return typeof component?.selectedIndex === "number" ? component.selectedIndex : undefined;
    },
    handleInput: (data: string) => component?.handleInput?.(data),
    // pi's list has no key that jumps. Unlike the arrows, these two can't be rebound.
    moveCursor(row: number): void {
      const distance = row - (dialog.cursor ?? row);
      for (let step = 0; step < Math.abs(distance); step++) dialog.handleInput(distance > 0 ? "j" : "k");
    },
    /** `draw` gets the dialog's lines, and returns those to show in at most `rows` rows. False if it is never called. */
    drawOver: (draw: (lines: string[], width: number, rows: number) => string[]): boolean =>
      tui !== undefined &&
      patchRender(component, (render, width) => draw(render(), width, tui.terminal.rows - ROWS_OUTSIDE)),
    /** `draw` takes over whenever the list is too tall for the terminal. */
    shortenList(draw: (list: TallList) => string[]): void {
      if (!tui || !Array.isArray(options) || typeof titleText?.render !== "function") return;
      patchRender(listContainer, (render, width) => {
        const [lines, cursor] = [render(), dialog.cursor];
        const rows = tui.terminal.rows - FRAME.rows - titleText.render(width).length;
        return lines.length <= rows || cursor === undefined ? lines : draw({ options, cursor, width, rows });
      });
    },
    /** The box holds dots while it is drawn, as many as keep its cursor in place. False if its text stays visible. */
    mask(): boolean {
      if (typeof input?.getValue !== "function" || typeof input.setValue !== "function") return false;
      return patchRender(input, (render) => {
        const text = input.getValue();
        input.setValue("•".repeat(text.length));
        try {
          return render();
        } finally {
          input.setValue(text);
        }
      });
    },
  };
  return { dialog, replied };
}
