// The paired chat as a screen of every sidecar. docs/contributing/telegram.md says how it works.
import type { SharedLink } from "../../../client/inbox/shared-link.ts";
import { Chat, type ChatEvent } from "../bot-api.ts";
import type { PairedChat } from "../stored-chat.ts";
import { Answering, removePhotos, type WhyUnused } from "./answering.ts";
import { pressIn, tagOf } from "./buttons.ts";
import { Silent } from "./dialog-link.ts";
import { listOf } from "./list.ts";
import { Posts } from "./posts.ts";
import { Questions } from "./questions.ts";
import { Threads } from "./stored-threads.ts";
import { SAYS } from "./words.ts";

const COMMAND = /^\/(\w+)(?:@\w+)?(?:\s|$)/i;

/** Resolves without waiting for Telegram or for any sidecar. */
export async function runTelegramScreen(
  paired: PairedChat,
  service: { sidecar: SharedLink; warn(message: string): void },
): Promise<{ close(): Promise<void> }> {
  let isClosed = false;
  const warn = (message: string): void => (isClosed ? undefined : service.warn(message));
  const threads = new Threads(paired, warn);
  await Promise.all([threads.read(), removePhotos()]);
  const chat = new Chat(paired, { warn });
  const posts: Posts = new Posts(chat, threads, (id) => sidecars.rowOf(id));
  const parts = { threads, posts, warn };
  const questions = new Questions(paired, service.sidecar, parts);
  const { sidecars } = questions;
  const answers = new Answering(chat, questions, parts);

  async function takeTap(messageId: number, data: string): Promise<WhyUnused> {
    const press = pressIn(data);
    if (!press) return SAYS.lateTap;
    const find = () => [...sidecars.rows, ...threads.all].find(({ id }) => tagOf(id) === press.tag);
    const { id } = find() ?? (await sidecars.started.then(find)) ?? {};
    if (id === undefined) return SAYS.gone;
    if (press.action !== "show") return answers.tap(id, messageId, press);
    return questions.inTurn(id, async () => {
      const row = sidecars.rowOf(id);
      return row && (await questions.show(row)) ? undefined : (row?.withheld ?? SAYS.gone);
    });
  }

  async function takeCommand(name: string): Promise<WhyUnused> {
    // Unblocking a bot sends /start, and nothing could be sent while it was blocked.
    questions.followAll();
    if (name !== "list") return SAYS.help;
    for (const message of listOf(await sidecars.freshRows(), Date.now())) await chat.send({ ...message, silent: true });
    return undefined;
  }

  async function take(event: ChatEvent): Promise<WhyUnused> {
    switch (event.kind) {
      case "tap":
        return takeTap(event.messageId, event.data);
      case "text": {
        if (event.replyTo !== undefined) return answers.text(event.text, event.replyTo);
        const command = COMMAND.exec(event.text)?.[1];
        if (command) return takeCommand(command.toLowerCase());
        return sidecars.rows.some(({ secret }) => secret) ? `${SAYS.noSecret} ${SAYS.noReply}` : SAYS.noReply;
      }
      case "photo":
        return event.replyTo === undefined ? SAYS.noReply : answers.photo(event, event.replyTo);
      case "edited":
      case "other":
        return SAYS[event.kind];
    }
  }

  /** If a sidecar dies meanwhile this rejects, and the chat brings the event again. */
  async function handle(event: ChatEvent): Promise<void> {
    const said = await take(event).catch((error) => (error instanceof Silent ? SAYS.silent : Promise.reject(error)));
    // A tap's answer shows only for a moment, and not at all if the tap waited for the service.
    const mustLast = event.kind !== "tap" || said === SAYS.silent;
    if (event.kind === "tap") await chat.answerTap(event.tapId, said);
    if (said && mustLast) await chat.send({ text: said, replyTo: event.messageId, silent: true });
  }

  sidecars.start();
  void chat.listen(handle);
  return {
    async close() {
      isClosed = true;
      chat.close();
      sidecars.close();
    },
  };
}
