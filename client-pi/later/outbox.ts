// Answers that no running tool call waits for reach the model as a message.
import type { ExtensionAPI, ExtensionContext } from "@mariozechner/pi-coding-agent";
import { messageFor } from "../../protocol/result/result.ts";
import { plainLine } from "../../protocol/rich-text/plain-text.ts";
import type { AskResult } from "../../protocol/schemas/details.ts";
import { emitActions } from "../tool/actions.ts";
import { contentForPi } from "../tool/content.ts";
import { ANSWERS_MESSAGE } from "../transcript/entries.ts";

/** pi tells no extension when it has become idle. */
const LOOK_MS = 50;
const QUESTION_CHARACTERS = 80;

interface OutboxOptions {
  pi: ExtensionAPI;
  ctx: ExtensionContext;
  toolName: string;
  tell(message: string): void;
  isIdle(): boolean;
  /** pi may have stored something. */
  sent(): void;
}

interface Letter {
  result: AskResult;
  startsTurn: boolean;
  content: Parameters<ExtensionAPI["sendMessage"]>[0]["content"];
  /** How often pi was found busy. */
  waits: number;
  /** Its images have been read. */
  ready: Promise<void>;
  /** Set once it has been in pi's queue, which may or may not still hold it after an abort. */
  delivery?: string;
}

const heldNotice = ({ details: { ending, questions } }: AskResult): string =>
  `${ending === "declined" ? "Declined" : "Answered"}: ${plainLine(questions[0]?.question ?? "", QUESTION_CHARACTERS)}\n` +
  "The model gets this before its next step. /ask-user reopen takes it back.";

/** Holds each result until the last moment, because pi drops what it has queued when a turn is aborted. */
export class Outbox {
  readonly #options: OutboxOptions;
  #letters: Letter[] = [];
  /** In pi's queue, and not yet in its session. */
  #queued: Letter[] = [];
  #looking: NodeJS.Timeout | undefined;

  constructor(options: OutboxOptions) {
    this.#options = options;
  }

  get isEmpty(): boolean {
    return this.#letters.length === 0;
  }

  get newest(): AskResult | undefined {
    return (this.#letters.at(-1) ?? this.#queued.at(-1))?.result;
  }

  add(result: AskResult, startsTurn: boolean): void {
    const { ctx, toolName } = this.#options;
    const text = messageFor(result, toolName);
    const ready = contentForPi({ ...result, text }, ctx.cwd).then((parts) => {
      if (parts.length > 1) letter.content = parts;
    });
    const letter: Letter = { result, startsTurn, content: text, waits: 0, ready };
    this.#letters.push(letter);
    this.#lookIn(0);
  }

  /** For a tool call that will carry the result itself, or a user who takes it back. */
  take(key: string): AskResult | undefined {
    const letter = this.#letters.find(({ result, delivery }) => result.details.key === key && !delivery);
    this.#letters = this.#letters.filter((other) => other !== letter);
    return letter?.result;
  }

  /** The branch or the session has been left. */
  clear(): void {
    clearTimeout(this.#looking);
    [this.#queued, this.#letters] = [[], []];
  }

  /** New pi stores these as its turn ends, ahead of the next model call. */
  async appendToTurn(): Promise<void> {
    await this.#ready();
    for (const letter of this.#letters.splice(0)) this.#send(letter, { triggerTurn: false });
  }

  /** Through pi's queue, from which it takes one message for each model call. */
  async steer(): Promise<void> {
    await this.#ready();
    const letter = this.#queued.length === 0 ? this.#letters.shift() : undefined;
    if (!letter) return;
    this.#queued.push(letter);
    this.#send(letter, { deliverAs: "steer" }, letter.delivery ?? crypto.randomUUID());
  }

  stored(delivery: string): void {
    const isOther = (letter: Letter): boolean => letter.delivery !== delivery;
    [this.#queued, this.#letters] = [this.#queued.filter(isOther), this.#letters.filter(isOther)];
  }

  /** The run has ended, so what pi did not take is ours again. */
  reclaimQueued(): void {
    this.#letters.unshift(...this.#queued.splice(0));
    this.#lookIn(LOOK_MS);
  }

  async #ready(): Promise<void> {
    let last: Letter | undefined;
    while (last !== this.#letters.at(-1)) {
      last = this.#letters.at(-1);
      await Promise.all(this.#letters.map(({ ready }) => ready));
    }
  }

  #lookIn(milliseconds: number): void {
    clearTimeout(this.#looking);
    if (!this.isEmpty) this.#looking = setTimeout(() => void this.#sendIfIdle(), milliseconds);
  }

  async #sendIfIdle(): Promise<void> {
    await this.#ready();
    if (this.isEmpty || !this.#options.isIdle()) {
      // The transcript has nothing of it until then, so it would seem lost.
      for (const letter of this.#letters) if (++letter.waits === 2) this.#options.tell(heldNotice(letter.result));
      return this.#lookIn(LOOK_MS);
    }
    const letters = this.#letters.splice(0);
    const startsTurn = letters.some((letter) => letter.startsTurn);
    for (const letter of letters) this.#send(letter, { triggerTurn: startsTurn && letter === letters.at(-1) });
    this.#options.sent();
  }

  #send(letter: Letter, how: Parameters<ExtensionAPI["sendMessage"]>[1], delivery = letter.delivery): void {
    const { pi } = this.#options;
    const { details } = letter.result;
    // A subagent's mode-switch is not this session's.
    if (!details.origin && !letter.delivery) emitActions(pi, details);
    letter.delivery = delivery;
    const message = { customType: ANSWERS_MESSAGE, display: true, content: letter.content };
    pi.sendMessage({ ...message, details: delivery ? { ...details, delivery } : details }, how);
  }
}
