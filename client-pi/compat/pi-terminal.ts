// The terminal's title and spinner. pi and other extensions set both at any time and tell nobody, so they are patched.
import { basename } from "node:path";
import type { ExtensionAPI, ExtensionContext } from "@mariozechner/pi-coding-agent";
import type { Terminal } from "@mariozechner/pi-tui";
import { cleanLine } from "../../protocol/clean-text.ts";
import { patchMethod } from "./patch-method.ts";

/** pi can't be asked for its title, so this makes the same one. */
export const titleOf = (pi: ExtensionAPI, ctx: ExtensionContext): string =>
  cleanLine(["π", pi.getSessionName(), basename(ctx.cwd)].filter(Boolean).join(" - "));

/** Puts `? ` before this title and every later one. Returns the function that leaves the latest unmarked. */
export function markTitle(terminal: Terminal, title: string): () => void {
  let latest = title;
  const patch = patchMethod(terminal, "setTitle", (setTitle, next) => {
    latest = next;
    setTitle(`? ${next}`);
  });
  if (patch) terminal.setTitle(title);
  return () => {
    patch?.undo();
    // `latest` has already passed through any patch on top of ours, so it goes straight to the original method.
    patch?.original(latest);
  };
}

/** Keeps the spinner off. Returns the function that lets it run again. */
export function pauseSpinner(terminal: Terminal, isEnabled: boolean): (isRunLive: boolean) => void {
  const patch = patchMethod(terminal, "setProgress", (setProgress, active) => active || setProgress(false));
  if (isEnabled) patch?.original(false);
  return (isRunLive) => {
    patch?.undo();
    if (patch && isEnabled && isRunLive) terminal.setProgress(true);
  };
}
