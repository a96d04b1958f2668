// The paired chat, as the conversation sees it: messages go out in order, and what the person does comes in once.
import { InputFile } from "grammy";
import type { InlineKeyboardMarkup, MessageEntity, ReplyParameters, Update } from "grammy/types";
import { messageOf } from "../../protocol/wire/errors.ts";
import {
  type BotCall,
  BotCalls,
  blockedFault,
  isFault,
  isPassing,
  LONGEST_CONFLICT_PAUSE_MS,
  NO_PREVIEW,
  POLL_SECONDS,
  type TelegramFault,
} from "./calls.ts";
import { CurrentFaults } from "./current-faults.ts";
import type { PairedChat } from "./stored-chat.ts";
import { type ChatEvent, eventOf, HandledUpdates, UPDATE_KINDS } from "./updates.ts";

export type { ChatEvent };
export type Entity = MessageEntity;

export interface Button {
  text: string;
  /** At most 64 bytes. */
  data: string;
}

interface Content {
  text: string;
  entities?: Entity[];
  buttons?: Button[][];
}

type Handle = (event: ChatEvent) => Promise<void> | void;

/** Update ids start anew after a silent week, and an offset from before then could confirm updates that nobody read. */
const OFFSET_LIFE_MS = 24 * 3_600_000;
/** Two pollers end each other's polls in turn, so a conflict is over only when a poll has outlasted the other's pause. */
const CONFLICT_POLL_SECONDS = LONGEST_CONFLICT_PAUSE_MS / 1000 + 2;
/** For a server that does not hold a poll open. */
const SHORTEST_EMPTY_POLL_MS = 500;
const HANDLING_PAUSES_MS = [500, 2_000];

const keyboardOf = (buttons: Button[][] = []): InlineKeyboardMarkup => ({
  inline_keyboard: buttons.map((row) => row.map(({ text, data }) => ({ text, callback_data: data }))),
});

/** The person may have deleted the message. */
const replyingTo = (messageId: number | undefined): ReplyParameters | undefined =>
  messageId === undefined ? undefined : { message_id: messageId, allow_sending_without_reply: true };

const unless =
  (harmless: RegExp) =>
  (error: unknown): void => {
    if (!(isFault(error, "refused") && harmless.test(messageOf(error)))) throw error;
  };

export class Chat {
  readonly #paired: PairedChat;
  readonly #warn: (message: string) => void;
  readonly #closing = new AbortController();
  readonly #calls: BotCalls;
  readonly #faults = new CurrentFaults();
  #lastCall: Promise<unknown> = Promise.resolve();

  constructor(paired: PairedChat, { warn = () => {} }: { warn?: (message: string) => void } = {}) {
    this.#paired = paired;
    this.#warn = warn;
    this.#calls = new BotCalls(paired, this.#closing.signal);
  }

