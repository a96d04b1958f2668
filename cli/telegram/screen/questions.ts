// Keeps the chat in step with what waits: a question is sent when its push is due, and closed when it ends.
import { EventEmitter, once } from "node:events";
import type { SharedLink } from "../../../client/inbox/shared-link.ts";
import type { WaitingRow } from "../../../client/inbox/waiting-rows.ts";
import { plainLine } from "../../../protocol/rich-text/plain-text.ts";
import type { PastQuestionnaire } from "../../../protocol/schemas/journal.ts";
import type { Closing } from "../../../protocol/schemas/waiting.ts";
import { Disconnected, messageOf } from "../../../protocol/wire/errors.ts";
import type { PairedChat } from "../stored-chat.ts";
import { Silent } from "./dialog-link.ts";
import type { Posts } from "./posts.ts";
import { Sidecars } from "./sidecars.ts";
import type { Outcome, Thread, Threads } from "./stored-threads.ts";
import { type StyledText, styled } from "./styled-text.ts";
import { Turns } from "./turns.ts";
import { endingOf, FOOTERS, summaryOf } from "./words.ts";

const QUESTION_CHARACTERS = 200;

export interface ChatParts {
  threads: Threads;
  posts: Posts;
  warn(message: string): void;
}

/** What has been heard of a questionnaire since the chat was last brought up to date with it. */
interface News {
  closing?: Closing;
  isTaken?: boolean;
}

const isUnsettled = ({ state }: Thread): boolean =>
  state.kind !== "ended" || state.delivery === "awaited" || state.delivery === "notTaken";

/** A row changes with each second of a countdown, and only this much of it changes the chat. */
const standingOf = ({ askedAt, pushed, withheld, pending, isAway }: WaitingRow): string =>
  [askedAt, pushed, withheld, pending, isAway].join();

function deliveryOf({ ending }: Closing, past?: PastQuestionnaire, isTaken?: boolean): Outcome["delivery"] {
  if (ending !== "submitted" && ending !== "redirected") return undefined;
  if (past?.details.ending === ending && !past.awaited) return past.isNotTaken ? "notTaken" : "taken";
  return isTaken === undefined ? "awaited" : isTaken ? "taken" : "notTaken";
}

function summaryIn(past: PastQuestionnaire | undefined): StyledText {
  if (!past) return styled();
  const question = plainLine(past.details.questions[0]?.question ?? "", QUESTION_CHARACTERS);
  return styled(...summaryOf({ asker: past.asker?.name ?? "", folder: past.asker?.cwd, question }));
}

export class Questions {
  readonly sidecars: Sidecars;
  readonly #parts: ChatParts;
  readonly #turns = new Turns();
  /** By id, for each questionnaire that waits for its turn to be followed. */
  readonly #news = new Map<string, News>();
  readonly #events = new EventEmitter();
  #standings = new Map<string, string>();

  constructor(chat: PairedChat, shared: SharedLink, parts: ChatParts) {
    this.#parts = parts;
    this.sidecars = new Sidecars(chat, shared, {
      rowsChanged: () => this.#followRows(),
      sidecarsChanged: () => this.followAll(),
      removed: (id, closing) => this.#followSoon(id, { closing }),
      journalChanged: ({ id, isTaken }) => this.#followSoon(id, isTaken === undefined ? {} : { isTaken }),
      warn: parts.warn,
    });
  }

