// What the paired person did, read from Telegram's updates, and which of those have been handled.
import { join } from "node:path";
import type { Message, Update } from "grammy/types";
import { defined, fieldsIn } from "../../protocol/plain-data.ts";
import { readStored, writeStored } from "../../protocol/state-folder/stored-file.ts";
import { type PairedChat, telegramDirectory } from "./stored-chat.ts";

export type ChatEvent =
  | { kind: "tap"; tapId: string; messageId: number; data: string }
  | { kind: "text"; messageId: number; text: string; replyTo?: number }
  /** Also an image that was sent as a file. `bytes` is its size. */
  | {
      kind: "photo";
      messageId: number;
      fileId: string;
      name: string;
      bytes?: number;
      caption?: string;
      replyTo?: number;
    }
  | { kind: "edited"; messageId: number }
  | { kind: "other"; messageId: number };

export const UPDATE_KINDS = ["message", "edited_message", "callback_query", "my_chat_member"] as const;
/** Telegram sends at most this many at once. */
export const BATCH_SIZE = 100;

function eventOfMessage(message: Message): ChatEvent {
  const { message_id: messageId, text, caption, document } = message;
  const replyTo = message.reply_to_message?.message_id;
  if (text !== undefined) return defined({ kind: "text", messageId, text, replyTo });
  const largest = message.photo?.toSorted((a, b) => b.width * b.height - a.width * a.height)[0];
  const image = largest ?? (document?.mime_type?.startsWith("image/") ? document : undefined);
  if (!image) return { kind: "other", messageId };
  const name = document?.file_name ?? `photo-${messageId}${largest ? ".jpg" : ""}`;
  return defined({ kind: "photo", messageId, fileId: image.file_id, name, bytes: image.file_size, caption, replyTo });
}

/** Undefined for all that anybody else did, or that was done in another chat. */
export function eventOf(update: Update, { chatId, userId }: PairedChat): ChatEvent | undefined {
  const { callback_query: tap, edited_message: edited } = update;
  const message = update.message ?? edited ?? tap?.message;
  if (message?.chat.type !== "private" || message.chat.id !== chatId) return undefined;
  if ((tap ?? update.message ?? edited)?.from?.id !== userId) return undefined;
  if (update.message) return eventOfMessage(update.message);
  const messageId = message.message_id;
  return tap ? { kind: "tap", tapId: tap.id, messageId, data: tap.data ?? "" } : { kind: "edited", messageId };
}

/** An update's own id can't name it: the ids start anew at random after a silent week, and for another bot. */
function keyOf({ callback_query: tap, message, update_id: id, edited_message: edited }: Update): string {
  if (tap) return `tap ${tap.id}`;
  return message ? `message ${message.message_id} ${message.date}` : `edit ${id} ${edited?.edit_date}`;
}

interface StoredHandled {
  version: 1;
  keys: string[];
}

const handledPath = (): string => join(telegramDirectory(), "handled.json");

function isStoredHandled(value: unknown): value is StoredHandled {
  const { version, keys } = fieldsIn(value);
  return version === 1 && Array.isArray(keys);
}

/** Telegram sends an update again until the next poll confirms it, and the process may end between the two. */
export class HandledUpdates {
  #keys: string[] = [];

  static async read(): Promise<HandledUpdates> {
    const [handled, reading] = [new HandledUpdates(), await readStored(handledPath(), isStoredHandled)];
    if (reading.kind === "found") handled.#keys = reading.stored.keys;
    return handled;
  }

  has(update: Update): boolean {
    return this.#keys.includes(keyOf(update));
  }

  add(...updates: Update[]): Promise<void> {
    this.#keys = [...this.#keys, ...updates.map(keyOf)].slice(-2 * BATCH_SIZE);
    return writeStored(handledPath(), { version: 1, keys: this.#keys } satisfies StoredHandled);
  }
}
