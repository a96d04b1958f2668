// A stand-in for Telegram's Bot API on loopback, for one bot. It keeps the limits that the API's reference documents,
// and refuses in Telegram's words. bot-people.js has the people who write to the bot.
import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { Person } from "./bot-people.js";
import { onCleanUp } from "./cleanup.js";

export const TOKEN = "7012345678:AAHk3v-standIn_0123456789abcdefghijk";
const BOT = { id: 7012345678, is_bot: true, first_name: "Asks", username: "my_asks_bot" };

/** The reference gives no number for entities, buttons or a row. Those three are what bot libraries assume. */
const LIMITS = { text: 4096, caption: 1024, data: 64, toast: 200, entities: 100, buttons: 100, row: 8 };
const DOWNLOAD_BYTES = 20 * 1024 * 1024;
const UPLOAD_BYTES = 50 * 1024 * 1024;
const NOT_MODIFIED =
  "message is not modified: specified new message content and reply markup are exactly the same as a current content and reply markup of the message";
const OTHER_POLLER =
  "Conflict: terminated by other getUpdates request; make sure that only one bot instance is running";
const WEBHOOK =
  "Conflict: can't use getUpdates method while webhook is active; use deleteWebhook to delete the webhook first";
const DESCRIPTIONS = { 401: "Unauthorized", 404: "Not Found", 409: OTHER_POLLER, 502: "Bad Gateway" };

const refusal = (error_code, description = DESCRIPTIONS[error_code], parameters = undefined) =>
  Object.assign(new Error(description), { reply: { ok: false, error_code, description, parameters } });

function demand(condition, otherwise) {
  if (!condition) throw refusal(400, `Bad Request: ${otherwise}`);
}

/** Telegram trims a text, and moves its entities to match. */
function contentOf({ text = "", entities = [], parse_mode }) {
  demand(!parse_mode, "the stand-in parses no markup");
  demand(text.isWellFormed(), "text must be encoded in UTF-8");
  demand(text.trim(), "message text is empty");
  demand(text.trim().length <= LIMITS.text, "message is too long");
  demand(entities.length <= LIMITS.entities, "ENTITIES_TOO_LONG");
  for (const { offset, length } of entities) {
    const isInside = offset >= 0 && length > 0 && offset + length <= text.length;
    demand(isInside, `entity beginning at UTF-16 offset ${offset} ends after the end of the text`);
    demand(text.slice(offset, offset + length).isWellFormed(), "entity ends in a middle of a UTF-16 symbol");
  }
  const lead = text.length - text.trimStart().length;
  const moved = entities.map((entity) => ({ ...entity, offset: Math.max(0, entity.offset - lead) }));
  return { text: text.trim(), entities: moved.length > 0 ? moved : undefined };
}

function keyboardOf({ reply_markup }) {
  const rows = reply_markup?.inline_keyboard ?? [];
  demand(
    rows.flat().length <= LIMITS.buttons && rows.every((row) => row.length <= LIMITS.row),
    "reply markup is too long",
  );
  for (const { text, callback_data: data } of rows.flat()) {
    demand(text?.trim() && text.isWellFormed(), "can't parse inline keyboard button: text must be UTF-8 and not empty");
    demand(data && Buffer.byteLength(data) <= LIMITS.data, "BUTTON_DATA_INVALID");
  }
  return rows.flat().length > 0 ? { inline_keyboard: rows } : undefined;
}

/** Node's own parser refuses the headers that grammY writes, which Telegram takes. */
function formOf(body, boundary) {
  const form = {};
  for (const part of `\r\n${body.toString("latin1")}`.split(`\r\n--${boundary}`).slice(1, -1)) {
    const at = part.indexOf("\r\n\r\n");
    const head = Buffer.from(part.slice(0, at), "latin1").toString();
    const bytes = Buffer.from(part.slice(at + 4), "latin1");
    const [name, fileName] = [/;\s*name="?([^";\r]+)/, /filename="?([^";\r]+)/].map((each) => each.exec(head)?.[1]);
    if (fileName) form[name] = { name: fileName, bytes };
    else form[name] = /^(chat_id|reply_|disable_)/.test(name) ? JSON.parse(bytes) : bytes.toString();
  }
  return form;
}

class BotApi {
  token = TOKEN;
  /** Every request that reached a method, as `{method, params, at}`, with `refused` if it was. */
  calls = [];
  /** The messages of all chats, oldest first, as they are now. */
  messages = [];
  /** Those that no poll has confirmed. */
  updates = [];
  commands = [];
  webhook = "";
  /** The id of the next update. Telegram picks another at random after a silent week. */
  nextUpdateId = 815_000_001;
  lastUpdate;
  /** By id: `{isOld, answer}`. */
  taps = new Map();
  files = new Map();
  chats = new Map();
  blockedChats = new Set();
  /** The one whom `writePairedChat` pairs. */
  person = new Person(this, { id: 4_200_000_001, first_name: "Ada" });
  stranger = new Person(this, { id: 666_001, first_name: "Mallory" });
  /** The paired person, in a group that the bot is in. */
  personInGroup = new Person(this, this.person.user, { id: -100_123, type: "supergroup", title: "Team" });
  #repeats = [];
  #faults = new Set();
  #poll;
  #isOffline = false;
  #server = createServer((request, response) => this.#serve(request, response));

