// One call to the Bot API, what can go wrong with it, and when it is tried again.
// The token is part of every URL, so no error of grammY or of a request leaves this file.
import { setTimeout as sleep } from "node:timers/promises";
import { Api, GrammyError, HttpError, type RawApi } from "grammy";
import { cleanLine } from "../../protocol/clean-text.ts";
import { codeOf, messageOf } from "../../protocol/wire/errors.ts";
import { fetchWhole } from "./http.ts";
import type { Bot } from "./stored-chat.ts";

const TELEGRAM = "https://api.telegram.org";
/** Telegram would otherwise fetch each link in a message. */
export const NO_PREVIEW = { is_disabled: true };
export const POLL_SECONDS = 30;
/** A connection that died in silence, as when a laptop sleeps, is noticed after this long. */
const CALL_SECONDS = POLL_SECONDS + 15;
/** For a call that a person waits for. */
const PROMPT_CALL_SECONDS = 10;
const DOWNLOAD_MS = 5 * 60_000;
const FIRST_PAUSE_MS = 500;
const SHORT_PAUSE_MS = 3_000;
const LONGEST_PAUSE_MS = 15_000;
export const LONGEST_CONFLICT_PAUSE_MS = 3_000;

type FaultKind = "network" | "limited" | "conflict" | "webhook" | "token" | "blocked" | "refused";

/** Its message is whole sentences for the person, with the fix. */
export class TelegramFault extends Error {
  readonly kind: FaultKind;
  /** How long Telegram asked us to wait. */
  readonly waitMs: number;

  constructor(kind: FaultKind, message: string, waitMs = 0) {
    super(message);
    this.kind = kind;
    this.waitMs = waitMs;
  }
}

export const isFault = (error: unknown, ...kinds: FaultKind[]): boolean =>
  error instanceof TelegramFault && kinds.includes(error.kind);

/** Whether waiting is all that the fault needs. */
export const isPassing = (fault: TelegramFault): boolean => ["network", "limited"].includes(fault.kind);

const webhookFault = (): TelegramFault =>
  new TelegramFault(
    "webhook",
    "This bot has a webhook, so Telegram gives its messages to another program (409). Make a bot for ask-sidecar alone with /newbot at @BotFather, and pair it with `ask-sidecar phone telegram`.",
  );

export const blockedFault = (): TelegramFault =>
  new TelegramFault("blocked", "The bot is blocked in Telegram (403). Open its chat, and unblock it.");

const rootOf = ({ apiRoot }: Bot): string => apiRoot ?? TELEGRAM;

function faultOf(error: unknown, bot: Bot): TelegramFault {
  if (error instanceof TelegramFault) return error;
  const withoutToken = (text: string): string =>
    cleanLine(text.replaceAll(bot.token.slice(bot.token.indexOf(":") + 1), "TOKEN"));
  const unreachable = (cause: string): TelegramFault =>
    new TelegramFault("network", `${new URL(rootOf(bot)).host} can't be reached (${cause}). Check the network.`);
  if (!(error instanceof GrammyError)) {
    const failure = error instanceof HttpError ? error.error : error;
    if (failure instanceof SyntaxError) return unreachable("what answers there is no Bot API");
    return unreachable(withoutToken(codeOf(failure) ?? messageOf(failure)));
  }
  const { error_code: code, parameters } = error;
  const description = withoutToken(String(error.description));
  if (typeof code !== "number") return unreachable("what answers there is no Bot API");
  if (code >= 500) return unreachable(`${code} ${description}`);
  if (code === 401)
    return new TelegramFault(
      "token",
      "Telegram does not accept the bot's token (401): it is mistyped or was revoked. Get it with /token at @BotFather, and give it to `ask-sidecar phone telegram`.",
    );
  if (code === 404 && error.method === "getMe")
    return new TelegramFault("token", `${rootOf(bot)} knows no such bot (404). Check the token, and any --api-root.`);
  if (code === 403) return blockedFault();
  if (code === 409 && /webhook/i.test(description)) return webhookFault();
  if (code === 409)
    return new TelegramFault(
      "conflict",
      "Another program is reading this bot's messages (409), such as ask-sidecar on another computer. Stop it, or give each its own bot.",
    );
  if (code === 429) {
    const seconds = Number(parameters.retry_after) || 1;
    const message = `Telegram limits this bot's requests (429), and asked for a pause of ${seconds} s.`;
    return new TelegramFault("limited", message, seconds * 1000);
  }
  return new TelegramFault("refused", `Telegram refused ${error.method} (${code}): ${description}.`);
}

