// What `doctor` and `phone` say of Telegram.
import { messageOf } from "../../protocol/wire/errors.ts";
import type { Finding } from "../findings.ts";
import { checkBot, NO_PREVIEW, promptly } from "./calls.ts";
import { readCurrentFaults } from "./current-faults.ts";
import { type PairedChat, readPairedChat } from "./stored-chat.ts";

const TEST = "This is a test. Questions can reach this chat.";

async function tryBot(chat: PairedChat, sendsTest: boolean): Promise<void> {
  await checkBot(chat);
  const test = { chat_id: chat.chatId, text: TEST, link_preview_options: NO_PREVIEW };
  if (sendsTest) await promptly(chat, (api, signal) => api.sendMessage(test, signal));
}

async function findingOf(chat: PairedChat, sendsTest: boolean): Promise<Finding> {
  const ownFaults = await tryBot(chat, sendsTest).then(
    () => [],
    (error) => [messageOf(error)],
  );
  const serviceFaults = await readCurrentFaults();
  const faults = new Set([...serviceFaults, ...ownFaults]);
  const pairing = `@${chat.botName} is paired with ${chat.personName}, ${chat.approvals ? "with" : "without"} approvals`;
  const test = sendsTest && ownFaults.length === 0 ? ["A test was sent."] : [];
  const text = [`${pairing}.`, ...faults, ...test].join(" ").replace(/\.$/, "");
  return faults.size > 0 ? { text, isFault: true } : { text };
}

/** Undefined if no chat is paired, and then nothing is contacted. */
export const telegramFinding = (sendsTest: boolean): Promise<Finding | undefined> =>
  readPairedChat().then(
    (chat) => chat && findingOf(chat, sendsTest),
    (error) => ({ text: messageOf(error), isFault: true }),
  );
