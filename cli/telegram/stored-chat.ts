// The one chat that is paired. Its file holds the bot's token, and only the user can read it.
import { existsSync } from "node:fs";
import { readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { fieldsIn } from "../../protocol/plain-data.ts";
import { lastingDirectory, withTilde } from "../../protocol/state-folder/folders.ts";
import { readStored, writeStored } from "../../protocol/state-folder/stored-file.ts";

export interface Bot {
  token: string;
  /** Another Bot API server than Telegram's, with no slash at its end. */
  apiRoot?: string;
}

export interface PairedChat extends Bot {
  version: 1;
  /** Without the `@`. */
  botName: string;
  chatId: number;
  userId: number;
  personName: string;
  /** Whether approvals and plans are sent in full, with their buttons. */
  approvals: boolean;
}

export const telegramDirectory = (): string => join(lastingDirectory(), "telegram");

const chatPath = (): string => join(telegramDirectory(), "chat.json");

function isPairedChat(value: unknown): value is PairedChat {
  const { version, token, apiRoot = "", botName, chatId, userId, personName, approvals } = fieldsIn(value);
  return (
    version === 1 &&
    [token, apiRoot, botName, personName].every((field) => typeof field === "string") &&
    [chatId, userId].every(Number.isSafeInteger) &&
    typeof approvals === "boolean"
  );
}

/** Undefined if no chat is paired. Rejects, with the fix, if the file is there and can't be used. */
export async function readPairedChat(): Promise<PairedChat | undefined> {
  const reading = await readStored(chatPath(), isPairedChat);
  if (reading.kind === "found") return reading.stored;
  if (reading.kind === "missing") return undefined;
  throw new Error(
    `${withTilde(reading.path)} can't be read: ${reading.cause}. Pair again with \`ask-sidecar phone telegram\`.`,
  );
}

export const writePairedChat = (chat: PairedChat): Promise<void> => writeStored(chatPath(), chat, { syncs: true });

/** Removes all but the pairing. The other files name messages, whose ids mean something else in another chat. */
export async function forgetConversation(): Promise<void> {
  const paths = (await readdir(telegramDirectory())).map((name) => join(telegramDirectory(), name));
  for (const path of paths) if (path !== chatPath()) await rm(path, { recursive: true, force: true });
}

/** Removes the token, and all that is kept about the chat. Resolves with whether a chat was paired. */
export async function removePairedChat(): Promise<boolean> {
  const wasPaired = existsSync(chatPath());
  await rm(telegramDirectory(), { recursive: true, force: true, maxRetries: 3 });
  return wasPaired;
}
