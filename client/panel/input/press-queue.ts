// Tells a press from the repeat of a held key, and from a paste without brackets. A press waits here until what
// follows has shown which it is. Pure: the time is passed in, in milliseconds.
import { KEY_TIMES as MS } from "../../../protocol/key-times.ts";

/** A longer paste is cut up by the terminal's buffers, and its pieces come more slowly. */
const LONG_BURST = { characters: 1000, gap: 200 };
/** A busy host reads the repeats of a held key unevenly. */
export const JITTER_MS = 150;
export const PASTE = "paste";

export interface Press {
  /** The key's name, or `PASTE`. */
  key: string;
  /** What it would type or paste, with `\r` for Enter. */
  text?: string;
  /** Enter, Esc and their like, each use of which needs a press of its own. */
  decides: boolean;
  /** The terminal marked the key as a repeat. Few terminals do that, and none does for Enter. */
  isMarkedRepeat?: boolean;
}

export interface TimedPress<P> {
  press: P;
  at: number;
  /** The press came while a questionnaire had the keys, so it can no longer go to the host. */
  isTaken: boolean;
  /** Only what follows can tell whether a `doubtful` press was the first repeat of a hold. */
  kind: "pressed" | "doubtful" | "held";
  /** The press before this one was of the same key. */
  isAgain: boolean;
  /** From its first line break or tab on, a burst waits for its end. A line break among text then counts as `pasted`. */
  burst?: "waits" | "pasted";
}

/** How things stand as a key comes. */
interface Arrival {
  isTaken: boolean;
  canWait: boolean;
  /** Several lines that come at once are a paste. Otherwise they are keys that were typed ahead. */
  takesLines: boolean;
  /** When the questionnaire on the screen was first painted. */
  paintedAt: number | undefined;
}

export class PressQueue<P extends Press> {
  /** The newest press, waiting or not. */
  last: TimedPress<P> | undefined;
  readonly #pasteOf: (text: string) => P;
  readonly #waiting: TimedPress<P>[] = [];
  /** The text that has come at once. */
  #burst: { text: string; takesLines: boolean } | undefined;

  constructor(pasteOf: (text: string) => P) {
    this.#pasteOf = pasteOf;
  }

  /** When the first waiting press can be told from a repeat and from a paste. Undefined if none waits. */
  get decidedAt(): number | undefined {
    const [first, last] = [this.#waiting[0], this.#waiting.at(-1)];
    if (!first || !last) return undefined;
    const isInDoubt = first.kind === "doubtful" && last.kind === "doubtful";
    // Alone, a line break waits only for the rest of the read that brought it.
    const restOfBurst = this.#burst?.text.length === 1 ? 0 : this.#burstGap;
    return last.at + 1 + (isInDoubt ? MS.repeat : first.burst === "waits" ? restOfBurst : -Infinity);
  }

  add(press: P, now: number, arrival: Arrival): void {
    const { isTaken, canWait, takesLines } = arrival;
    const gap = now - (this.last?.at ?? -Infinity);
    const isBurst = gap <= this.#burstGap;
    const text = press.key === PASTE ? undefined : press.text;
    if (!isBurst || text === undefined) this.#endBurst();
    if (text !== undefined && canWait)
      this.#burst = { takesLines, ...this.#burst, text: (this.#burst?.text ?? "") + text };
    const waits = this.#burst && (/[\r\n\t]/.test(text ?? "") || this.last?.burst === "waits");
    const isAgain = press.decides && press.key === this.last?.press.key && gap <= MS.holdDelay;
    const kind = press.decides ? this.#kindOf(press, now, { ...arrival, isAgain, isBurst }) : "pressed";
    this.last = { press, at: now, kind, isAgain, isTaken, burst: waits ? "waits" : undefined };
    this.#waiting.push(this.last);
  }

  /** The oldest press. Call it only from `decidedAt` on. */
  take(): TimedPress<P> | undefined {
    if (this.#waiting[0]?.burst === "waits") this.#endBurst();
    return this.#waiting.shift();
  }

  get #burstGap(): number {
    return (this.#burst?.text.length ?? 0) >= LONG_BURST.characters ? LONG_BURST.gap : MS.burst;
  }

  #kindOf(press: P, now: number, arrival: Arrival & { isAgain: boolean; isBurst: boolean }): TimedPress<P>["kind"] {
    const { isAgain, isBurst, canWait, paintedAt } = arrival;
    const { last } = this;
    const lastAt = last?.at ?? -Infinity;
    if (press.isMarkedRepeat || (isAgain && last?.kind === "held" && now - lastAt <= JITTER_MS)) return "held";
    const followsDoubt = isAgain && last?.kind === "doubtful" && this.#waiting.length > 0;
    if (followsDoubt && !isBurst && now - lastAt <= MS.repeat) {
      for (const timed of this.#waiting) if (timed.kind === "doubtful") timed.kind = "held";
      return "held";
    }
    // A hold may have begun out of our sight: before this process, or in another program.
    const isFirst = paintedAt !== undefined && lastAt < paintedAt && now < paintedAt + MS.again;
    return canWait && (isFirst || followsDoubt || (isAgain && !isBurst)) ? "doubtful" : "pressed";
  }

  /** A paste that the terminal did not bracket arrives as keys, all at once. So does type-ahead on a slow line. */
  #endBurst(): void {
    const { text = "", takesLines = false } = this.#burst ?? {};
    const undecided = this.#waiting.filter(({ burst }) => burst === "waits");
    for (const timed of undecided) timed.burst = /\S/.test(text) ? "pasted" : undefined;
    const [last, lines] = [undecided.at(-1), undecided.map(({ press }) => press.text).join("")];
    if (last && takesLines && /\S/.test(lines)) {
      this.last = { ...last, press: this.#pasteOf(lines), kind: "pressed", isAgain: false };
      this.#waiting.splice(-undecided.length, Infinity, this.last);
    }
    this.#burst = undefined;
  }
}
