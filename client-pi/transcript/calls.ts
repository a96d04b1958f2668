// The one reading of which questionnaires a session has asked, with their keys and their tool results.
import type { ToolCall, ToolResultMessage } from "@mariozechner/pi-ai";
import type { ContextEvent, SessionEntry } from "@mariozechner/pi-coding-agent";
import { readCall } from "../../protocol/call/read-call.ts";
import { interruptedResult } from "../../protocol/result/result.ts";
import type { Details } from "../../protocol/schemas/details.ts";
import { isDetails } from "../../protocol/validators.generated.js";
import { wasNeverShown } from "../compat/pi-tool-errors.ts";
import type { SessionContext } from "../session-context.ts";
import { asSeenInPi, dataOf, detailsIn, type Opened } from "./entries.ts";

export type Message = ContextEvent["messages"][number];

/** What a command opened has no `callId`. */
export type Asked = Opened & { callId?: string; result?: ToolResultMessage };

/** pi runs no call of a message that was cut off. */
export const isFinishedReply = (message: Message | undefined): message is Message & { role: "assistant" } =>
  message?.role === "assistant" && message.stopReason !== "aborted" && message.stopReason !== "error";

/** The results of any tool that follow the message at `index`, up to the model's next. */
export function resultsAfter(messages: (Message | undefined)[], index: number): ToolResultMessage[] {
  const later = messages.slice(index + 1);
  const next = later.findIndex((message) => message?.role === "assistant");
  return later.slice(0, next < 0 ? undefined : next).filter((message) => message?.role === "toolResult");
}

/** Some providers give several calls in one message the same id. pi runs them in order, so `repeat` tells them apart. */
export function callsAt(messages: (Message | undefined)[], index: number, toolName: string) {
  const message = messages[index];
  const parts = isFinishedReply(message) && Array.isArray(message.content) ? message.content : [];
  const calls = parts.filter((part): part is ToolCall => part?.type === "toolCall" && part.name === toolName);
  return calls.map(({ id, arguments: call }, at) => {
    const repeat = calls.slice(0, at).filter((earlier) => earlier.id === id).length;
    const results = resultsAfter(messages, index).filter((it) => it.toolName === toolName && it.toolCallId === id);
    return { callId: id, call, repeat, result: results[repeat] };
  });
}

/** Each entry of this branch, with the questionnaires that it opened. */
export function readBranch({ ctx, settings }: SessionContext) {
  const branch = ctx.sessionManager.getBranch();
  const messages = branch.map((entry) => (entry.type === "message" ? entry.message : undefined));
  function askedIn(entry: SessionEntry, index: number): Asked[] {
    const { key, call, reopen, origin } = dataOf(entry, "ask-user-opened") ?? {};
    if (typeof key === "string") return [{ key, call, reopen, origin }];
    return callsAt(messages, index, settings.toolName).map(({ repeat, ...asked }) => ({
      ...asked,
      // Models reuse call ids, so the session and the entry are part of the key.
      key: [ctx.sessionManager.getSessionId(), entry.id, asked.callId, ...(repeat > 0 ? [repeat] : [])].join(":"),
    }));
  }
  return branch.map((entry, index) => ({ entry, message: messages[index], asked: askedIn(entry, index) }));
}

/** The key of the call that pi is running: in the last message that has this id, the first with no result yet. */
export function runningKey(session: SessionContext, id: string): string {
  const last = readBranch(session).findLast(({ asked }) => asked.some(({ callId }) => callId === id));
  return last?.asked.find(({ callId, result }) => callId === id && !result)?.key ?? crypto.randomUUID();
}

/** A call with no result counts as interrupted. A result's own key comes first: in a fork it names the session that asked. */
function outcomeOf({ call, key, origin, result }: Asked): Details[] {
  const reading = readCall(call);
  if (reading.kind === "refused" || (result && wasNeverShown(result))) return [];
  if (isDetails(result?.details)) return [result.details];
  const { title, description } = reading.call;
  return [{ ...interruptedResult(call, key).details, title, description, origin }];
}

/** Oldest first: each result, and each call that a crash or fault left open. A later result replaces a pending one. */
export function pastCalls(session: SessionContext): { timestamp: string; details: Details }[] {
  const branch = readBranch(session);
  // A call that joined another questionnaire is listed only as that questionnaire.
  const listed = new Set(branch.map(({ entry }) => (detailsIn(entry) ?? dataOf(entry, "ask-user-joined"))?.key));
  // Any other result is listed in its own place, or is another extension's.
  const lacksResult = ({ key, result }: Asked) => (!result || result.isError) && !listed.has(key) && listed.add(key);
  const all = branch.flatMap(({ entry, asked }) => {
    const stored = detailsIn(entry);
    const own = stored ? [asSeenInPi(stored)] : asked.filter(lacksResult).flatMap(outcomeOf);
    return own.map((details) => ({ timestamp: entry.timestamp, details }));
  });
  const isReplaced = ({ ending, key }: Details, at: number): boolean =>
    ending === "pending" &&
    all.slice(at + 1).some(({ details }) => details.key === key && details.ending !== "interrupted");
  return all.filter(({ details }, at) => !isReplaced(details, at));
}

/** The questionnaire that the user saw last on this branch, with or without a result. */
export function lastSeen(session: SessionContext): Details | undefined {
  let inMessage = false;
  for (const { entry, message, asked } of readBranch(session).reverse()) {
    const details = detailsIn(entry);
    if (message) inMessage ||= details !== undefined;
    else if (inMessage) continue;
    else if (details) return details;
    const calls = asked.flatMap(outcomeOf);
    // The calls that follow an unfinished one in its message were never shown.
    if (calls.length > 0) return calls.find(({ ending }) => ending === "interrupted") ?? calls.at(-1);
  }
  return undefined;
}
