// Calls to the session's model that stay out of the conversation.
import { convertToLlm, type ExtensionContext, serializeConversation } from "@mariozechner/pi-coding-agent";
import { collectReply, quoteConversation } from "../client/model-reply.ts";
import { streamFromModel } from "./compat/pi-versions.ts";
import { messagesIn } from "./transcript/tool-calls.ts";

export const recentConversation = ({ sessionManager }: ExtensionContext): string =>
  quoteConversation(messagesIn(sessionManager.getBranch()), (recent) =>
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
