// Whose a key is. A key counts only for what the person has seen. Pure: the time is passed in, in milliseconds.
import { SEEN_AFTER_MS } from "../../../protocol/constants.ts";
import { burstGapAfter, isPaste } from "./bursts.ts";
import { couldWorkList } from "./keys.ts";

/** Nobody reacts sooner to a question that appears, or to one that stands where they expected another. */
export const REACTION_MS = { plain: SEEN_AFTER_MS, wary: 700 };
/** A longer pause is not part of typing, or of a sentence that has been begun. */
export const PAUSE_MS = { keys: 1000, sentence: 3000 };
/** For this long after a questionnaire was withdrawn, the person may still expect it. */
export const EXPECTED_MS = 3000;
/** The same key again this soon is a double press, or the first repeat of a hold. */
const AGAIN_MS = 750;
/** A held key pauses for up to `delay`, then repeats faster than `gap`, which no hand does. `jitter` is for a busy host. */
const HOLD_MS = { delay: 1100, gap: 110, jitter: 150 };
const ANY_KEY = "";
export const PASTE = "paste";

export interface Press {
  /** The key's name, or `PASTE`. */
  key: string;
  /** What it would type or paste, with `\r` for Enter. */
  text?: string;
  /** Enter, Esc and their like, each use of which needs a press of its own. */
  decides: boolean;
  /** Few terminals say so, and none for Enter. */
  isMarkedRepeat?: boolean;
}

/** `tooSoon` and `nobody` both do nothing. The first is worth telling the person. */
export type KeyOwner = "questionnaire" | "host" | "tooSoon" | "nobody";

interface Timed<P> {
  press: P;
  at: number;
  /** It came while a questionnaire had the keys, so the host can no longer be given it. */
  isTaken: boolean;
  /** Only what follows can tell whether a `doubtful` press was the first repeat of a hold. */
  kind: "pressed" | "doubtful" | "held";
  /** It follows a press of the same key. */
  isAgain: boolean;
  /** It is a line break or a tab in a burst that has not ended, or comes after one. */
  mayBePasted: boolean;
}

type Phase =
  | { kind: "host" }
  | { kind: "shown"; isWary: boolean; paintedAt: number; ignoresUntil: number }
  /** It has closed under someone who is still pressing keys for it. */
  | { kind: "withdrawn"; isEditing: boolean; until: number };

export class KeyGuard<P extends Press> {
  readonly #pasteOf: (text: string) => P;
  #phase: Phase = { kind: "host" };
  #waiting: Timed<P>[] = [];
  #last: Timed<P> | undefined;
  /** All that has come at once, if it began in an editor and is only text. */
  #burst: string | undefined;
  /** A key whose repeats belong to something that came before. */
  #spent: { key: string; until: number } | undefined;
  #withdrawnAt = -Infinity;
  /** From then on a questionnaire may take the keys without cutting into a sentence. */
  quietAt = -Infinity;

  constructor(pasteOf: (text: string) => P) {
    this.#pasteOf = pasteOf;
  }

  /** Whether a questionnaire has the keys, open or withdrawn. */
  get isTaken(): boolean {
    return this.#phase.kind !== "host";
  }

