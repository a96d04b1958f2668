import { basename } from "node:path";
import type { ExtensionAPI, ExtensionContext } from "@mariozechner/pi-coding-agent";
import type { Terminal } from "@mariozechner/pi-tui";
import { cleanLine } from "../../protocol/clean-text.ts";
import { showsProgress, terminalOf } from "../compat/pi-versions.ts";

/** pi can't be asked for its title, so this makes the same one. */
const titleOf = (pi: ExtensionAPI, ctx: ExtensionContext): string =>
  cleanLine(["π", pi.getSessionName(), basename(ctx.cwd)].filter(Boolean).join(" - "));

/**
 * Marks the title and stops the spinner. pi and other extensions set both at any time and tell nobody, so what they
 * set meanwhile passes through here. Returns the function that gives the two back.
 */
function takeSigns(terminal: Terminal, title: string, spins: boolean): (isRunLive: boolean) => void {
  const { setTitle, setProgress } = terminal;
  let latest = title;
  terminal.setTitle = (next) => {
    latest = next;
    setTitle.call(terminal, `? ${next}`);
  };
  terminal.setProgress = (active) => active || setProgress.call(terminal, false);
  terminal.setTitle(title);
  if (spins) setProgress.call(terminal, false);
  return (isRunLive) => {
    Object.assign(terminal, { setTitle, setProgress });
    terminal.setTitle(latest);
    if (spins && isRunLive) terminal.setProgress(true);
  };
}

/** Shows that pi waits for the user. Returns the function that undoes it all. */
export function holdAttention(pi: ExtensionAPI, ctx: ExtensionContext, label: string, bell: boolean): () => void {
  const terminal = terminalOf(ctx)?.terminal;
  pi.events.emit("herdr:blocked", { active: true, label });
  const giveBack = terminal && takeSigns(terminal, titleOf(pi, ctx), showsProgress(pi, ctx));
  if (bell) terminal?.write("\x07");
  if (terminal) ctx.ui.setWorkingVisible(false);
  return () => {
    pi.events.emit("herdr:blocked", { active: false });
    if (terminal) ctx.ui.setWorkingVisible(true);
    giveBack?.(!ctx.isIdle() && !ctx.signal?.aborted);
  };
}