  /** It also tries again whatever failed before. */
  followAll(): void {
    for (const { id } of [...this.#parts.threads.all.filter(isUnsettled), ...this.sidecars.rows]) this.#followSoon(id);
  }

  /**
   * Runs `task` while nothing else changes this questionnaire's messages. It first waits for a questionnaire that may
   * come back, so that what the person did during a restart counts.
   */
  async inTurn<Value>(id: string, task: () => Promise<Value>): Promise<Value> {
    while (this.#mayComeBack(id)) await once(this.#events, "followed");
    return this.#turns.run(id, task);
  }

  /** Sends the questionnaire's present step. Resolves with false if it can't be opened. */
  async show(row: WaitingRow, isPush = false): Promise<boolean> {
    const { threads, posts } = this.#parts;
    const dialog = await this.sidecars.linkOf(row.id)?.visit(row.id, async ({ dialog }) => dialog);
    if (!dialog) return false;
    const thread = threads.get(row.id);
    if (thread && thread.state.kind !== "ended") await posts.close(thread, FOOTERS.moved);
    await posts.sendDialog(row, dialog, { isPush });
    return true;
  }

  #mayComeBack(id: string): boolean {
    const row = this.sidecars.rowOf(id);
    if (row) return row.isAway === true;
    return this.sidecars.isStarting && this.#parts.threads.get(id)?.state.kind === "asking";
  }

  /** Whether a questionnaire that had no row has one by now, or may get one as the sidecars attach. */
  #mayBeListed({ id, askedAt }: Thread): boolean {
    const row = this.sidecars.rowOf(id);
    return row ? row.askedAt === askedAt : this.sidecars.isStarting;
  }

  #followRows(): void {
    const before = this.#standings;
    this.#standings = new Map(this.sidecars.rows.map((row) => [row.id, standingOf(row)]));
    for (const [id, standing] of this.#standings) if (before.get(id) !== standing) this.#followSoon(id);
  }

  #followSoon(id: string, more: News = {}): void {
    const news = this.#news.get(id);
    this.#news.set(id, { ...news, ...more });
    if (news) return;
    void this.#turns
      .run(id, () => this.#follow(id))
      .catch((error) => {
        // Such a sidecar's questions are followed again when it is back.
        if (error instanceof Silent || error instanceof Disconnected) return;
        this.#parts.warn(`A question could not be shown in Telegram: ${messageOf(error)}`);
      })
      .finally(() => this.#events.emit("followed"));
  }

  async #follow(id: string): Promise<void> {
    const { closing, isTaken } = this.#news.get(id) ?? {};
    this.#news.delete(id);
    const [thread, row] = [this.#parts.threads.get(id), this.sidecars.rowOf(id)];
    // A questionnaire can end and be asked again within one turn.
    const hasLeft = closing !== undefined || row?.askedAt !== thread?.askedAt;
    if (thread && isUnsettled(thread) && hasLeft) await this.#followEnding(thread, closing, isTaken);
    if (row && !row.isAway) await this.#followRow(row);
  }

  async #followRow(row: WaitingRow): Promise<void> {
    const { threads, posts } = this.#parts;
    const [before, isPending] = [threads.get(row.id), row.pending === true];
    if (!before || before.state.kind === "ended") {
      if (row.pushed) await (row.withheld ? posts.sendNotice(row) : this.show(row, true));
      return;
    }
    const [thread, { kind }] = [{ ...before, isPending }, before.state];
    const isAskedAgain = kind === "putOff" && before.isPending && !isPending;
    if (row.withheld) {
      if (kind !== "notice") await posts.withhold(thread, row);
    } else if (kind === "notice" || isAskedAgain) {
      await this.show(row);
    } else if (isPending !== before.isPending) {
      threads.set(thread);
      // Its asker may have stopped waiting by itself, just as the person picks up the phone. So its buttons stay.
      if (isPending && kind === "asking") await posts.remark(thread, FOOTERS.stillOpen);
    }
  }

  async #followEnding(thread: Thread, closing: Closing | undefined, isTaken: boolean | undefined): Promise<void> {
    const { id, askedAt, state, isWait } = thread;
    const found = await this.sidecars.pastOf(id);
    const past = found?.askedAt === askedAt ? found : undefined;
    const { ending, answeredOn } = state.kind === "ended" ? state : closing?.ending ? closing : (past?.details ?? {});
    const isOver = closing !== undefined || (ending !== undefined && ending !== "interrupted");
    if (ending === "pending" || (!isOver && this.#mayBeListed(thread))) return;
    const outcome = { ending, answeredOn, delivery: deliveryOf({ ending }, past, isTaken) };
    if (state.kind === "ended" && [state.delivery, "awaited"].includes(outcome.delivery)) return;
    const { posts } = this.#parts;
    // Sharing may have been turned off, and then its text must not be sent once more.
    if (!ending) posts.forget(id);
    await posts.close(thread, endingOf(outcome, isWait), { kind: "ended", ...outcome }, summaryIn(past));
    if (outcome.delivery !== "awaited") posts.forget(id);
  }
}
