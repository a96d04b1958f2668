// Pairs a chat, and undoes that. Nothing is stored before the chat has sent its code.
import type { Update } from "grammy/types";
import { cleanLine } from "../../protocol/clean-text.ts";
import { defined } from "../../protocol/plain-data.ts";
import { messageOf } from "../../protocol/wire/errors.ts";
import { withFolderFix } from "../exit.ts";
import { outliveReaders, printLink, say } from "../web/pairing-link.ts";
import { BotCalls, checkBot, isPassing, NO_PREVIEW } from "./calls.ts";
import { waitForChat } from "./pairing.ts";
import { askAboutApprovals, hasKeyboard, readToken } from "./prompts.ts";
import { type Bot, forgetConversation, type PairedChat, readPairedChat, writePairedChat } from "./stored-chat.ts";
import { HandledUpdates } from "./updates.ts";

export { removePairedChat as removeTelegram } from "./stored-chat.ts";

export interface TelegramOptions {
  tokenFile?: string;
  apiRoot?: string;
  /** Without it, a person at a terminal is asked. */
  approvals?: boolean;
  /** Ends a prompt, or the wait for the chat. */
  signal: AbortSignal;
}

const NOTICE =
  "Telegram can read what is sent: your agents' questions, their context and your answers. Chats with bots are not end-to-end encrypted. A secret question is never sent.";
const GREETING = "Paired. Questions that wait for you on your computer come to this chat. /list shows who waits.";
const COMMANDS = [{ command: "list", description: "Show who waits for an answer" }];
const GREETING_MS = 10_000;

const aboutApprovals = (approvals: boolean): string =>
  approvals
    ? "Approvals and plans are sent to this chat, with their buttons."
    : "For an approval or a plan, the chat only says who waits. `ask-sidecar phone telegram --approvals` changes that.";

function readApiRoot(given: string): string {
  const url = URL.canParse(given) ? new URL(given) : undefined;
  // The error does not quote the address, which may hold the token.
  if (!url || !/^https?:$/.test(url.protocol) || url.href !== url.origin + url.pathname || /\/bot\d+:/.test(url.href))
    throw new Error(
      "--api-root must be the address of a Bot API server with no token, password or query, such as http://localhost:8081.",
    );
  return url.href.replace(/\/+$/, "");
}

/** A token starts with its bot's id, which stays when the token is revoked. */
const isSameBot = (one: Bot, other: Bot): boolean => one.token.split(":")[0] === other.token.split(":")[0];

async function store(chat: PairedChat, isSameChat: boolean, updates: Update[]): Promise<void> {
  try {
    await writePairedChat(chat);
    if (!isSameChat) await forgetConversation();
    await (await HandledUpdates.read()).add(...updates);
  } catch (error) {
    throw new Error(withFolderFix(error));
  }
}

/** The chat is paired even if this fails. */
async function greet(chat: PairedChat, offset: number): Promise<void> {
  const calls = new BotCalls(chat, AbortSignal.timeout(GREETING_MS));
  const { chatId: chat_id } = chat;
  // Neither is needed: the service skips the updates of the pairing, and /list works without the menu.
  const niceties = Promise.allSettled([
    calls.once((api, signal) => api.getUpdates({ offset, limit: 1 }, signal)),
    calls.once((api, signal) => api.setMyCommands({ commands: COMMANDS, scope: { type: "chat", chat_id } }, signal)),
  ]);
  const greeting = { chat_id, text: GREETING, link_preview_options: NO_PREVIEW };
  await calls
    .patiently((api, signal) => api.sendMessage(greeting, signal), isPassing)
    .catch((error) => say(`The chat could not be greeted: ${messageOf(error)}`));
  await niceties;
}

/** No other program may poll the bot meanwhile, the service included. */
export async function setUpTelegram(options: TelegramOptions): Promise<void> {
  const { tokenFile, signal } = options;
  const apiRoot = options.apiRoot === undefined ? undefined : readApiRoot(options.apiRoot);
  // A damaged file is what a new pairing mends.
  const earlier = await readPairedChat().catch(() => undefined);
  outliveReaders();
  say(NOTICE);

  const token = await readToken(tokenFile, earlier, signal);
  const sameBot = earlier && isSameBot(earlier, { token }) ? earlier : undefined;
  const bot = defined({ token, apiRoot: apiRoot ?? sameBot?.apiRoot });
  const botName = await checkBot(bot, signal);
  const approvals = options.approvals ?? (hasKeyboard() && (await askAboutApprovals(signal)));
  const status = "Open the link on your phone, and press Start. It works once, within ten minutes.";
  const showCode = (code: string): Promise<void> =>
    printLink({ link: `https://t.me/${botName}?start=${code}`, notes: [] }, { status, isNew: true, opens: false });
  const { chatId, person, updates } = await waitForChat(bot, { earlier: sameBot, signal, showCode, say });

  const personName = cleanLine([person.first_name, person.last_name].filter(Boolean).join(" "));
  const chat: PairedChat = { version: 1, ...bot, botName, chatId, userId: person.id, personName, approvals };
  await store(chat, sameBot?.chatId === chatId, updates);
  say(`Paired @${botName} with ${personName}${person.username ? ` (@${person.username})` : ""}.`);
  say(aboutApprovals(approvals));
  await greet(chat, Math.max(...updates.map(({ update_id }) => update_id)) + 1);
}