  /** When `next` has more to say, if no key comes first. */
  get wakeAt(): number | undefined {
    if (this.#waiting.length > 0) return this.#decidedAt();
    return this.#phase.kind === "withdrawn" ? this.#phase.until : undefined;
  }

  /** A questionnaire takes the keys. None counts until it is `painted`. */
  show(now: number, wasCovered: boolean): void {
    const isWary = wasCovered || this.#phase.kind === "withdrawn" || now < this.#withdrawnAt + EXPECTED_MS;
    if (this.#last?.isAgain) this.#spent = { key: this.#last.press.key, until: this.#last.at + AGAIN_MS };
    this.#phase = { kind: "shown", isWary, paintedAt: Infinity, ignoresUntil: -Infinity };
  }

  painted(now: number): void {
    if (this.#phase.kind === "shown") this.#phase.paintedAt = Math.min(this.#phase.paintedAt, now);
  }

  /** It was collapsed or covered. */
  hide(): void {
    this.#phase = { kind: "host" };
  }

  /** The person ended it. */
  end(now: number): void {
    this.#phase = { kind: "host" };
    if (this.#last?.press.decides) this.#spent = { key: this.#last.press.key, until: now + AGAIN_MS };
  }

  /** It closed by itself. `text` is that of its open editor. */
  withdraw(now: number, text: string | undefined): void {
    const lastAt = this.#last?.at ?? -Infinity;
    const wasInUse = this.#phase.kind === "shown" && lastAt >= this.#phase.paintedAt;
    // Someone who has written an answer may be rereading it, however long ago their last key was.
    const until = text ? now + PAUSE_MS.sentence : wasInUse ? lastAt + PAUSE_MS.keys : now;
    this.#phase = now < until ? { kind: "withdrawn", isEditing: text !== undefined, until } : { kind: "host" };
    this.#spent = { key: ANY_KEY, until: now + AGAIN_MS };
    this.#withdrawnAt = now;
  }

  /** The keys turn out to be a sentence for something else, so none counts until they pause. */
  distrust(now: number): void {
    this.quietAt = now + PAUSE_MS.keys;
    if (this.#phase.kind === "shown") this.#phase.ignoresUntil = this.quietAt;
  }

  awaitsLateKeys(now: number): boolean {
    return this.#phase.kind === "withdrawn" || now < this.#withdrawnAt + AGAIN_MS;
  }

  /** Whether a press now would count. */
  listens(now: number): boolean {
    const phase = this.#phase;
    if (phase.kind !== "shown") return false;
    return now >= Math.max(phase.ignoresUntil, phase.paintedAt + REACTION_MS[phase.isWary ? "wary" : "plain"]);
  }

  press(press: P, now: number, isEditing: boolean): void {
    const gap = now - (this.#last?.at ?? -Infinity);
    const isBurst = gap <= burstGapAfter(this.#burst);
    const text = press.key === PASTE ? undefined : press.text;
    if (!isBurst || text === undefined) this.#endBurst();
    if (!isBurst && isEditing) this.#burst = "";
    if (text !== undefined && this.#burst !== undefined) this.#burst += text;
    const mayBePasted = this.#burst !== undefined && (text === "\r" || text === "\t" || !!this.#last?.mayBePasted);
    const isAgain = press.decides && press.key === this.#last?.press.key && gap <= HOLD_MS.delay;
    const kind = this.#kindOf(press, now, isAgain, isBurst);
    this.#last = { press, at: now, kind, isAgain, mayBePasted, isTaken: this.isTaken };
    this.#waiting.push(this.#last);
  }

  /** The oldest press whose owner is known by now. Take them one at a time: each may change who has the keys. */
  next(now: number): { press: P; owner: KeyOwner } | undefined {
    if (now < this.#decidedAt()) return undefined;
    if (this.#waiting[0]?.mayBePasted) this.#endBurst();
    const timed = this.#waiting.shift();
    if (this.#phase.kind === "withdrawn" && (timed?.at ?? now) >= this.#phase.until) this.#release(now);
    if (!timed) return undefined;
    const owner = this.#ownerOf(timed);
    if (!timed.press.decides) this.quietAt = timed.at + PAUSE_MS.keys;
    else if (owner === "host" || owner === "questionnaire") this.quietAt = timed.at;
    return { press: timed.press, owner };
  }

  #kindOf({ decides, isMarkedRepeat }: P, now: number, isAgain: boolean, isBurst: boolean): Timed<P>["kind"] {
    const [phase, last] = [this.#phase, this.#last];
    if (!decides) return "pressed";
    const gap = now - (last?.at ?? -Infinity);
    if (isMarkedRepeat || (isAgain && last?.kind === "held" && gap <= HOLD_MS.jitter)) return "held";
    const followsDoubt = isAgain && last?.kind === "doubtful" && this.#waiting.length > 0;
    if (followsDoubt && !isBurst && gap <= HOLD_MS.gap) {
      for (const timed of this.#waiting) if (timed.kind === "doubtful") timed.kind = "held";
      return "held";
    }
    // A hold may have begun out of our sight: before this process, or in another program.
    const isFirst = phase.kind === "shown" && now - gap < phase.paintedAt && now < phase.paintedAt + AGAIN_MS;
    return this.isTaken && (isFirst || followsDoubt || (isAgain && !isBurst)) ? "doubtful" : "pressed";
  }

  /** When the first waiting press can be told from a repeat, and from a line break in a paste. */
  #decidedAt(): number {
    const [first, last] = [this.#waiting[0], this.#waiting.at(-1)];
    if (!first || !last) return -Infinity;
    if (first.kind === "doubtful" && last.kind === "doubtful") return last.at + HOLD_MS.gap + 1;
    if (!first.mayBePasted) return -Infinity;
    // Alone, it waits only for the rest of the read that brought it.
    return last.at + 1 + (this.#burst?.length === 1 ? 0 : burstGapAfter(this.#burst));
  }

  #endBurst(): void {
    const undecided = this.#waiting.filter(({ mayBePasted }) => mayBePasted);
    for (const timed of undecided) timed.mayBePasted = false;
    const last = undecided.at(-1);
    if (last && isPaste(this.#burst ?? "")) {
      const press = this.#pasteOf(undecided.map(({ press }) => press.text).join(""));
      this.#last = { ...last, press, kind: "pressed", isAgain: false };
      this.#waiting.splice(-undecided.length, Infinity, this.#last);
    }
    this.#burst = undefined;
  }

  #release(now: number): void {
    this.#phase = { kind: "host" };
    this.#withdrawnAt = now;
  }

  #ownerOf({ press, at, kind, isTaken }: Timed<P>): KeyOwner {
    const phase = this.#phase;
    if (phase.kind === "withdrawn") return this.#ownerWhileWithdrawn(phase, press, at);
    const spent = this.#spent;
    const isSpent =
      press.decides && spent !== undefined && at < spent.until && [ANY_KEY, press.key].includes(spent.key);
    if (isSpent || (kind === "held" && isTaken)) {
      // Someone who hammers Esc at the host must get through, but nobody may hammer through a new question.
      const isPressForNew = phase.kind === "shown" && kind !== "held";
      const until = at + (isPressForNew || spent?.key === ANY_KEY ? AGAIN_MS : 2 * HOLD_MS.jitter);
      if (isSpent) this.#spent = { key: press.key, until: Math.max(until, kind === "held" ? at : spent.until) };
      return isPressForNew ? "tooSoon" : "nobody";
    }
    if (phase.kind === "host") {
      if (isTaken) return "nobody";
      // A late answer would be a key of the list and then Enter, which the host must not send as a message.
      if (spent?.key === ANY_KEY && at < spent.until && couldWorkList(press.text ?? "", 1)) return "nobody";
      this.#spent = undefined;
      this.#withdrawnAt = -Infinity;
      return "host";
    }
    if (this.listens(at)) {
      this.#spent = undefined;
      this.#withdrawnAt = -Infinity;
      return "questionnaire";
    }
    const types = press.text !== undefined && !press.decides;
    phase.ignoresUntil = Math.max(phase.ignoresUntil, at + (types ? PAUSE_MS.keys : REACTION_MS.plain));
    if (press.decides) this.#spent = { key: press.key, until: at + AGAIN_MS };
    return "tooSoon";
  }

  #ownerWhileWithdrawn(phase: Extract<Phase, { kind: "withdrawn" }>, press: P, at: number): KeyOwner {
    if (phase.isEditing && press.decides) {
      this.#release(at);
      this.#spent = { key: press.key, until: at + AGAIN_MS };
      return "nobody";
    }
    phase.until = at + (phase.isEditing ? PAUSE_MS.sentence : PAUSE_MS.keys);
    this.quietAt = at + PAUSE_MS.keys;
    return phase.isEditing ? "questionnaire" : "nobody";
  }
}
