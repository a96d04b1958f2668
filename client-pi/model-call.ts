// Calls to the session's model that stay out of the conversation.
import { convertToLlm, type ExtensionContext, serializeConversation } from "@mariozechner/pi-coding-agent";
import { cleanText } from "../protocol/clean-text.ts";
import { streamFromModel } from "./compat/pi-versions.ts";
import { messagesIn } from "./transcript/tool-calls.ts";

const RECENT_MESSAGES = 12;
const RECENT_CHARACTERS = 12_000;
const MESSAGE_CHARACTERS = 4000;
const SILENCE_MS = 90_000;
const PROGRESS_MS = 40;

const withoutMiddle = (text: string): string =>
  text.length > MESSAGE_CHARACTERS
    ? `${text.slice(0, MESSAGE_CHARACTERS / 2)} […] ${text.slice(-MESSAGE_CHARACTERS / 2)}`
    : text;

export function recentConversation({ sessionManager }: ExtensionContext): string {
  const messages = messagesIn(sessionManager.getBranch());
  // One large call or result, such as the question's own, must not crowd out what was said.
  const text = convertToLlm(messages.slice(-RECENT_MESSAGES))
    .map((message) => withoutMiddle(serializeConversation([message])))
    .join("\n\n");
  return `<conversation>\n${cleanText(text.slice(-RECENT_CHARACTERS))}\n</conversation>`;
}

/** Resolves with the whole reply. `onText` gets all the text so far. */
export async function askModel(
  ctx: ExtensionContext,
  prompt: string,
  cancel: AbortSignal,
  onText?: (text: string) => void,
): Promise<string> {
  const silence = new AbortController();
  const watch = setTimeout(() => silence.abort(), SILENCE_MS);
  let progress: NodeJS.Timeout | undefined;
  let text = "";
  try {
    const context = {
      systemPrompt: "You help a coding agent's user with one small task. Reply with text only.",
      messages: [{ role: "user" as const, content: prompt, timestamp: Date.now() }],
    };
    for await (const event of await streamFromModel(ctx, context, AbortSignal.any([cancel, silence.signal]))) {
      watch.refresh();
      if (event.type === "error") {
        if (silence.signal.aborted) throw new Error(`The model sent nothing for ${SILENCE_MS / 1000} seconds.`);
        throw new Error(`The model failed: ${event.error.errorMessage ?? event.reason}`);
      }
      if (event.type !== "text_delta") continue;
      text += event.delta;
      progress ??= setTimeout(() => {
        progress = undefined;
        onText?.(text);
      }, PROGRESS_MS);
    }
    return text;
  } finally {
    clearTimeout(watch);
    clearTimeout(progress);
  }
}
