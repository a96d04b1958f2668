// What became of a wait, by the notes of its conversation. Claude tells a hook no id of its call, so a call is known by
// a digest of its input, and one message may hold the same call twice. Pure.
import { TIMED_OUT } from "./claude-input.ts";

/** Notes of the same moment count in this order. */
export const NOTE_KINDS = ["ended", "opened", "answered", "left", "settled"] as const;

export interface WaitNote {
  /**
   * - `ended`: the turn is over.
   * - `opened`: `wait` has begun, for `call`.
   * - `answered`: `wait` has given Claude an answer, which should lead to `outcome`.
   * - `left`: Claude has signalled the hook of `wait`, as it does for Esc.
   * - `settled`: Claude is done with one prompt for `call`, with `outcome`.
   */
  kind: (typeof NOTE_KINDS)[number];
  /** A session, or one subagent in it. */
  conversation: string;
  at: number;
  call?: string;
  wait?: string;
  outcome?: string;
}

export interface Fate {
  /** What Claude did, if that is known. */
  settled?: { outcome: string | undefined };
  /** When Claude moved on, without saying how the wait ended. */
  endedAt?: number;
  /** Claude has signalled the wait's hook. */
  hasLeft?: true;
  /** One of two equal prompts was settled in Claude. This wait's hook may be that prompt's, and reach nothing. */
  isUnsure?: true;
}

interface TrackedWait extends Fate {
  opened: WaitNote;
  expected?: string;
}

/** Hooks that run in the background start in any order, so the outcome of a call may follow the end of its turn. */
export const LATE_MS = 2500;

function settle(waits: TrackedWait[], { call, outcome, at }: WaitNote): void {
  const twins = waits.filter(
    ({ opened, settled, endedAt = at }) => opened.call === call && !settled && at - endedAt < LATE_MS,
  );
  const open = twins.filter(({ endedAt }) => endedAt === undefined);
  const answered = twins.find(({ expected }) => expected !== undefined && expected === outcome);
  const wait = answered ?? open.find(({ expected }) => expected === undefined) ?? open[0] ?? twins.at(-1);
  // An unsure wait is withdrawn as if the person had settled it, which would hide a missed question after a time-out.
  if (!answered && outcome !== TIMED_OUT) for (const twin of open) twin.isUnsure = true;
  if (wait) wait.settled = { outcome };
}

const inOrder = (a: WaitNote, b: WaitNote): number =>
  a.at - b.at || NOTE_KINDS.indexOf(a.kind) - NOTE_KINDS.indexOf(b.kind) || `${a.wait}`.localeCompare(`${b.wait}`);

/** Every process gets the same result from the same notes, in whatever order it read them. */
export function fateOf(id: string, notes: WaitNote[]): Fate {
  const waits: TrackedWait[] = [];
  for (const note of notes.toSorted(inOrder)) {
    const own = waits.find(({ opened }) => opened.wait === note.wait);
    if (note.kind === "opened") waits.push({ opened: note });
    else if (note.kind === "ended") for (const wait of waits) wait.endedAt ??= note.at;
    else if (note.kind === "settled") settle(waits, note);
    else if (own && note.kind === "answered") own.expected = note.outcome;
    else if (own) Object.assign(own, { endedAt: own.endedAt ?? note.at, hasLeft: true });
  }
  return waits.find(({ opened }) => opened.wait === id) ?? {};
}
