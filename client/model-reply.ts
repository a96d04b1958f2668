// What any host needs for a call to its model that stays out of the conversation.
import { cleanText } from "../protocol/clean-text.ts";

const RECENT_MESSAGES = 12;
const RECENT_CHARACTERS = 12_000;
const MESSAGE_CHARACTERS = 4000;
const SILENCE_MS = 90_000;
const PROGRESS_MS = 40;

const withoutMiddle = (text: string): string =>
  text.length > MESSAGE_CHARACTERS
    ? `${text.slice(0, MESSAGE_CHARACTERS / 2)} […] ${text.slice(-MESSAGE_CHARACTERS / 2)}`
    : text;

/** The end of a conversation, for a prompt. */
export function quoteConversation<Message>(messages: Message[], textsOf: (recent: Message[]) => string[]): string {
  // One large call or result, such as the question's own, must not crowd out what was said.
  const text = textsOf(messages.slice(-RECENT_MESSAGES)).map(withoutMiddle).join("\n\n");
  return `<conversation>\n${cleanText(text.slice(-RECENT_CHARACTERS))}\n</conversation>`;
}

/** Joins the pieces that `stream` yields. An empty one shows that the model is alive. `onText` gets the text so far. */
export async function collectReply(
  stream: (signal: AbortSignal) => AsyncIterable<string>,
  cancel: AbortSignal,
  onText?: (text: string) => void,
): Promise<string> {
  const silence = new AbortController();
  const watch = setTimeout(() => silence.abort(), SILENCE_MS);
  let progress: NodeJS.Timeout | undefined;
  let text = "";
  try {
    for await (const piece of stream(AbortSignal.any([cancel, silence.signal]))) {
      watch.refresh();
      if (piece === "") continue;
      text += piece;
      progress ??= setTimeout(() => {
        progress = undefined;
        onText?.(text);
      }, PROGRESS_MS);
    }
    return text;
  } catch (error) {
    throw silence.signal.aborted ? new Error(`The model sent nothing for ${SILENCE_MS / 1000} seconds.`) : error;
  } finally {
    clearTimeout(watch);
    clearTimeout(progress);
  }
}
