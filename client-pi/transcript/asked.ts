// The questionnaires that a session's entries opened, and the keys that the sidecar knows them by.
import type { ToolResultMessage } from "@mariozechner/pi-ai";
import type { ExtensionContext, SessionEntry } from "@mariozechner/pi-coding-agent";
import type { Params } from "../../protocol/schemas/methods.ts";
import { dataOf, type Opened } from "./entries.ts";
import { type CallName, callsIn, messagesIn, resultsIn } from "./tool-calls.ts";

export type Asked = Opened & ({ kind: "tool"; toolCall: CallName } | { kind: "command" });

/** Models reuse call ids, so the session and the entry are part of the key. */
const keyOf = (ctx: ExtensionContext, entryId: string, { id, repeat }: CallName): string =>
  [ctx.sessionManager.getSessionId(), entryId, id, ...(repeat > 0 ? [repeat] : [])].join(":");

export function askedIn(ctx: ExtensionContext, entry: SessionEntry, toolName: string): Asked[] {
  const opened = dataOf(entry, "ask-user-opened");
  if (typeof opened?.key === "string") return [{ ...opened, kind: "command", key: opened.key, call: opened.call }];
  const calls = entry.type === "message" ? callsIn(entry.message, toolName) : [];
  return calls.map((toolCall) => ({
    kind: "tool",
    toolCall,
    key: keyOf(ctx, entry.id, toolCall),
    call: toolCall.arguments,
  }));
}

/** The key of the call that pi is running: the first with this id that has no result yet. */
export function runningKey(ctx: ExtensionContext, name: string, id: string): string {
  const branch = ctx.sessionManager.getBranch();
  const index = branch.findLastIndex(
    (entry) => entry.type === "message" && callsIn(entry.message, name).some((call) => call.id === id),
  );
  const repeat = resultsIn(messagesIn(branch.slice(index + 1)), { name, id }).length;
  return keyOf(ctx, branch[index]?.id ?? crypto.randomUUID(), { name, id, repeat });
}

export const toolResultOf = (asked: Asked, later: SessionEntry[]): ToolResultMessage | undefined =>
  asked.kind === "tool" ? resultsIn(messagesIn(later), asked.toolCall)[asked.toolCall.repeat] : undefined;

export const paramsOf = ({ call, key, reopen, origin }: Opened): Params<"ask"> => ({
  arguments: call,
  key,
  reopen,
  origin,
});
