// Whose a key is, when a question may have appeared or gone without the person's doing. Pure: the time is passed in,
// in milliseconds.
import { KEY_TIMES as MS } from "../../../protocol/key-times.ts";
import { JITTER_MS, type Press, PressQueue, type TimedPress } from "./press-queue.ts";

const ANY_KEY = "";

/** `tooSoon` and `nobody` both do nothing. The first is worth telling the person. */
export type KeyOwner = "questionnaire" | "host" | "tooSoon" | "nobody";

type Phase =
  | { kind: "host" }
  /** `reaction` is undefined for a question that the person opened. */
  | { kind: "shown"; reaction: number | undefined; paintedAt: number; ignoresUntil: number }
  /** The questionnaire closed by itself, and the person may still be pressing keys for it. */
  | { kind: "withdrawn"; isEditing: boolean; until: number };

export class KeyGuard<P extends Press> {
  readonly #presses: PressQueue<P>;
  readonly #hostTakesText: boolean;
  #phase: Phase = { kind: "host" };
  /**
   * A key that was already used, so its repeats don't count before `until`. With `renews`, each repeat extends `until`.
   */
  #spent: { key: string; until: number; renews: boolean } | undefined;
  /** The person has asked for a questionnaire, and their keys wait for it. */
  #openingUntil = -Infinity;
  #withdrawnAt = -Infinity;
  /** The last key that was typed ahead of the questionnaire that is to come. */
  #typedAheadAt: number | undefined;
  /** How many characters have been typed at the host since a withdrawal. Undefined once an Enter has come. */
  #typedSince: number | undefined;
  /** From then on a questionnaire may take the keys without cutting into a sentence. */
  quietAt = -Infinity;
  /** Until then the person may still answer a question that was withdrawn, so no other opens by itself. */
  expectedUntil = -Infinity;

  /** `hostTakesText` is true for pi, whose editor sends a late answer to the model. A list of ours answers nothing. */
  constructor(pasteOf: (text: string) => P, hostTakesText: boolean) {
    this.#presses = new PressQueue(pasteOf);
    this.#hostTakesText = hostTakesText;
  }

  /** Whether a questionnaire has the keys, open or withdrawn. */
  get isTaken(): boolean {
    return this.#phase.kind !== "host";
  }

  get hasTypedAhead(): boolean {
    return this.#typedAheadAt !== undefined;
  }

  /** The time at which `next` must be called again, if no key comes first. */
  get wakeAt(): number | undefined {
    return this.#decidedAt ?? (this.#phase.kind === "withdrawn" ? this.#phase.until : undefined);
  }

  isOpening(now: number): boolean {
    return now < this.#openingUntil;
  }

