// The components behind pi's `select` and `input`.
import { type Component, type Input, type TUI, wrapTextWithAnsi } from "@mariozechner/pi-tui";
import type { HostDialog } from "../../client/panel/dialog-keys.ts";
import { patchMethod } from "./patch-method.ts";
import { focusedIn, focusIn, isSuspended } from "./pi-tui.ts";

type DialogComponent = Component & {
  input?: Input;
  selectedIndex?: unknown;
  options?: unknown;
  titleText?: Component;
  listContainer?: Component;
};

/** Draws a list in at most `rows` rows. */
type DrawList = (list: { options: string[]; cursor: number; width: number; rows: number }) => string[];

/** Draws over a dialog's lines in at most `rows` rows, and is offered its keys first. */
interface Cover {
  draw(dialog: string[], width: number, rows: number): string[];
  take(data: string): boolean;
}

interface PiDialog extends HostDialog {
  /** `draw` takes over whenever the list is too tall for the terminal. */
  shortenList(draw: DrawList): void;
  /** `draw` gives the line under the list, from what has been typed at it. */
  drawTypedWith(draw: (typed: string, width: number) => string): void;
  coverWith(cover: Cover): void;
  /** False if its text stays visible. */
  mask(): boolean;
}

/** The footer with its statuses, and one row of the transcript. */
const ROWS_OUTSIDE = 4;
/** What pi draws around a dialog's text and options. */
const FRAME = { rows: 7 + ROWS_OUTSIDE, columns: 2 };

export const fitsInDialog = (tui: TUI | undefined, text: string): boolean =>
  !tui ||
  wrapTextWithAnsi(text, Math.max(2, tui.terminal.columns - FRAME.columns)).length + FRAME.rows <= tui.terminal.rows;

function shortenList(tui: TUI | undefined, component: DialogComponent | undefined, draw: DrawList): void {
  const { listContainer, titleText, options, selectedIndex } = component ?? {};
  const isKnown =
    Array.isArray(options) && typeof selectedIndex === "number" && typeof titleText?.render === "function";
  if (!tui || !listContainer || !isKnown) return;
  patchMethod(listContainer, "render", (render, width) => {
    const lines = render(width) as string[];
    const rows = tui.terminal.rows - FRAME.rows - titleText.render(width).length;
    return lines.length <= rows ? lines : draw({ options, cursor: Number(component?.selectedIndex), width, rows });
  });
}

/** The box holds dots while it is drawn, as many as keep its cursor in place. */
function mask(input: Input | undefined): boolean {
  if (typeof input?.getValue !== "function" || typeof input.setValue !== "function") return false;
  const patch = patchMethod(input, "render", (render, width) => {
    const text = input.getValue();
    input.setValue("•".repeat(text.length));
    try {
      return render(width);
    } finally {
      input.setValue(text);
    }
  });
  return patch !== undefined;
}

/** Runs `show`. pi returns only a promise, so the dialog is whatever has just got the keys. */
export function openDialog<Reply>(tui: TUI | undefined, show: () => Reply): { dialog: PiDialog; replied: Reply } {
  const before = focusedIn(tui);
  const replied = show();
  const component: DialogComponent | undefined = focusedIn(tui) === before ? undefined : focusedIn(tui);
  const cursor = (): number => (typeof component?.selectedIndex === "number" ? component.selectedIndex : Number.NaN);
  let cover: Cover | undefined;
  let [typed, showsTyped] = ["", false];
  const dialog: PiDialog = {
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
    get cursor() {
      return Number.isNaN(cursor()) ? undefined : cursor();
    },
    showTyped(text) {
      typed = text;
      return showsTyped;
    },
    drawTypedWith(draw) {
      const patch =
        component &&
        patchMethod(component, "render", (render, width) => {
          const lines = render(width) as string[];
          const line = draw(typed, width);
          // In the place of the blank line above the lower border.
          return line ? [...lines.slice(0, lines.at(-2) === "" ? -2 : -1), line, ...lines.slice(-1)] : lines;
        });
      showsTyped = patch !== undefined;
    },
    // pi's list has no key that jumps. Unlike the arrows, these two can't be rebound.
    moveCursor(row) {
      const distance = row - cursor();
      for (let step = 0; step < Math.abs(distance); step++) dialog.handleInput(distance > 0 ? "j" : "k");
    },
    shortenList: (draw) => shortenList(tui, component, draw),
    coverWith(given) {
      if (!tui || !component) return;
      const patch = patchMethod(component, "render", (render, width) =>
        given.draw(render(width) as string[], width, tui.terminal.rows - ROWS_OUTSIDE),
      );
      if (patch) cover = given;
    },
    scroll: (data) => cover?.take(data) ?? false,
    mask: () => mask(component?.input),
  };
  return { dialog, replied };
}
