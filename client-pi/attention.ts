import { basename } from "node:path";
import type { ExtensionAPI, ExtensionContext } from "@mariozechner/pi-coding-agent";
import { cleanLine } from "../protocol/clean-text.ts";
import { showsProgress, terminalOf } from "./pi-lines.ts";

/** pi can't be asked for its title, so this makes the same one. */
const titleOf = (pi: ExtensionAPI, ctx: ExtensionContext): string =>
  cleanLine(["π", pi.getSessionName(), basename(ctx.cwd)].filter(Boolean).join(" - "));

/** Shows that pi waits for the user. Returns the function that undoes it all. */
export function holdAttention(pi: ExtensionAPI, ctx: ExtensionContext, label: string, bell: boolean): () => void {
  const terminal = terminalOf(ctx)?.terminal;
  const progress = terminal && showsProgress(pi, ctx) ? terminal : undefined;
  pi.events.emit("herdr:blocked", { active: true, label });
  if (terminal) {
    if (bell) terminal.write("\x07");
    ctx.ui.setTitle(`? ${titleOf(pi, ctx)}`);
    ctx.ui.setWorkingVisible(false);
  }
  progress?.setProgress(false);
  return () => {
    pi.events.emit("herdr:blocked", { active: false });
    if (!terminal) return;
    ctx.ui.setTitle(titleOf(pi, ctx));
    ctx.ui.setWorkingVisible(true);
    if (!ctx.isIdle() && !ctx.signal?.aborted) progress?.setProgress(true);
  };
}
