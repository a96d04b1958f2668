// Old pi calls itself idle while it prepares a prompt, compacts, or summarises a branch. A turn must not start then.
import type { ExtensionAPI, ExtensionContext } from "@mariozechner/pi-coding-agent";
import { isNewLine } from "./pi-versions.ts";

/** No event tells of a prompt or a summary that failed, so each wait has an end. */
const BUSY_MS = { prompt: 5000, summary: 180_000, afterRun: 100 };

/** Returns the function that tells whether a turn may start now. */
export function watchIdleness(pi: ExtensionAPI, ctx: ExtensionContext): () => boolean {
  let busyUntil = -Infinity;
  const busyFor = (milliseconds: number): void => {
    busyUntil = performance.now() + milliseconds;
  };
  const summarises = ({ signal }: { signal: AbortSignal }): void => {
    busyFor(BUSY_MS.summary);
    signal.addEventListener("abort", () => busyFor(0));
  };
  pi.on("input", () => busyFor(BUSY_MS.prompt));
  pi.on("session_before_compact", summarises);
  pi.on("session_before_tree", summarises);
  // A compaction, or the prompt that waited for one, may follow at once.
  pi.on("agent_end", () => busyFor(BUSY_MS.afterRun));
  pi.on("session_compact", () => busyFor(2 * BUSY_MS.afterRun));
  pi.on("session_tree", () => busyFor(0));
  return () => ctx.isIdle() && (isNewLine(ctx) || performance.now() >= busyUntil);
}
