// Somebody with Telegram's app, in one chat with the bot of bot-api.js.
import { png } from "./images.js";
import { until } from "./until.js";

const matches = (text, pattern) => (typeof pattern === "string" ? text.includes(pattern) : pattern.test(text));

export class Person {
  #api;

  constructor(api, user, chat = { id: user.id, type: "private", first_name: user.first_name }) {
    this.#api = api;
    this.user = { is_bot: false, ...user };
    this.chat = chat;
  }

  /**
   * The bot's messages in this chat as they are now, oldest first. Each is a copy that later edits leave alone:
   * `{id, text, entities, buttons, labels, replyTo, isSilent, hasPreview, document: {name, text}}`.
   */
  get messages() {
    const shown = this.#api.messages.filter(({ chat, from, isDeleted }) => {
      return chat.id === this.chat.id && from.is_bot && !isDeleted;
    });
    return shown.map((message) => {
      const rows = message.reply_markup?.inline_keyboard ?? [];
      const { file_name: name, file_id: fileId } = message.document ?? {};
      return {
        id: message.message_id,
        text: message.text ?? message.caption ?? "",
        entities: message.entities ?? [],
        buttons: rows.map((row) => row.map(({ text, callback_data: data }) => ({ text, data }))),
        labels: rows.flat().map(({ text }) => text),
        replyTo: message.reply_to_message?.message_id,
        isSilent: message.isSilent,
        hasPreview: message.text !== undefined && !message.link_preview_options?.is_disabled,
        document: name && { name, text: this.#api.files.get(fileId).toString() },
      };
    });
  }

  /** Waits for a message, and resolves with the newest that fits. `pattern` is part of its text, a RegExp or a test. */
  sees(pattern) {
    const fits = typeof pattern === "function" ? pattern : ({ text }) => matches(text, pattern);
    const shown = () => this.messages.map(({ id, text, labels }) => `#${id} ${text}\n[${labels.join(" | ")}]`);
    const refused = () => this.#api.badRequests.map(({ method, refused }) => `${method}: ${refused.description}`);
    return until(
      () => this.messages.findLast(fits),
      () => `a message with ${pattern}. The chat:\n${[...shown(), ...refused()].join("\n\n")}`,
    );
  }

  /**
   * Taps the button whose label is `label`, or else contains or matches it, in the newest message that has one, waiting
   * if none does. With a copy of a `message`, it taps that as it was, like a phone that has not seen the edits yet.
   * Resolves with `{update, answered}`. `answered()` waits for the bot's answer to the tap, and gives its text.
   */
  async tap(label, message = undefined) {
    const buttonIn = ({ buttons }) =>
      buttons.flat().find(({ text }) => text === label) ?? buttons.flat().find(({ text }) => matches(text, label));
    const hasButton = Object.assign((each) => buttonIn(each), { toString: () => `the button ${label}` });
    const tapped = message ?? (await this.sees(hasButton));
    if (!buttonIn(tapped)) throw new Error(`There is no button ${label} among: ${tapped.labels.join(" | ")}`);
    return this.tapData(buttonIn(tapped).data, tapped);
  }

  /** An app can send any data for any message. */
  tapData(data, message) {
    const [id, tap] = [String(9_000_000_000 + this.#api.taps.size), {}];
    this.#api.taps.set(id, tap);
    const shown = { ...this.#stored(message), chat: this.chat };
    const query = { id, from: this.user, message: shown, chat_instance: String(this.chat.id), data };
    const update = this.#api.addUpdate({ callback_query: query });
    const answered = async () => (await until(() => tap.answer !== undefined && tap, "the answer to a tap")).answer;
    return { update, answered };
  }

  /** Opens a link such as `https://t.me/BOT?start=CODE`, and presses Start. */
  start(link) {
    return this.write(`/start ${new URL(link).searchParams.get("start")}`);
  }

  /** Each way to write returns `{id, update}`. */
  write(text) {
    return this.send({ text });
  }

  reply(message, text) {
    return this.send({ text }, message);
  }

  /** Telegram offers a photo in several sizes. With `asFile`, a file name, it is sent as a document. */
  sendPhoto({ bytes = png(), caption, replyTo, asFile, type = "image/png" } = {}) {
    const file = this.#api.addFile(bytes);
    if (asFile) return this.send({ document: { ...file, file_name: asFile, mime_type: type }, caption }, replyTo);
    const thumbnail = { ...this.#api.addFile(png(1, 1)), width: 90, height: 60 };
    return this.send({ photo: [thumbnail, { ...file, width: 1280, height: 853 }], caption }, replyTo);
  }

  /** `content` has fields of the Bot API's `Message`, such as `voice`. */
  send(content, replyTo = undefined) {
    this.#api.chats.set(this.chat.id, this.chat);
    const command = /^\/\w+/.exec(content.text ?? "")?.[0];
    const message = this.#api.addMessage({
      from: this.user,
      chat: this.chat,
      entities: command && [{ type: "bot_command", offset: 0, length: command.length }],
      reply_to_message: replyTo && { ...this.#stored(replyTo), reply_to_message: undefined },
      ...content,
    });
    return { id: message.message_id, update: this.#api.addUpdate({ message }) };
  }

  edit(message, text) {
    const edited = Object.assign(this.#stored(message), { text, edit_date: Math.floor(Date.now() / 1000) });
    return { id: message.id, update: this.#api.addUpdate({ edited_message: edited }) };
  }

  /** The bot is not told. */
  delete(message) {
    this.#stored(message).isDeleted = true;
  }

  block() {
    this.#api.blockedChats.add(this.chat.id);
    this.#changeMembership("member", "kicked");
  }

  unblock() {
    this.#api.blockedChats.delete(this.chat.id);
    this.#changeMembership("kicked", "member");
  }

  #changeMembership(before, after) {
    const change = { old_chat_member: { status: before }, new_chat_member: { status: after } };
    const date = Math.floor(Date.now() / 1000);
    this.#api.addUpdate({ my_chat_member: { chat: this.chat, from: this.user, date, ...change } });
  }

  #stored({ id }) {
    return this.#api.messages.find(({ message_id }) => message_id === id);
  }
}
