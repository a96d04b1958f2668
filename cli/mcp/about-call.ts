// What the lists show of the session that has made a call. No client sends that along, so we look it up.
import { setTimeout as sleep } from "node:timers/promises";
import { LIMITS } from "../../protocol/constants.ts";
import { withTitle } from "../../protocol/result/summary.ts";
import type { Params } from "../../protocol/schemas/methods.ts";
import type { AskingSession, SessionFinder } from "../agents/asking-session.ts";
import type { ToolCall } from "./client-forms.ts";

/** An agent may record a call a moment after it has made it. The question waits no longer than this. */
const FIND_MS = 400;
const PAUSE_MS = 20;

/** If two sessions or two open calls fit, none is chosen, since a row must never show another session's text. */
async function loneSession(find: SessionFinder, call: ToolCall, late: AbortSignal): Promise<AskingSession | undefined> {
  while (!call.hasTwin()) {
    const [session, other] = await find({ arguments: call.arguments, meta: call.request._meta }).catch(() => []);
    if (session) return other || call.hasTwin() ? undefined : session;
    await sleep(PAUSE_MS, undefined, { signal: late });
  }
  return undefined;
}

export async function aboutCall(call: ToolCall): Promise<Pick<Params<"ask">, "shownAs" | "background" | "process">> {
  const { name, adapter, findSessions } = call.client;
  if (adapter && call.session) return (await adapter()).aboutSession(call.session);
  if (!findSessions) return {};
  const late = new AbortController();
  const session = await Promise.race([loneSession(findSessions, call, late.signal), sleep(FIND_MS, undefined)]);
  late.abort();
  if (!session) return {};
  return {
    shownAs: { name: withTitle(name, session.title) },
    background: session.lastMessage?.slice(-LIMITS.backgroundBytes - 1),
    process: { pid: process.ppid, session: session.id },
  };
}
