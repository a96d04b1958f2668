// The tool's calls in pi's messages, and their results. Some providers give several calls in one message the same id.
import type { ToolCall, ToolResultMessage } from "@mariozechner/pi-ai";
import type { ContextEvent, SessionEntry } from "@mariozechner/pi-coding-agent";

export type Message = ContextEvent["messages"][number];

/** Names one call within its message. */
export interface CallName extends Pick<ToolCall, "name" | "id"> {
  /** How many calls before it have this name and id. */
  repeat: number;
}

export const messagesIn = (entries: SessionEntry[]): Message[] =>
  entries.flatMap((entry) => (entry.type === "message" ? [entry.message] : []));

/** pi runs no call of a message that was cut off. */
export const isFinishedReply = (message: Message): boolean =>
  message.role === "assistant" && message.stopReason !== "aborted" && message.stopReason !== "error";

export function callsIn(message: Message, toolName: string): (ToolCall & CallName)[] {
  if (!isFinishedReply(message) || !("content" in message) || !Array.isArray(message.content)) return [];
  return message.content
    .filter((part): part is ToolCall => part?.type === "toolCall" && part.name === toolName)
    .map((call, index, calls) => ({
      ...call,
      repeat: calls.slice(0, index).filter(({ id }) => id === call.id).length,
    }));
}

/** pi runs a message's calls in order, so a call's own result is the one at its `repeat`. */
export const resultsIn = (later: Message[], { name, id }: Omit<CallName, "repeat">): ToolResultMessage[] =>
  later.filter(
    (message): message is ToolResultMessage =>
      message.role === "toolResult" && message.toolName === name && message.toolCallId === id,
  );