  /** Resolves with the message's id. */
  async send({ text, entities, buttons, replyTo, silent }: Content & { replyTo?: number; silent?: boolean }) {
    const message = {
      chat_id: this.#paired.chatId,
      text,
      entities,
      link_preview_options: NO_PREVIEW,
      reply_markup: buttons?.length ? keyboardOf(buttons) : undefined,
      reply_parameters: replyingTo(replyTo),
      disable_notification: silent,
    };
    return (await this.#inOrder((api, signal) => api.sendMessage(message, signal))).message_id;
  }

  /** Without `text`, the text stays. Without `buttons`, the message loses its buttons. */
  async edit(messageId: number, { text, entities, buttons }: Partial<Content>): Promise<void> {
    const edit = { chat_id: this.#paired.chatId, message_id: messageId, reply_markup: keyboardOf(buttons) };
    await this.#inOrder((api, signal) =>
      text === undefined
        ? api.editMessageReplyMarkup(edit, signal)
        : api.editMessageText({ ...edit, text, entities, link_preview_options: NO_PREVIEW }, signal),
    ).catch(unless(/message is not modified/i));
  }

  /** Resolves with the message's id. */
  async sendDocument(file: { name: string; text: string; caption?: string; replyTo?: number; silent?: boolean }) {
    const message = {
      chat_id: this.#paired.chatId,
      // grammY writes the name into a header, without quotes.
      document: new InputFile(Buffer.from(file.text), file.name.replace(/[^\p{L}\p{N}.-]+/gu, "_")),
      caption: file.caption,
      reply_parameters: replyingTo(file.replyTo),
      disable_notification: file.silent,
    };
    return (await this.#inOrder((api, signal) => api.sendDocument(message, signal))).message_id;
  }

  /** `text` has at most 200 characters. A tap that waited for the service is too old to answer, which is no fault. */
  async answerTap(tapId: string, text?: string): Promise<void> {
    const answer = { callback_query_id: tapId, text };
    await this.#inOrder((api, signal) => api.answerCallbackQuery(answer, signal)).catch(unless(/query is too old/i));
  }

  /** Telegram refuses a file of more than 20 MB. */
  download(fileId: string): Promise<Buffer> {
    return this.#inOrder(this.#calls.download(fileId));
  }

  /** Resolves once the chat is closed, and never rejects. */
  async listen(handle: Handle): Promise<void> {
    const handled = await HandledUpdates.read();
    let next: { offset: number; expiresAt: number } | undefined;
    try {
      for (;;) {
        const startedAt = performance.now();
        const updates = await this.#poll(() => (next && Date.now() < next.expiresAt ? next.offset : undefined));
        for (const update of updates) await this.#take(update, handled, handle);
        const last = updates.at(-1);
        if (last) next = { offset: last.update_id + 1, expiresAt: Date.now() + OFFSET_LIFE_MS };
        else await this.#calls.pause(Math.max(0, startedAt + SHORTEST_EMPTY_POLL_MS - performance.now()));
      }
    } catch (error) {
      if (!this.#closing.signal.aborted) this.#faults.set("listening", `It stopped listening: ${messageOf(error)}`);
    }
  }

  /** Calls that have not succeeded yet reject. */
  close(): void {
    this.#closing.abort(new Error("The Telegram chat is closed."));
    for (const activity of ["listening", "sending"] as const) this.#faults.set(activity);
  }

  #inOrder<Result>(call: BotCall<Result>): Promise<Result> {
    const retries = (fault: TelegramFault): boolean => {
      // The poll reports a bad token, and a refusal is about one message only.
      this.#faults.set("sending", isFault(fault, "refused", "token") ? undefined : fault.message);
      return isPassing(fault);
    };
    const turn = this.#lastCall.then(async () => {
      const result = await this.#calls.patiently(call, retries);
      this.#faults.set("sending");
      return result;
    });
    this.#lastCall = turn.catch(() => {});
    return turn;
  }

  async #poll(offset: () => number | undefined): Promise<Update[]> {
    let timeout = POLL_SECONDS;
    const retries = (fault: TelegramFault): boolean => {
      this.#faults.set("listening", fault.message);
      // A short poll shows sooner that the fault is over.
      timeout = fault.kind === "conflict" ? CONFLICT_POLL_SECONDS : 0;
      return true;
    };
    const updates = await this.#calls.patiently(
      (api, signal) => api.getUpdates({ offset: offset(), timeout, allowed_updates: UPDATE_KINDS }, signal),
      retries,
    );
    this.#faults.set("listening");
    return updates;
  }

  async #take(update: Update, handled: HandledUpdates, handle: Handle): Promise<void> {
    this.#closing.signal.throwIfAborted();
    const membership = update.my_chat_member;
    if (membership?.chat.id === this.#paired.chatId)
      this.#faults.set("sending", membership.new_chat_member.status === "kicked" ? blockedFault().message : undefined);
    const event = eventOf(update, this.#paired);
    if (!event || handled.has(update)) return;
    await this.#handlePatiently(event, handle);
    await handled.add(update).catch((error) => this.#warn(`A Telegram update was not noted: ${messageOf(error)}`));
  }

  /** An update that keeps failing must not hold up all later updates, so in the end the person is told instead. */
  async #handlePatiently(event: ChatEvent, handle: Handle): Promise<void> {
    for (const pause of [...HANDLING_PAUSES_MS, undefined]) {
      try {
        return await handle(event);
      } catch (error) {
        this.#closing.signal.throwIfAborted();
        if (pause) await this.#calls.pause(pause);
        else {
          this.#warn(`What was sent in Telegram could not be handled: ${messageOf(error)}`);
          const text = "That could not be handled. Try again, or run ask-sidecar doctor on your computer.";
          await this.send({ text, replyTo: event.messageId }).catch(() => this.#closing.signal.throwIfAborted());
        }
      }
    }
  }
}
