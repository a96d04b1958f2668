// Lists a turn that ends in a question, and gives pi the reply as the user's own message.
import { setTimeout as sleep } from "node:timers/promises";
import { noteError } from "../../client/waits/adapter-faults.ts";
import { agentNameIn } from "../compat/pi-subagents.ts";
import { onTurnOver } from "../compat/pi-versions.ts";
import type { Outbox } from "../later/outbox.ts";
import type { PendingQuestions } from "../later/pending-questions.ts";
import { LOOK_MS } from "../screen/banner.ts";
import type { SessionContext } from "../session-context.ts";
import { readBranch } from "../transcript/calls.ts";
import { closingMessage, textOf } from "../transcript/conversation.ts";
import { detailsIn } from "../transcript/entries.ts";
import { AGENT, reportFromPi } from "./report.ts";

/** No event tells of a message that pi refused, as when it has no key for the model. pi then stays idle for this long. */
const REFUSED_MS = 5000;

interface Session extends SessionContext {
  readonly shared: { script: string };
  readonly pending: PendingQuestions;
  readonly outbox: Outbox;
  readonly branchLeft: AbortSignal;
}

/** A reply that pi has been given, and that is not in its conversation yet. */
interface SentReply {
  text: string;
  /** Somebody else sent a message at the same time, so the next user message may be theirs. */
  hasRival: boolean;
  hasArrived: boolean;
}

export class ReplyRow {
  readonly #session: Session;
  #listed: AbortController | undefined;
  #sent: SentReply | undefined;

  constructor(session: Session) {
    this.#session = session;
    const { pi, ctx, hasTerminal } = session;
    if (!hasTerminal) return;
    onTurnOver(pi, ctx, () => {
      this.#list().catch((error) => noteError(AGENT, "A closing question could not be listed", error));
    });
    pi.on("input", ({ source, text }) => {
      this.withdraw();
      if (this.#sent && (source !== "extension" || text !== this.#sent.text)) this.#sent.hasRival = true;
    });
    pi.on("agent_start", () => this.withdraw());
    pi.on("message_start", ({ message }) => {
      const sent = this.#sent;
      // Another extension may rewrite a message, so its text is compared only when there is a doubt.
      if (sent && message.role === "user") sent.hasArrived ||= !sent.hasRival || textOf(message) === sent.text;
    });
  }

  withdraw(): void {
    this.#listed?.abort();
  }

  async #list(): Promise<void> {
    const { pi, ctx, shared, branchLeft } = this.#session;
    this.withdraw();
    if (branchLeft.aborted || !closingMessage(ctx)) return;
    this.#listed = new AbortController();
    const signal = AbortSignal.any([this.#listed.signal, branchLeft]);
    // A compaction may follow, or another extension may start the next turn.
    await sleep(LOOK_MS);
    await this.#untilIdle(signal);
    if (signal.aborted || agentNameIn(ctx.getSystemPrompt()) || this.#hasOwnQuestion()) return;
    const answered = await reportFromPi({ pi, ctx, script: shared.script }, { kind: "reply" }, signal);
    if (answered?.answer.kind !== "text") return answered?.notTaken();
    await this.#untilIdle(signal);
    if (!signal.aborted && (await this.#send(answered.answer.text))) await answered.taken();
    else answered.notTaken();
  }

  /** A question that this turn left for later has a row already, and its answer starts the next turn. */
  #hasOwnQuestion(): boolean {
    const { pending, outbox } = this.#session;
    const branch = readBranch(this.#session);
    const turn = branch.slice(branch.findLastIndex(({ message }) => message?.role === "user") + 1);
    return outbox.newest !== undefined || turn.some(({ entry }) => pending.isOpen(detailsIn(entry)?.key ?? ""));
  }

  async #untilIdle(signal: AbortSignal): Promise<void> {
    while (!signal.aborted && !this.#session.mayStartTurn()) await sleep(LOOK_MS);
  }

  /** Resolves with whether pi took the text. pi runs no command and expands no template in an extension's message. */
  async #send(text: string): Promise<boolean> {
    const { pi, branchLeft, mayStartTurn } = this.#session;
    const sent = { text, hasRival: false, hasArrived: false };
    this.#sent = sent;
    pi.sendUserMessage(text);
    for (let idleMs = 0; !sent.hasArrived && !branchLeft.aborted && idleMs < REFUSED_MS; await sleep(LOOK_MS)) {
      if (sent.hasRival || mayStartTurn()) idleMs += LOOK_MS;
    }
    if (this.#sent === sent) this.#sent = undefined;
    return sent.hasArrived;
  }
}
