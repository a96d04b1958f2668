import type { ExtensionContext, Theme } from "@mariozechner/pi-coding-agent";
import { getKeybindings } from "@mariozechner/pi-tui";
import type { DialogKeysOptions } from "../../client/panel/dialog-keys.ts";
import { isCollapseKey, keystrokesOf } from "../../client/panel/index.ts";
import { KEY_TIMES } from "../../protocol/key-times.ts";
import { focusIn, isSuspended } from "../compat/pi-tui.ts";
import { stacksDialogs } from "../compat/pi-versions.ts";

const WIDGET = "ask-user";
/** pi tells no extension when it becomes idle, or when its editor is emptied or gets the focus back, so we look. */
export const LOOK_MS = 50;

/** Taking the keys now might take them from something else. */
const isInUse = ({ ctx, tui }: PiTerminal): boolean =>
  ctx.ui.getEditorText() !== "" || focusIn(tui) !== "editor" || isSuspended(tui);

/** pi runs no code while it is away, so a question that came meanwhile seems to arrive just as the user is back. */
const mayJustBeBack = ({ keyboard: { lastKey } }: PiTerminal): boolean =>
  getKeybindings().matches(lastKey, "app.suspend") || getKeybindings().matches(lastKey, "app.editor.external");

export const isUserBusy = (terminal: PiTerminal): boolean =>
  !terminal.keyboard.isOpening && (isInUse(terminal) || !terminal.keyboard.isQuiet || mayJustBeBack(terminal));

/** `tui` is undefined if pi does not hand it out. The focus is then unknown. */
export interface PiTerminal extends DialogKeysOptions {
  ctx: ExtensionContext;
  collapseKey: string;
}

interface BannerOptions extends PiTerminal {
  /** A question that the user put away comes back only on the key. */
  opensItself: boolean;
  widget?: string;
  row(theme: Theme, width: number): string;
  open(): void;
}

/** Shows one row above pi's editor until the question may open. Returns the function that takes the row away. */
export function showBanner(options: BannerOptions): () => void {
  const { ctx, tui, keyboard, collapseKey, opensItself, widget = WIDGET, row, open } = options;
  let busyAt = performance.now();
  const enter = (): void => {
    leave();
    // pi moves the focus a moment later. Keys that came with this one must not reach its editor meanwhile.
    queueMicrotask(ctx.ui.onTerminalInput(() => ({ consume: true })));
    open();
  };
  ctx.ui.setWidget(widget, (_, theme) => ({ render: (width) => [row(theme, width)], invalidate() {} }));
  const stopListening = ctx.ui.onTerminalInput((data) => {
    const [stroke] = keystrokesOf(data);
    if (stroke?.kind !== "key" || !isCollapseKey(stroke.data, collapseKey)) return undefined;
    const losesDialog = !stacksDialogs(ctx) && focusIn(tui) === "other";
    if (!stroke.isRepeat && !losesDialog) {
      void keyboard.opening();
      enter();
    }
    return { consume: true };
  });
  const look = (): void => {
    if (isInUse(options)) busyAt = performance.now();
    else if (performance.now() - busyAt >= KEY_TIMES.quiet && keyboard.isQuiet) enter();
  };
  const looking = opensItself ? setInterval(look, LOOK_MS) : undefined;
  function leave(): void {
    clearInterval(looking);
    stopListening();
    ctx.ui.setWidget(widget, undefined);
  }
  return leave;
}