/** grammY's types name a polyfill of the signal, and its code takes Node's own. */
type Signal = NonNullable<Parameters<Api["getMe"]>[0]> & AbortSignal;

export type BotCall<Result> = (api: RawApi, signal: Signal) => Promise<Result>;

/** Hears of each fault, and says whether to try again. */
type Retries = (fault: TelegramFault) => boolean;

/** The calls of one bot. Each rejects with a `TelegramFault`, or with the signal's reason once that has aborted. */
export class BotCalls {
  readonly #bot: Bot;
  readonly #api: RawApi;
  readonly #signal: AbortSignal;

  constructor(bot: Bot, signal: AbortSignal, timeoutSeconds = CALL_SECONDS) {
    this.#bot = bot;
    this.#signal = signal;
    this.#api = new Api(bot.token, { apiRoot: rootOf(bot), timeoutSeconds, fetch: fetchWhole as never }).raw;
  }

  async once<Result>(call: BotCall<Result>): Promise<Result> {
    this.#signal.throwIfAborted();
    try {
      return await call(this.#api, this.#signal as Signal);
    } catch (error) {
      this.#signal.throwIfAborted();
      throw faultOf(error, this.#bot);
    }
  }

  async patiently<Result>(call: BotCall<Result>, retries: Retries): Promise<Result> {
    for (let pause = FIRST_PAUSE_MS; ; pause *= 2) {
      try {
        return await this.once(call);
      } catch (error) {
        if (!(error instanceof TelegramFault && retries(error))) throw error;
        const longest = error.kind === "conflict" ? LONGEST_CONFLICT_PAUSE_MS : LONGEST_PAUSE_MS;
        await this.pause(error.waitMs || Math.min(pause, longest));
      }
    }
  }

  async pause(milliseconds: number): Promise<void> {
    await sleep(milliseconds, undefined, { signal: this.#signal }).catch(() => this.#signal.throwIfAborted());
  }

  /** The call that fetches a file. The path that Telegram gives expires, so each try asks for a new path. */
  download(fileId: string): BotCall<Buffer> {
    return async (api, signal) => {
      const { file_path: path } = await api.getFile({ file_id: fileId }, signal);
      const url = `${rootOf(this.#bot)}/file/bot${this.#bot.token}/${path}`;
      const response = await fetchWhole(url, { signal: AbortSignal.any([signal, AbortSignal.timeout(DOWNLOAD_MS)]) });
      if (response.status === 200) return response.bytes;
      const refusal = { ok: false, error_code: response.status, description: response.statusText } as const;
      throw new GrammyError("", refusal, "the download", {});
    };
  }
}

/** For a command. It tries once more only if Telegram asks for a short pause. */
export function promptly<Result>(
  bot: Bot,
  call: BotCall<Result>,
  signal = new AbortController().signal,
): Promise<Result> {
  let tries = 0;
  const retries: Retries = ({ kind, waitMs }) => kind === "limited" && waitMs <= SHORT_PAUSE_MS && tries++ === 0;
  return new BotCalls(bot, signal, PROMPT_CALL_SECONDS).patiently(call, retries);
}

/** Resolves with the bot's name if it can be polled. It changes nothing, and ends no other program's poll. */
export async function checkBot(bot: Bot, signal?: AbortSignal): Promise<string> {
  const { username } = await promptly(bot, (api, aborts) => api.getMe(aborts), signal);
  // A server without this method has no webhooks, and a poll would name a webhook too.
  const webhook = await promptly(bot, (api, aborts) => api.getWebhookInfo(aborts), signal).catch((error) => {
    if (!isFault(error, "refused")) throw error;
  });
  if (webhook?.url) throw webhookFault();
  return username;
}
