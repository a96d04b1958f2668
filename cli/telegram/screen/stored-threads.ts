// Which messages belong to which questionnaire. The file holds ids and steps, and no question or answer.
import { join } from "node:path";
import { fieldsIn, isRecord } from "../../../protocol/plain-data.ts";
import type { Closing } from "../../../protocol/schemas/waiting.ts";
import { readStored, writeStoredAtOnce } from "../../../protocol/state-folder/stored-file.ts";
import { messageOf } from "../../../protocol/wire/errors.ts";
import { type PairedChat, telegramDirectory } from "../stored-chat.ts";

/** The file keeps so many that no longer wait, besides those that do. */
const ENDED_KEPT = 200;

/** With no `ending`, it left the list and nothing says why. */
export interface Outcome extends Pick<Closing, "ending" | "answeredOn"> {
  delivery?: "awaited" | "taken" | "notTaken";
}

/** The message that the latest photo replied to, as the rest of its album will, and the page that it went to. */
export interface Album {
  replyTo: number;
  page: number;
}

export type State =
  | { kind: "asking"; step: string; album?: Album }
  /** Its message says only that it is withheld. */
  | { kind: "notice" }
  | { kind: "putOff" }
  | ({ kind: "ended" } & Outcome);

/** One questionnaire in the chat. */
export interface Thread {
  id: string;
  /** A key that is used again gives a new questionnaire the same id, and only this tells the two apart. */
  askedAt: number;
  state: State;
  /** The parts of its latest post. The last part has the buttons, and later the ending. */
  messages: number[];
  /** A tap on this message, or on an earlier one, is late. */
  closedUpTo: number;
  hasRung: boolean;
  /** Its row's `pending`, as it was last seen. */
  isPending: boolean;
  /** An agent waits for it in a dialog or at a prompt of its own. */
  isWait: boolean;
}

interface StoredThreads {
  version: 1;
  /** A message's id means something only in one chat with one bot. */
  botName: string;
  chatId: number;
  /** The one that changed last comes last. */
  threads: Thread[];
}

function isThread(value: unknown): boolean {
  const { id, state, messages, closedUpTo } = fieldsIn(value);
  const hasMessages = Array.isArray(messages) && messages.length > 0;
  return typeof id === "string" && isRecord(state) && hasMessages && [...messages, closedUpTo].every(Number.isInteger);
}

function isStoredThreads(value: unknown): value is StoredThreads {
  const { version, threads } = fieldsIn(value);
  return version === 1 && Array.isArray(threads) && threads.every(isThread);
}

const threadsPath = (): string => join(telegramDirectory(), "messages.json");

export class Threads {
  readonly #owner: Pick<StoredThreads, "botName" | "chatId">;
  readonly #warn: (message: string) => void;
  readonly #byId = new Map<string, Thread>();

  constructor({ botName, chatId }: PairedChat, warn: (message: string) => void) {
    this.#owner = { botName, chatId };
    this.#warn = warn;
  }

  async read(): Promise<void> {
    const reading = await readStored(threadsPath(), isStoredThreads);
    if (reading.kind === "missing") return;
    if (reading.kind !== "found")
      return this.#warn(`${reading.path} can't be read: ${reading.cause}. What waits is sent to Telegram again.`);
    const { botName, chatId, threads } = reading.stored;
    if (botName === this.#owner.botName && chatId === this.#owner.chatId)
      for (const thread of threads) this.#byId.set(thread.id, thread);
  }

  get all(): Thread[] {
    return [...this.#byId.values()];
  }

  get(id: string): Thread | undefined {
    return this.#byId.get(id);
  }

  /** It is on disk on return, since a message that a kill left unnoted would be sent again. */
  set(thread: Thread): void {
    this.#byId.delete(thread.id);
    this.#byId.set(thread.id, thread);
    const ended = this.all.filter(({ state }) => state.kind === "ended");
    for (const { id } of ended.slice(0, -ENDED_KEPT)) this.#byId.delete(id);
    try {
      writeStoredAtOnce(threadsPath(), { version: 1, ...this.#owner, threads: this.all } satisfies StoredThreads);
    } catch (error) {
      this.#warn(`After a restart, what waits will be sent to Telegram again: ${messageOf(error)}`);
    }
  }
}
