// What was said on this branch, and calls to the session's model that stay out of it.
import {
  convertToLlm,
  type ExtensionAPI,
  type ExtensionContext,
  serializeConversation,
} from "@mariozechner/pi-coding-agent";
import { collectReply, quoteConversation } from "../../client/model-reply.ts";
import { cleanLine, clip } from "../../protocol/clean-text.ts";
import type { Origin } from "../../protocol/schemas/call.ts";
import { agentNameIn } from "../compat/pi-subagents.ts";
import { streamFromModel } from "../compat/pi-versions.ts";
import type { Message } from "./calls.ts";

const TASK_CHARACTERS = 36;

const messagesOf = ({ sessionManager }: ExtensionContext) =>
  sessionManager.getBranch().flatMap((entry) => (entry.type === "message" ? [entry.message] : []));

export function textOf(message: Message | undefined): string {
  const content = message?.role === "user" || message?.role === "assistant" ? message.content : "";
  return typeof content === "string" ? content : content.map((part) => ("text" in part ? part.text : "")).join("\n");
}

/** The text of the last message in which the model said anything. */
export const lastReply = (ctx: ExtensionContext): string | undefined =>
  textOf(messagesOf(ctx).findLast((it) => it.role === "assistant" && textOf(it).trim())).trim() || undefined;

/** The text with which the model ended the last turn. A turn that failed or was aborted has none. */
export function closingMessage(ctx: ExtensionContext): string | undefined {
  const last = messagesOf(ctx).at(-1);
  return last?.role === "assistant" && last.stopReason === "stop" ? textOf(last) : undefined;
}

/** How a pi is named on another's screen. With no name, its task tells it from its siblings. */
export function originOf(pi: ExtensionAPI, ctx: ExtensionContext): Origin {
  const agent = agentNameIn(ctx.getSystemPrompt());
  const task = clip(cleanLine(textOf(messagesOf(ctx).find(({ role }) => role === "user"))), TASK_CHARACTERS);
  return { name: agent ?? pi.getSessionName() ?? (task ? `pi “${task}”` : "pi"), cwd: ctx.cwd };
}

export const recentConversation = (ctx: ExtensionContext): string =>
  quoteConversation(messagesOf(ctx), (recent) =>
    convertToLlm(recent).map((message) => serializeConversation([message])),
  );

/** Resolves with the whole reply. `onText` gets all the text so far. */
export function askModel(
  ctx: ExtensionContext,
  prompt: string,
  cancel: AbortSignal,
  onText?: (text: string) => void,
): Promise<string> {
  const context = {
    systemPrompt: "You help a coding agent's user with one small task. Reply with text only.",
    messages: [{ role: "user" as const, content: prompt, timestamp: Date.now() }],
  };
  async function* stream(signal: AbortSignal): AsyncIterable<string> {
    for await (const event of await streamFromModel(ctx, context, signal)) {
      if (event.type === "error") throw new Error(`The model failed: ${event.error.errorMessage ?? event.reason}`);
      yield event.type === "text_delta" ? event.delta : "";
    }
  }
  return collectReply(stream, cancel, onText);
}