  /** The person has asked for a questionnaire. Only a double press of the key that did so is kept from it. */
  open(now: number): void {
    this.#openingUntil = now + MS.quiet;
    this.expectedUntil = -Infinity;
    const { key, decides } = this.#presses.last?.press ?? {};
    if (key && decides && !this.#isSpent(key, now)) this.#spent = { key, until: now + MS.reaction, renews: false };
  }

  /** What the person asked for is not coming. */
  stopOpening(): void {
    this.#openingUntil = -Infinity;
  }

  /** A key came before its questionnaire, as between two prompts of a script. */
  typeAhead({ decides }: P, now: number): void {
    if (!decides) this.#typedAheadAt = now;
  }

  /** A questionnaire takes the keys. Unless the person opened it, none counts until it has been seen. */
  show(now: number, wasCovered: boolean): void {
    const isOpened = this.isOpening(now);
    this.stopOpening();
    const { last } = this.#presses;
    if (!isOpened && last?.isAgain) this.#spend(last.press.key, last.at);
    const reaction = isOpened ? undefined : wasCovered ? MS.interruption : MS.reaction;
    // The questionnaire missed the keys that were typed ahead. The Enter that follows them must not pick its first row.
    if (this.hasTypedAhead) this.#spent = { key: ANY_KEY, until: now + MS.quiet, renews: true };
    const ignoresUntil = (this.#typedAheadAt ?? -Infinity) + MS.quiet;
    this.#typedAheadAt = undefined;
    this.#phase = { kind: "shown", reaction, paintedAt: Infinity, ignoresUntil };
  }

  painted(now: number): void {
    if (this.#phase.kind === "shown") this.#phase.paintedAt = Math.min(this.#phase.paintedAt, now);
  }

  /** The questionnaire was collapsed or covered, or the person went to another questionnaire. */
  hide(): void {
    this.#phase = { kind: "host" };
  }

  /** The person ended it. */
  end(now: number): void {
    this.#phase = { kind: "host" };
    const { last } = this.#presses;
    if (last?.press.decides) this.#spend(last.press.key, now);
  }

  /** A question has gone without the person's doing, from the screen or from a list. */
  expect(now: number, isSecret: boolean): void {
    this.expectedUntil = Math.max(this.expectedUntil, now + (isSecret ? MS.secret : MS.sentence));
  }

  /** The question closed by itself, with `text` in its editor. `lacksSecret`: the person may be fetching a secret. */
  withdraw(now: number, text: string | undefined, lacksSecret: boolean): void {
    const lastAt = this.#presses.last?.at ?? -Infinity;
    const wasInUse = this.#phase.kind === "shown" && lastAt >= this.#phase.paintedAt;
    const awaitsSecret = lacksSecret && this.#hostTakesText;
    // Someone who has written an answer may be rereading it, however long ago their last key was.
    const mayReread = text && this.#presses.last;
    const until = awaitsSecret ? now + MS.secret : mayReread ? now + MS.sentence : wasInUse ? lastAt + MS.quiet : now;
    const isEditing = awaitsSecret || text !== undefined;
    this.#phase = now < until ? { kind: "withdrawn", isEditing, until } : { kind: "host" };
    this.#spend(ANY_KEY, now);
    [this.#withdrawnAt, this.#typedSince] = [now, 0];
  }

  awaitsLateKeys(now: number): boolean {
    return this.#phase.kind === "withdrawn" || now < this.#withdrawnAt + MS.again;
  }

  /** Whether a press now would count. */
  listens(now: number): boolean {
    const phase = this.#phase;
    if (phase.kind !== "shown") return false;
    return phase.reaction === undefined || now >= Math.max(phase.ignoresUntil, phase.paintedAt + phase.reaction);
  }

  /** With `takesLines`, several lines that come at once are a paste. Otherwise they are keys that were typed ahead. */
  press(press: P, now: number, takesLines: boolean): void {
    const isTaken = this.isTaken || this.isOpening(now);
    // pi must be told at once whether a key is its own, so only our keys can wait for what follows.
    const canWait = isTaken || !this.#hostTakesText;
    const paintedAt = this.#phase.kind === "shown" ? this.#phase.paintedAt : undefined;
    this.#presses.add(press, now, { isTaken, canWait, takesLines, paintedAt });
  }

  /** The oldest press whose owner is known by now. Take them one at a time: each may change who has the keys. */
  next(now: number): { press: P; owner: KeyOwner; isPasted: boolean } | undefined {
    if (now < (this.#decidedAt ?? now)) return undefined;
    const timed = this.#presses.take();
    if (this.#phase.kind === "withdrawn" && (timed?.at ?? now) >= this.#phase.until) this.#release(now);
    if (!timed) return undefined;
    const owner = this.#ownerOf(timed);
    if (!timed.press.decides) this.quietAt = timed.at + MS.quiet;
    else if (owner === "host" || owner === "questionnaire") this.quietAt = timed.at;
    return { press: timed.press, owner, isPasted: timed.burst === "pasted" };
  }

  /**
   * The time at which the first waiting press can be told from a repeat or a paste, and has a questionnaire to go to.
   */
  get #decidedAt(): number | undefined {
    const { decidedAt } = this.#presses;
    return decidedAt === undefined ? undefined : Math.max(this.#openingUntil, decidedAt);
  }

  #spend(key: string, at: number): void {
    this.#spent = { key, until: at + MS.again, renews: true };
  }

  #isSpent(key: string, at: number): boolean {
    return this.#spent !== undefined && at < this.#spent.until && [ANY_KEY, key].includes(this.#spent.key);
  }

  #release(now: number): void {
    this.#phase = { kind: "host" };
    this.#withdrawnAt = now;
  }

  #ownerOf(timed: TimedPress<P>): KeyOwner {
    const { press, at, kind, isTaken } = timed;
    const phase = this.#phase;
    if (phase.kind === "withdrawn") return this.#ownerWhileWithdrawn(phase, press, at);
    const spent = press.decides && this.#isSpent(press.key, at) ? this.#spent : undefined;
    const isHeld = kind === "held" && (isTaken || !this.#hostTakesText);
    const isForList = phase.kind === "host" && !this.#hostTakesText && !isHeld && !isTaken;
    // At a list, Enter always opens a row. A repeated Enter stays spent for that question, so that it can't answer a
    // whole queue.
    if (isForList && spent?.key !== ANY_KEY) {
      if (spent) this.#spend(press.key, at);
      else this.#spent = undefined;
      return "host";
    }
    if (spent || isHeld) {
      // Someone who hammers Esc at the host must get through, but nobody may hammer through a new question.
      const isPressForNew = phase.kind === "shown" && kind !== "held";
      const until = at + (isPressForNew || spent?.key === ANY_KEY ? MS.again : 2 * JITTER_MS);
      if (spent?.renews) this.#spent = { ...spent, key: press.key, until: Math.max(until, isHeld ? at : spent.until) };
      return isPressForNew ? "tooSoon" : "nobody";
    }
    if (phase.kind === "host") return isTaken ? "nobody" : this.#ownerAtHost(press, at);
    if (this.listens(at)) {
      this.#spent = undefined;
      [this.#withdrawnAt, this.expectedUntil] = [-Infinity, -Infinity];
      return "questionnaire";
    }
    const types = press.text !== undefined && !press.decides;
    phase.ignoresUntil = Math.max(phase.ignoresUntil, at + (types ? MS.quiet : MS.reaction));
    if (press.decides) this.#spend(press.key, at);
    return "tooSoon";
  }

  /** A late answer is Enter, alone or after one character, which the host must not send as a message. */
  #ownerAtHost({ key, text = "", decides }: P, at: number): KeyOwner {
    const typed = at < this.#withdrawnAt + MS.sentence ? this.#typedSince : undefined;
    const isEnter = decides && text !== "";
    this.#typedSince = typed === undefined || isEnter ? undefined : typed + text.length;
    if (isEnter && typed !== undefined && typed <= 1) {
      this.#spend(key, at);
      return "nobody";
    }
    // Whoever sends a message has seen that the question is gone.
    if (isEnter && typed !== undefined) this.expectedUntil = -Infinity;
    this.#spent = undefined;
    return "host";
  }

  #ownerWhileWithdrawn(phase: Extract<Phase, { kind: "withdrawn" }>, press: P, at: number): KeyOwner {
    if (phase.isEditing && press.decides) {
      this.#release(at);
      this.#spend(press.key, at);
      this.#typedSince = undefined;
      return "nobody";
    }
    phase.until = Math.max(phase.until, at + (phase.isEditing ? MS.sentence : MS.quiet));
    this.quietAt = at + MS.quiet;
    return phase.isEditing ? "questionnaire" : "nobody";
  }
}
