import type { ExtensionAPI } from "@mariozechner/pi-coding-agent";
import type { Session } from "../session.ts";
import { append } from "../transcript/entries.ts";
import { leftOpen } from "./left-open.ts";

/** A pi that aborts its turn because it is closing has closed long before this. */
const STILL_ALIVE_MS = 1000;

/** The keys of the tool calls that a resumed session would ask again. */
function openCalls(session: Session | undefined): string[] {
  if (!session || session.ended.aborted || !session.ctx.hasUI) return [];
  return leftOpen(session.ctx, session.settings.toolName).flatMap(({ kind, key }) => (kind === "tool" ? key : []));
}

/**
 * Keeps the questions of a turn that the user aborted from coming back, and from being listed as missed. pi aborts the
 * same way when it closes.
 */
export function markAborts(pi: ExtensionAPI, current: () => Session | undefined): void {
  let keys: string[] = [];
  let timer: NodeJS.Timeout | undefined;
  function mark(): void {
    for (const key of keys.splice(0)) {
      append(pi, "ask-user-aborted", { key });
      current()?.noteCancelled(key);
    }
  }

  pi.on("agent_end", () => {
    const session = current();
    keys.push(...openCalls(session).filter((key) => !session?.asks.isOpen(key)));
    clearTimeout(timer);
    if (keys.length > 0) timer = setTimeout(mark, STILL_ALIVE_MS).unref();
  });
  pi.on("session_shutdown", ({ reason }, ctx) => {
    // Old pi lets the turn run on while it closes, and a model that replies would have moved on from its question.
    if (!ctx.isIdle() && openCalls(current()).length > 0) ctx.abort();
    // pi reloads only between turns, so that abort was the user's.
    if (reason === "reload") mark();
    keys = [];
  });
}
