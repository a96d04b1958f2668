// A waiting questionnaire in words, and its place, for every list of them.
import type { LastTime } from "../schemas/view.ts";
import type { Waiting } from "../schemas/waiting.ts";

export const MINUTE_MS = 60_000;

/** In whole minutes at least, so that a list at rest needs no redrawing. */
export function ageOf({ askedAt }: Pick<Waiting, "askedAt">, now: number): string {
  const minutes = Math.floor((now - askedAt) / MINUTE_MS);
  if (minutes < 1) return "just now";
  if (minutes < 120) return `${minutes} min`;
  return minutes < 48 * 60 ? `${Math.floor(minutes / 60)} h` : `${Math.floor(minutes / (24 * 60))} days`;
}

/** How long ago something was, such as `3 days ago`. */
export function agoOf(at: number, now: number): string {
  const age = ageOf({ askedAt: at }, now);
  return now - at < MINUTE_MS ? age : `${age} ago`;
}

/** What the person chose when this question was last asked, such as `Last time, 3 days ago: Staging`. */
export const lastTimeLine = ({ answer, at }: LastTime, now: number): string =>
  `Last time, ${agoOf(at, now)}: ${answer}`;

/** A dialog, a form or a field as it would be if its question had never been answered. */
export function withoutLastTime<Shown extends { body?: string; lastTime?: string }>(shown: Shown): Shown {
  const kept = shown.body?.split("\n\n").filter((paragraph) => paragraph !== shown.lastTime);
  return { ...shown, body: kept?.join("\n\n") || undefined, lastTime: undefined };
}

export const PENDING_MARK = "for later";

export const READ_ONLY_MARK = "answer in agent";

type Queued = Pick<Waiting, "askedAt" | "pending" | "kind">;

/** A turn that has ended with a question blocks nothing, so its row never opens by itself. */
export const isReply = ({ kind }: Pick<Waiting, "kind">): boolean => kind === "reply";

const blocksNothing = (row: Queued): boolean => row.pending === true || isReply(row);

/** The order of every list: the oldest first, and whatever blocks an agent before the pending calls and the replies. */
export const inTurn = (a: Queued, b: Queued): number =>
  Number(blocksNothing(a)) - Number(blocksNothing(b)) || a.askedAt - b.askedAt;

/** Whether a list may decline the row unopened. Its agent then hears nothing. */
export const isDismissible = (row: Waiting): boolean => isReply(row) || row.readOnly === true;

/** Only questions that can be answered here are counted. */
export const progressOf = ({ kind, readOnly, answered, questions }: Waiting): string | undefined =>
  kindOfRow({ kind }) === "question" && !readOnly ? `${answered}/${questions}` : undefined;

/** The row's kind or progress, and what else a list in plain text says of it. */
export const factsOf = (row: Waiting): (string | undefined)[] => [
  progressOf(row) ?? kindOfRow(row),
  row.readOnly ? READ_ONLY_MARK : urgencyOf(row),
];

export function timeLeft({ seconds, paused }: NonNullable<Waiting["countdown"]>): string {
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}${paused ? " paused" : ""}`;
}

/** A word on the countdown or the pending state, if the questionnaire has either. */
export const urgencyOf = ({ pending, countdown }: Waiting): string | undefined =>
  pending ? PENDING_MARK : countdown && timeLeft(countdown);

/** Splits a path of any system, last part first. The root is an empty part. */
const partsFromEnd = (folder: string): string[] =>
  folder
    .split(/[\\/]+/)
    .filter((part, at) => part || at === 0)
    .reverse();

/** The last part of an asker's folder, with the parts that tell it from the others in its list: `api/…/web`. */
export function projectOf(folder = "", listed: (string | undefined)[] = []): string {
  const parts = partsFromEnd(folder);
  const differences = listed.map((other = "") => {
    const others = partsFromEnd(other);
    return parts.findIndex((part, at) => part !== others[at]);
  });
  const telling = new Set([0, ...differences]);
  return parts
    .slice(0, Math.max(...telling) + 1)
    .flatMap((part, at) => (telling.has(at) ? part : telling.has(at - 1) ? "…" : []))
    .reverse()
    .join("/");
}

type Run = Pick<Waiting, "asker" | "folder" | "terminal" | "pid" | "run">;

/** A list may cut a name this short. */
const TELLING_CHARACTERS = 12;

/** Ways to label a run. The first means most to a person, and the last always differs between runs. */
const RUN_WORDS: ((row: Run) => string | undefined)[] = [
  ({ terminal }) => terminal?.replace("/dev/", ""),
  ({ pid }) => (pid ? `pid ${pid}` : undefined),
  ({ run }) => run && `run ${run}`,
];

/** What tells a row from those of other runs with its folder and a name like its own, such as `pts/3`. */
export function runOf(row: Run, listed: Run[]): string | undefined {
  const name = row.asker.slice(0, TELLING_CHARACTERS);
  const others = listed.filter(
    ({ run, folder, asker }) => run !== row.run && folder === row.folder && asker.slice(0, TELLING_CHARACTERS) === name,
  );
  if (others.length === 0) return undefined;
  return RUN_WORDS.find((wordOf) => wordOf(row) && others.every((other) => wordOf(other) !== wordOf(row)))?.(row);
}

export const kindOfRow = ({ kind = "question" }: Pick<Waiting, "kind">): NonNullable<Waiting["kind"]> => kind;
