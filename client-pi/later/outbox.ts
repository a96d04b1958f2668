// Answers that no running tool call waits for reach the model as a message.
import type { ExtensionAPI } from "@mariozechner/pi-coding-agent";
import { isRecord } from "../../protocol/plain-data.ts";
import { messageFor } from "../../protocol/result/result.ts";
import { plainLine } from "../../protocol/rich-text/plain-text.ts";
import type { AskResult } from "../../protocol/schemas/details.ts";
import { isNewLine } from "../compat/pi-versions.ts";
import { LOOK_MS } from "../screen/banner.ts";
import type { SessionContext } from "../session-context.ts";
import { contentForPi, emitActions } from "../tool/result.ts";
import type { Message } from "../transcript/calls.ts";
import { ANSWERS_MESSAGE } from "../transcript/entries.ts";

const QUESTION_CHARACTERS = 80;

interface Letter {
  result: AskResult;
  startsTurn: boolean;
  content: Parameters<ExtensionAPI["sendMessage"]>[0]["content"];
  /** How often pi was found busy. */
  waits: number;
  /** Set while the result's images are being read. */
  reading?: Promise<void>;
  /** Set once it has been in pi's queue, which may or may not still hold it after an abort. */
  delivery?: string;
}

const heldNotice = ({ details: { ending, questions } }: AskResult): string =>
  `${ending === "declined" ? "Declined" : "Answered"}: ${plainLine(questions[0]?.question ?? "", QUESTION_CHARACTERS)}\n` +
  "The model gets this before its next step. /ask-user reopen takes it back.";

export function deliveryOf(message: Message): string | undefined {
  const details = message.role === "custom" && message.customType === ANSWERS_MESSAGE ? message.details : undefined;
  return isRecord(details) && typeof details.delivery === "string" ? details.delivery : undefined;
}

/** Holds each result until the last moment, because pi drops what it has queued when a turn is aborted. */
export class Outbox {
  readonly #session: SessionContext;
  #letters: Letter[] = [];
  /** In pi's queue, and not yet in its session. */
  #queued: Letter | undefined;
  #looking: NodeJS.Timeout | undefined;

  constructor(session: SessionContext) {
    const { pi, ctx } = session;
    this.#session = session;
    // Old pi lets a turn run on after its session has ended, when a context can't be read.
    const mayHandOver = (): boolean => this.#letters.length > 0 && !ctx.signal?.aborted;
    const steer = (): Promise<void> | undefined => (mayHandOver() ? this.#steer() : undefined);
    // Each of these hooks is the last one that pi waits for before a model call that is due anyway.
    if (isNewLine(ctx)) {
      pi.on("turn_end", async ({ toolResults }) => {
        if (!mayHandOver() || (toolResults.length === 0 && !ctx.hasPendingMessages())) return;
        await this.#ready();
        for (const letter of this.#letters.splice(0)) this.#send(letter, { triggerTurn: false });
      });
      // A retry starts a run with no turn's end before it.
      pi.on("agent_start", steer);
    } else {
      pi.on("tool_result", steer);
    }
    pi.on("message_end", ({ message }) => {
      const delivery = deliveryOf(message);
      if (!delivery) return;
      if (this.#queued?.delivery === delivery) this.#queued = undefined;
      this.#letters = this.#letters.filter((letter) => letter.delivery !== delivery);
    });
    // If the run ended before pi took the queued letter, the letter goes back to the front of the outbox.
    pi.on("agent_end", () => {
      if (this.#queued) this.#letters.unshift(this.#queued);
      this.#queued = undefined;
      this.#lookIn(LOOK_MS);
    });
  }

  get newest(): AskResult | undefined {
    return (this.#letters.at(-1) ?? this.#queued)?.result;
  }

  add(result: AskResult, startsTurn: boolean): void {
    const { ctx, settings } = this.#session;
    const text = messageFor(result, settings.toolName);
    const letter: Letter = { result, startsTurn, content: text, waits: 0 };
    letter.reading = contentForPi({ ...result, text }, ctx.cwd).then((parts) => {
      if (parts.length > 1) letter.content = parts;
      letter.reading = undefined;
    });
    this.#letters.push(letter);
    this.#lookIn(0);
  }

  /** Removes an unsent result from the outbox, because a tool call will carry it or the user has taken it back. */
  take(key: string): AskResult | undefined {
    const letter = this.#letters.find(({ result, delivery }) => result.details.key === key && !delivery);
    this.#letters = this.#letters.filter((other) => other !== letter);
    return letter?.result;
  }

  /** The branch or the session has been left. */
  clear(): void {
    clearTimeout(this.#looking);
    [this.#queued, this.#letters] = [undefined, []];
  }

  /** Sends the next letter through pi's queue, from which pi takes one message for each model call. */
  async #steer(): Promise<void> {
    await this.#ready();
    if (this.#queued) return;
    this.#queued = this.#letters.shift();
    if (this.#queued) this.#send(this.#queued, { deliverAs: "steer" }, this.#queued.delivery ?? crypto.randomUUID());
  }

  async #ready(): Promise<void> {
    while (this.#letters.some(({ reading }) => reading)) await Promise.all(this.#letters.map(({ reading }) => reading));
  }

  #lookIn(milliseconds: number): void {
    clearTimeout(this.#looking);
    if (this.#letters.length > 0) this.#looking = setTimeout(() => void this.#sendIfIdle(), milliseconds);
  }

  async #sendIfIdle(): Promise<void> {
    await this.#ready();
    if (this.#letters.length === 0 || !this.#session.mayStartTurn()) {
      // An answer is not in the transcript until it is sent, so without a notice it would seem lost.
      for (const letter of this.#letters) if (++letter.waits === 2) this.#session.tell(heldNotice(letter.result));
      return this.#lookIn(LOOK_MS);
    }
    const letters = this.#letters.splice(0);
    const startsTurn = letters.some((letter) => letter.startsTurn);
    for (const letter of letters) this.#send(letter, { triggerTurn: startsTurn && letter === letters.at(-1) });
    this.#session.acknowledgeStored();
  }

  #send(letter: Letter, how: Parameters<ExtensionAPI["sendMessage"]>[1], delivery = letter.delivery): void {
    const { pi } = this.#session;
    const { details } = letter.result;
    // A subagent's mode-switch is not this session's.
    if (!details.origin && !letter.delivery) emitActions(pi, details);
    letter.delivery = delivery;
    const message = { customType: ANSWERS_MESSAGE, display: true, content: letter.content };
    pi.sendMessage({ ...message, details: delivery ? { ...details, delivery } : details }, how);
  }
}
