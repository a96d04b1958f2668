// Waits for the private chat that sends the bot a one-time code. Anybody can write to a bot, and only the code counts.
import type { Update, User } from "grammy/types";
import { holderOf, newCredential } from "../web/credentials.ts";
import { BotCalls, isFault, POLL_SECONDS, type TelegramFault } from "./calls.ts";
import type { Bot, PairedChat } from "./stored-chat.ts";
import { BATCH_SIZE, eventOf, UPDATE_KINDS } from "./updates.ts";

const CODE_LIFE_MS = 10 * 60_000;
const CODE_BYTES = 16;
const POLL_PAUSE_MS = 500;
const EXPIRED = "No chat was paired within ten minutes, and the link no longer works. Run this again for a new link.";
const NO_CODE =
  "A chat started the bot without this link's code. If that was you, open the link above and press Start.";

interface Pairing {
  chatId: number;
  person: User;
  /** The updates that no poll has confirmed, up to the one with the code. */
  updates: Update[];
}

interface PairingOptions {
  /** The chat that this bot has now. What it sends stays with Telegram, for the service to read if no chat is paired. */
  earlier: PairedChat | undefined;
  signal: AbortSignal;
  showCode(code: string): Promise<void>;
  say(sentence: string): void;
}

/** What follows `/start`, if a person sent that in their private chat. */
function startCodeOf({ message }: Update): string | undefined {
  if (message?.chat.type !== "private" || !message.from || message.from.is_bot) return undefined;
  return /^\/start(?:\s+|$)(.*)$/.exec(message.text ?? "")?.[1];
}

export async function waitForChat(bot: Bot, { earlier, signal, showCode, say }: PairingOptions): Promise<Pairing> {
  const code = newCredential(CODE_BYTES);
  const madeAt = Date.now();
  const said = new Set<string>();
  function sayOnce(sentence: string): void {
    if (!said.has(sentence)) say(sentence);
    said.add(sentence);
  }
  function retries(fault: TelegramFault): boolean {
    if (!isFault(fault, "network", "limited", "conflict")) return false;
    sayOnce(`${fault.message} Still trying.`);
    return true;
  }
  // A timer stands still while the computer sleeps, so the clock is asked too.
  const hasExpired = (): boolean => Date.now() > madeAt + CODE_LIFE_MS;
  const expiry = new AbortController();
  const timer = setTimeout(() => expiry.abort(new Error(EXPIRED)), CODE_LIFE_MS);
  const calls = new BotCalls(bot, AbortSignal.any([signal, expiry.signal]));
  try {
    await showCode(code.credential);
    for (let offset: number | undefined; ; await calls.pause(POLL_PAUSE_MS)) {
      const poll = { offset, timeout: POLL_SECONDS, allowed_updates: UPDATE_KINDS };
      const updates = await calls.patiently((api, aborts) => api.getUpdates(poll, aborts), retries);
      if (hasExpired()) throw new Error(EXPIRED);
      for (const [index, update] of updates.entries()) {
        const [given, { message }] = [startCodeOf(update), update];
        if (given === undefined || !message?.from) continue;
        if (holderOf(given, [code]))
          return { chatId: message.chat.id, person: message.from, updates: updates.slice(0, index + 1) };
        if ((message.date + 1) * 1000 > madeAt) sayOnce(NO_CODE);
      }
      // A full batch would hide the code behind it.
      const kept = earlier && updates.length < BATCH_SIZE && updates.find((update) => eventOf(update, earlier));
      const last = updates.at(-1);
      if (last) offset = kept ? kept.update_id : last.update_id + 1;
    }
  } finally {
    clearTimeout(timer);
  }
}
