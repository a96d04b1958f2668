import type { ToolCall, ToolResultMessage } from "@mariozechner/pi-ai";
import { readCall } from "../../protocol/call/read-call.ts";
import { interruptedResult } from "../../protocol/result/result.ts";
import { callsIn, type Message, resultsIn } from "../transcript/tool-calls.ts";

const standIn = ({ id, name, arguments: call }: ToolCall, timestamp: number): ToolResultMessage => ({
  role: "toolResult",
  toolCallId: id,
  toolName: name,
  content: [{ type: "text", text: interruptedResult(call, id).text }],
  isError: false,
  timestamp,
});

/** Gives each call that lost its result to a crash an `interrupted` one. pi would say `No result provided`. */
export function withLostResults(messages: Message[], toolName: string): Message[] {
  const addedAfter = new Map<number, Message[]>();
  for (const [index, message] of messages.entries()) {
    const calls = callsIn(message, toolName);
    if (calls.length === 0) continue;
    const next = messages.findIndex(({ role }, later) => later > index && role === "assistant");
    const following = messages.slice(index + 1, next < 0 ? undefined : next);
    const standIns = calls
      .filter((call) => !resultsIn(following, call)[call.repeat] && readCall(call.arguments).kind === "call")
      .map((call) => standIn(call, message.timestamp));
    // After the results that did arrive: only their order tells calls with one id apart.
    addedAfter.set(index + 1 + following.findLastIndex(({ role }) => role === "toolResult"), standIns);
  }
  return messages.flatMap((message, index) => [message, ...(addedAfter.get(index) ?? [])]);
}
