import type { ExtensionAPI, ExtensionContext } from "@mariozechner/pi-coding-agent";
import { markTitle, pauseSpinner, titleOf } from "../compat/pi-terminal.ts";
import { tuiOf } from "../compat/pi-tui.ts";
import { showsProgress } from "../compat/pi-versions.ts";

/** Shows that pi waits for the user. Returns the function that undoes it all. */
export function holdAttention(pi: ExtensionAPI, ctx: ExtensionContext, label: string, bell: boolean): () => void {
  const terminal = tuiOf(ctx)?.terminal;
  pi.events.emit("herdr:blocked", { active: true, label });
  const unblock = (): void => pi.events.emit("herdr:blocked", { active: false });
  if (!terminal) return unblock;
  const unmarkTitle = markTitle(terminal, titleOf(pi, ctx));
  const resumeSpinner = pauseSpinner(terminal, showsProgress(pi, ctx));
  if (bell) terminal.write("\x07");
  ctx.ui.setWorkingVisible(false);
  return () => {
    unblock();
    ctx.ui.setWorkingVisible(true);
    unmarkTitle();
    resumeSpinner(!ctx.isIdle() && !ctx.signal?.aborted);
  };
}
