import type { ExtensionContext, Theme } from "@mariozechner/pi-coding-agent";
import { isKeyRelease, isKeyRepeat, type KeyId, matchesKey, type TUI } from "@mariozechner/pi-tui";
import { editorHasFocus, stacksDialogs } from "../pi-lines.ts";

const WIDGET = "ask-user";
const QUIET_MS = 1000;
/** pi tells no extension when its editor is emptied or gets the focus back, so we look. */
export const LOOK_MS = 50;

/** Taking the keys now would take them from something else. */
export const isUserBusy = (ctx: ExtensionContext, tui: TUI): boolean =>
  ctx.ui.getEditorText() !== "" || !editorHasFocus(tui);

interface Wait {
  ctx: ExtensionContext;
  tui: TUI;
  key: string;
  /** A question that the user put away comes back only on the key. */
  opensItself: boolean;
  row(theme: Theme, width: number): string;
  open(): void;
}

/** Shows one row above pi's editor until the question may open. Returns the function that takes the row away. */
export function waitOnDoorstep({ ctx, tui, key, opensItself, row, open }: Wait): () => void {
  let busyAt = performance.now();
  const enter = (): void => {
    leave();
    // pi moves the focus a moment later. Keys that came with this one must not reach its editor meanwhile.
    queueMicrotask(ctx.ui.onTerminalInput(() => ({ consume: true })));
    open();
  };
  ctx.ui.setWidget(WIDGET, (_, theme) => ({ render: (width) => [row(theme, width)], invalidate() {} }));
  const stopListening = ctx.ui.onTerminalInput((data) => {
    if (isKeyRelease(data)) return undefined;
    busyAt = performance.now();
    if (!matchesKey(data, key as KeyId)) return undefined;
    const losesDialog = !stacksDialogs(ctx) && !editorHasFocus(tui);
    if (!isKeyRepeat(data) && !losesDialog) enter();
    return { consume: true };
  });
  const look = (): void => {
    if (isUserBusy(ctx, tui)) busyAt = performance.now();
    else if (performance.now() - busyAt >= QUIET_MS) enter();
  };
  const looking = opensItself ? setInterval(look, LOOK_MS) : undefined;
  function leave(): void {
    clearInterval(looking);
    stopListening();
    ctx.ui.setWidget(WIDGET, undefined);
  }
  return leave;
}
