// Brings back what was open when pi died.
import type { ToolResultMessage } from "@mariozechner/pi-ai";
import type { ContextEvent, ExtensionAPI } from "@mariozechner/pi-coding-agent";
import { readCall } from "../../protocol/read-call/index.ts";
import { interruptedResult } from "../../protocol/result.ts";
import type { Session } from "../session.ts";
import { append, paramsOf, toolCallsIn } from "../transcript/entries.ts";
import { deliver, type LateAnswer } from "./late-answers.ts";
import { leftOpen } from "./left-open.ts";

/** A pi that aborts its turn because it is closing has closed long before this. */
const STILL_ALIVE_MS = 1000;

export async function recover(session: Session): Promise<void> {
  const { ctx, settings, branchLeft } = session;
  // The calls of a turn that has already begun look left open too.
  if (!ctx.isIdle()) return;
  const answers: LateAnswer[] = [];
  for (const asked of leftOpen(ctx, settings.toolName)) {
    if (session.isAsking(asked.key)) continue;
    answers.push({ kind: asked.kind, result: await session.ask(paramsOf(asked), branchLeft) });
    if (branchLeft.aborted) return;
  }
  await deliver(session, answers);
}

/** The keys of the tool calls that a resumed session would ask again. */
function openCalls(session: Session | undefined): string[] {
  if (!session || session.ended.aborted || !session.ctx.hasUI) return [];
  return leftOpen(session.ctx, session.settings.toolName).flatMap(({ kind, key }) => (kind === "tool" ? key : []));
}

/** Keeps the questions of a turn that the user aborted from coming back. pi aborts the same way when it closes. */
export function markAborts(pi: ExtensionAPI, current: () => Session | undefined): void {
  let keys: string[] = [];
  let timer: NodeJS.Timeout | undefined;
  function mark(): void {
    for (const key of keys.splice(0)) append(pi, "ask-user-aborted", { key });
  }

  pi.on("agent_end", () => {
    const session = current();
    keys.push(...openCalls(session).filter((key) => !session?.isAsking(key)));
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
