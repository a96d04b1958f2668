// Brings back what was open when pi died.
import type { ToolResultMessage } from "@mariozechner/pi-ai";
import type { ContextEvent, ExtensionContext, SessionEntry } from "@mariozechner/pi-coding-agent";
import { readCall } from "../protocol/read-call/index.ts";
import { interruptedResult } from "../protocol/result.ts";
import { type Asked, askedIn, detailsIn, toolCallsIn } from "./entries.ts";
import { deliver, type LateAnswer } from "./late-answers.ts";
import type { Session } from "./session.ts";
import { currentStation } from "./station.ts";

/** Anything said after a question, by either side, means that the conversation moved on. */
function isRemark(entry: SessionEntry): boolean {
  if (entry.type !== "message") return false;
  const { message } = entry;
  return (
    message.role === "user" || (message.role === "assistant" && !["aborted", "error"].includes(message.stopReason))
  );
}

/** A call that failed has been answered with its error. One that pi never ran, after an abort, has not. */
function failedCallIds(entries: SessionEntry[]): string[] {
  return entries.flatMap((entry) => {
    if (entry.type !== "message" || entry.message.role !== "toolResult" || !entry.message.isError) return [];
    const [first] = entry.message.content;
    return first?.type === "text" && /^Operation aborted/.test(first.text) ? [] : [entry.message.toolCallId];
  });
}

function leftOpen(ctx: ExtensionContext, toolName: string): Asked[] {
  const { sessionManager } = ctx;
  const branch = sessionManager.getBranch();
  // A fork starts with copies of older entries, whose questions belong to the session that it came from.
  const begun = sessionManager.getHeader()?.timestamp ?? "";
  const tail = branch.slice(Math.max(0, branch.findLastIndex(isRemark))).filter(({ timestamp }) => timestamp >= begun);
  const asked = tail.flatMap((entry) => askedIn(ctx, entry, toolName));
  if (asked.length === 0) return [];
  const results = sessionManager.getEntries().flatMap((entry) => detailsIn(entry) ?? []);
  const failed = failedCallIds(tail);
  const aborted = asked.some(({ key }) => currentStation()?.abortedKeys.has(key));
  return asked.filter(
    ({ kind, key, call }) =>
      !(aborted && kind === "tool") &&
      !failed.some((id) => key.endsWith(`:${id}`)) &&
      !results.some((result) => result.key === key && result.ending !== "interrupted") &&
      readCall(call).kind === "call",
  );
}

export async function recover(session: Session): Promise<void> {
  const { branchLeft } = session;
  const answers: LateAnswer[] = [];
  for (const { kind, key, call } of leftOpen(session.ctx, session.settings.toolName)) {
    answers.push({ kind, result: await session.ask({ arguments: call, key }, branchLeft) });
    if (branchLeft.aborted) return;
  }
  deliver(session, answers);
}

type Messages = ContextEvent["messages"];

/** Gives each call that lost its result to a crash an `interrupted` one. pi would say `No result provided`. */
export function withStandIns(messages: Messages, toolName: string): Messages {
  return messages.flatMap((message, index): Messages => {
    const calls = toolCallsIn(message).filter(({ name }) => name === toolName);
    if (calls.length === 0) return [message];
    const next = messages.findIndex(({ role }, later) => later > index && role === "assistant");
    const following = messages.slice(index + 1, next < 0 ? undefined : next);
    const standIns = calls
      .filter(({ id }) => !following.some((other) => other.role === "toolResult" && other.toolCallId === id))
      .filter((call) => readCall(call.arguments).kind === "call")
      .map(
        (call): ToolResultMessage => ({
          role: "toolResult",
          toolCallId: call.id,
          toolName,
          content: [{ type: "text", text: interruptedResult(call.arguments, call.id).text }],
          isError: false,
          timestamp: message.timestamp,
        }),
      );
    return [message, ...standIns];
  });
}
