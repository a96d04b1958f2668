// Calls that pi rejects before the tool sees them. Only the English of its errors says why.
import type { AssistantMessage, ToolCall, ToolResultMessage } from "@mariozechner/pi-ai";
import type { ContextEvent } from "@mariozechner/pi-coding-agent";
import { isRecord } from "../../protocol/plain-data.ts";
import { nobodyToAsk, refusal } from "../../protocol/wire/errors.ts";

function decoded(value: unknown): unknown {
  try {
    return typeof value === "string" ? decoded(JSON.parse(value)) : value;
  } catch {
    return value;
  }
}

/** New pi drops arguments that are not one JSON object, and keeps their text only in its error. */
function withArguments(call: ToolCall & { argumentsError?: string }): ToolCall {
  const { argumentsError, ...rest } = call;
  const text = /\nReceived arguments:\n(.*)$/s.exec(argumentsError ?? "")?.[1];
  if (text === undefined) return call;
  const sent = decoded(text);
  return { ...rest, arguments: (isRecord(sent) ? sent : { questions: sent }) as ToolCall["arguments"] };
}

/** The message with what the model really sent, for the reader of calls to judge. Undefined if nothing was dropped. */
export function withDroppedArguments(message: AssistantMessage, toolName: string): AssistantMessage | undefined {
  const content = message.content.map((part) =>
    part.type === "toolCall" && part.name === toolName ? withArguments(part) : part,
  );
  return content.some((part, index) => part !== message.content[index]) ? { ...message, content } : undefined;
}

function failsWith({ isError, content: [first] }: ToolResultMessage, start: string): boolean {
  return isError && first?.type === "text" && first.text.startsWith(start);
}

const isNotFound = (result: ToolResultMessage): boolean => failsWith(result, `Tool ${result.toolName} not found`);

/** New pi gives this result to the calls that it had not started when the turn was aborted. */
export const wasSkippedByAbort = (result: ToolResultMessage): boolean => failsWith(result, "Operation aborted");

/**
 * Known by the error's text, which is all that pi stores. After any other error, the user may have seen the questions
 * and left drafts.
 */
export const wasNeverShown = (result: ToolResultMessage): boolean =>
  isNotFound(result) || [refusal([]), nobodyToAsk()].some(({ message }) => failsWith(result, message));

/** A model that has used the tool may call it after it is withdrawn. pi would only say that it was not found. */
export const withNobodyToAsk = (messages: ContextEvent["messages"], toolName: string): ContextEvent["messages"] =>
  messages.map((message) => {
    if (message.role !== "toolResult" || message.toolName !== toolName) return message;
    return isNotFound(message) ? { ...message, content: [{ type: "text", text: nobodyToAsk().message }] } : message;
  });