  async start() {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${this.#server.address().port}`;
    onCleanUp(() => this.#server.close().closeAllConnections());
    return this;
  }

  /** Whether a long poll is waiting. */
  get isPolled() {
    return this.#poll !== undefined;
  }

  /** The requests that were malformed or over a limit. */
  get badRequests() {
    return this.calls.filter(({ refused }) => refused?.error_code === 400);
  }

  callsOf(method) {
    return this.calls.filter((call) => call.method === method);
  }

  /** Drops every connection until `goOnline`. The people can still write, as their phones have another network. */
  goOffline() {
    this.#isOffline = true;
    this.#server.closeAllConnections();
  }

  goOnline() {
    this.#isOffline = false;
  }

  /** Answers with 409, 429 or 502, for `times` calls of `method` or of any. Returns a function that ends the fault. */
  fail(code, { method, times = Infinity, retryAfter = 1 } = {}) {
    const error =
      code === 429
        ? refusal(429, `Too Many Requests: retry after ${retryAfter}`, { retry_after: retryAfter })
        : refusal(code);
    const fault = { method, times, error };
    this.#faults.add(fault);
    if (method === "getUpdates" && this.#poll) this.#poll.end(this.#faultFor(method));
    return () => this.#faults.delete(fault);
  }

  setWebhook(url) {
    this.webhook = url;
    this.#poll?.end(refusal(409, "Conflict: terminated by setWebhook request"));
  }

  revokeToken() {
    this.token = `${BOT.id}:AAF-another_token_0123456789abcdefgh`;
    this.#poll?.end(refusal(401));
  }

  /** Telegram takes the answer to a tap only for a short time. */
  ageTaps() {
    for (const tap of this.taps.values()) tap.isOld = true;
  }

  /** Delivers an update once more, whatever the offset. */
  repeat(update = this.lastUpdate) {
    this.#repeats.push(update);
    this.#poll?.end();
  }

  addUpdate(fields) {
    this.lastUpdate = JSON.parse(JSON.stringify({ update_id: this.nextUpdateId++, ...fields }));
    this.updates.push(this.lastUpdate);
    this.#poll?.end();
    return this.lastUpdate;
  }

  addMessage(fields) {
    const message = { message_id: this.messages.length + 1, date: Math.floor(Date.now() / 1000), ...fields };
    this.messages.push(message);
    return message;
  }

  addFile(bytes) {
    const id = `file${this.files.size + 1}`;
    this.files.set(id, bytes);
    return { file_id: id, file_unique_id: `unique-${id}`, file_size: bytes.length };
  }

  #faultFor(method) {
    const fault = [...this.#faults].find((each) => (each.method ?? method) === method);
    if (fault && --fault.times === 0) this.#faults.delete(fault);
    return fault?.error;
  }

  async #serve(request, response) {
    if (this.#isOffline) return request.socket.destroy();
    const [, isFile, token, method] = /^(\/file)?\/bot([^/]+)\/(.+)$/.exec(request.url) ?? [];
    const call = { method: isFile ? "download" : method, at: Date.now() };
    let reply;
    try {
      const body = await buffer(request);
      const boundary = /boundary=(.+)/.exec(request.headers["content-type"])?.[1];
      call.params = boundary ? formOf(body, boundary) : JSON.parse(body.toString() || "{}");
      this.calls.push(call);
      if (!token) throw refusal(404);
      if (token !== this.token) throw refusal(401);
      const fault = this.#faultFor(call.method);
      if (fault) throw fault;
      const file = isFile && this.files.get(method.replace("photos/", ""));
      if (file) return response.end(file);
      if (!Object.hasOwn(this.#methods, method)) throw refusal(404);
      reply = { ok: true, result: await this.#methods[method](call.params, response) };
    } catch (error) {
      reply = call.refused = error.reply ?? refusal(400, `Bad Request: ${error.message}`).reply;
    }
    response.writeHead(reply.error_code ?? 200, { "content-type": "application/json" }).end(JSON.stringify(reply));
  }

  #chatOf({ chat_id }) {
    demand(this.chats.has(chat_id), "chat not found");
    if (this.blockedChats.has(chat_id)) throw refusal(403, "Forbidden: bot was blocked by the user");
    return this.chats.get(chat_id);
  }

  #find(chat, id) {
    return this.messages.find((each) => each.chat.id === chat.id && each.message_id === id && !each.isDeleted);
  }

  #send(params, content) {
    const chat = this.#chatOf(params);
    const { message_id: replyTo, allow_sending_without_reply: mayBeGone } = params.reply_parameters ?? {};
    const replied = this.#find(chat, replyTo);
    demand(!replyTo || replied || mayBeGone, "message to be replied not found");
    return this.addMessage({
      from: BOT,
      chat,
      ...content,
      reply_markup: keyboardOf(params),
      reply_to_message: replied && { ...replied, reply_to_message: undefined },
      link_preview_options: params.link_preview_options,
      isSilent: params.disable_notification === true,
    });
  }

  #edit(params, content) {
    const message = this.#find(this.#chatOf(params), params.message_id);
    demand(message, "message to edit not found");
    demand(message.from === BOT, "message can't be edited");
    demand(!content || message.text, "there is no text in the message to edit");
    const changes = { ...content, reply_markup: keyboardOf(params) };
    const differs = ([name, value]) => JSON.stringify(value) !== JSON.stringify(message[name]);
    demand(Object.entries(changes).some(differs), NOT_MODIFIED);
    return Object.assign(message, changes, content && { link_preview_options: params.link_preview_options });
  }

  async #getUpdates({ offset = 0, limit = 100, timeout = 0 }, response) {
    if (this.webhook) throw refusal(409, WEBHOOK);
    this.#poll?.end(refusal(409));
    const confirm = () => {
      this.updates = offset < 0 ? this.updates.slice(offset) : this.updates.filter((each) => each.update_id >= offset);
    };
    confirm();
    if (this.updates.length + this.#repeats.length === 0 && timeout > 0) {
      await new Promise((resolve, reject) => {
        const poll = {
          end: (error) => {
            clearTimeout(timer);
            if (this.#poll === poll) this.#poll = undefined;
            return error ? reject(error) : resolve();
          },
        };
        const timer = setTimeout(poll.end, timeout * 1000);
        response.on("close", () => poll.end());
        this.#poll = poll;
      });
      if (response.destroyed) return [];
      confirm();
    }
    return [...this.#repeats.splice(0), ...this.updates].slice(0, Math.min(limit, 100));
  }

  #methods = {
    getMe: () => BOT,
    getWebhookInfo: () => ({
      url: this.webhook,
      has_custom_certificate: false,
      pending_update_count: this.updates.length,
    }),
    getUpdates: (params, response) => this.#getUpdates(params, response),
    sendMessage: (params) => this.#send(params, contentOf(params)),
    editMessageText: (params) => this.#edit(params, contentOf(params)),
    editMessageReplyMarkup: (params) => this.#edit(params),
    sendDocument: (params) => {
      const file = params[String(params.document).replace("attach://", "")] ?? params.document;
      demand(file?.bytes?.length, "file must be non-empty");
      if (file.bytes.length > UPLOAD_BYTES) throw refusal(413, "Request Entity Too Large");
      demand((params.caption ?? "").length <= LIMITS.caption, "message caption is too long");
      const document = { ...this.addFile(file.bytes), file_name: file.name };
      return this.#send(params, { document, caption: params.caption });
    },
    answerCallbackQuery: ({ callback_query_id: id, text = "" }) => {
      const tap = this.taps.get(id);
      const isOpen = tap && !tap.isOld && tap.answer === undefined;
      demand(isOpen, "query is too old and response timeout expired or query ID is invalid");
      demand(text.length <= LIMITS.toast, "MESSAGE_TOO_LONG");
      tap.answer = text;
      return true;
    },
    getFile: ({ file_id }) => {
      const bytes = this.files.get(file_id);
      demand(bytes, "invalid file_id");
      demand(bytes.length <= DOWNLOAD_BYTES, "file is too big");
      return { file_id, file_unique_id: `unique-${file_id}`, file_size: bytes.length, file_path: `photos/${file_id}` };
    },
    setMyCommands: ({ commands, scope }) => {
      if (scope?.chat_id) this.#chatOf(scope);
      demand(commands.length <= 100, "BOT_COMMANDS_TOO_MUCH");
      for (const { command, description } of commands) {
        demand(/^[a-z0-9_]{1,32}$/.test(command), "BOT_COMMAND_INVALID");
        demand(description && description.length <= 256, "BOT_COMMAND_DESCRIPTION_INVALID");
      }
      this.commands = commands;
      return true;
    },
  };
}

/** It stops when the test ends. */
export const startBotApi = () => new BotApi().start();

/** Stores what `phone telegram` would after pairing `api.person`, and returns it. */
export function writePairedChat(scratch, api, fields = {}) {
  const { user, chat } = api.person;
  api.chats.set(chat.id, chat);
  const paired = {
    version: 1,
    token: api.token,
    apiRoot: api.url,
    botName: BOT.username,
    chatId: chat.id,
    userId: user.id,
    personName: user.first_name,
    approvals: false,
    ...fields,
  };
  scratch.write(`${scratch.stateDir}/telegram/chat.json`, paired);
  return paired;
}
