// What becomes of an ask: which questionnaire it is for, how that starts, and the entry that is saved for it. Pure.

import { allTexts, holdsInput } from "../../protocol/answers/sheet.ts";
import { isForAutoMode, isPassing, sameQuestions } from "../../protocol/call/queries.ts";
import { readOrRefuse } from "../../protocol/call/read-call.ts";
import type { Call, Origin } from "../../protocol/schemas/call.ts";
import type { Ending } from "../../protocol/schemas/details.ts";
import type { Params } from "../../protocol/schemas/methods.ts";
import { nobodyToAsk, refusal } from "../../protocol/wire/errors.ts";
import type { Entry } from "../journal/format.ts";
import type { Lookup } from "../journal/journal.ts";
import { holdsDrafts, isReplaceable, missedCause, withoutFilters } from "../journal/missed.ts";
import { standingEnding } from "../journal/stored-entry.ts";
import { begin, startProblems } from "../questionnaire/begin.ts";
import { afterChat } from "../questionnaire/chat.ts";
import { autoProblems } from "../questionnaire/details.ts";
import { omitting } from "../questionnaire/omitting.ts";
import { HOST, resumed } from "../questionnaire/places.ts";
import { reopen } from "../questionnaire/reduce.ts";
import { lacksSecret } from "../questionnaire/secrets.ts";
import type { Questionnaire } from "../questionnaire/state.ts";
import type { UnstoredText } from "./agent-waits.ts";

export type Side = "host" | "socket";

/** What an ask is for. `relatedId` names the one other questionnaire that it may draw on. */
export type Purpose =
  /** `relatedId` is the earlier ask whose answers this call starts from. */
  | { kind: "call"; relatedId: string | undefined }
  /** `relatedId` is pending under `joinedKey`. An ask that may not share that questionnaire is a plain call. */
  | { kind: "join"; relatedId: string; joinedKey: string }
  /** The person reopens a questionnaire. For a host, `relatedId` is what the same key names on the socket. */
  | { kind: "reopen"; relatedId: string | undefined; arguments: unknown };

type Flags = "arguments" | "reopen" | "joins" | "startsFrom" | "takesLateAnswer" | "pending" | "origin" | "shownAs";

/** An `ask` whose flags have been read. Its other fields are as protocol/schemas/asker.ts describes them. */
export type Ask = Purpose &
  Omit<Params<"ask">, Flags> & {
    side: Side;
    /** The id that its key stands for. */
    id: string;
    /** Absent where the saved call is meant. */
    call: Call | undefined;
    /** Whether its asker can go on without the answers, and whether it has. */
    waitMode: "waits" | "mayGoOn" | "hasGoneOn";
    origin: Origin | undefined;
    shownAs: Origin;
    /** With `findsDrafts`: what leads to a missed questionnaire with the same questions. */
    same: Entry["same"];
    unstored?: UnstoredText;
  };

/** What the journal has for an id. */
interface Candidate extends Lookup {
  id: string;
  /** The entry as it is now, if it is open in this sidecar. */
  open?: Entry;
}

export interface SidecarFacts {
  /** Another ask with this key has had no reply yet. */
  isKeyInUse: boolean;
  auto: boolean;
  canPresent: boolean;
  isShared: boolean;
  /** The questionnaire that the host still shows from before the sidecar was restarted. */
  stillShown?: string;
  now: number;
}

export interface Candidates {
  own: Candidate;
  related?: Candidate;
  /** The entry that a headless run of the host's session would have, if it used the same key on a socket. */
  twin?: Candidate;
  /** The missed questionnaire with the same questions. */
  missed?: Candidate;
}

type Facts = SidecarFacts & Candidates;

/** The questionnaire that an ask is for. */
interface Target {
  found: Candidate;
  /** For `details.key`. */
  key: string | undefined;
  saved: Entry | undefined;
  /** The earlier questionnaire whose answers it starts from. */
  startsFrom?: Entry;
  /** The missed questionnaire whose place it takes. */
  replaces?: { id: string; entry: Entry };
}

type Decision =
  | { kind: "ask" | "resume"; questionnaire: Questionnaire; waits: boolean }
  | { kind: "nobody" | "auto"; questionnaire: Questionnaire }
  /** It ended earlier, and its asker never acknowledged the result. */
  | { kind: "undelivered"; entry: Entry; ending: Ending };

export type Admission = Pick<Target, "found" | "key" | "replaces"> & {
  entry: Entry;
  /** A missed entry that has this id. It must be saved under another, or it would be lost. */
  overwritten?: Entry;
} & (
    | { kind: "ask" | "resume"; waits: boolean }
    | { kind: "nobody" }
    | { kind: "auto" | "undelivered"; ending: Ending }
  );

/** Throws the error that the asker gets instead. */
export function admit(ask: Ask, facts: Facts): Admission {
  refuseTakenKey(ask, facts);
  const target = targetOf(ask, facts);
  const decision = decide(ask, target, facts);
  if (decision.kind === "undelivered") return { ...target, ...decision };
  const entry = firstEntry(ask, target, decision, facts);
  const former = ask.kind === "reopen" ? undefined : target.found.entry;
  const isOverwritten = former && (former.acknowledged || !sameQuestions(former.call, entry.call));
  const admitted = { ...target, entry, overwritten: isOverwritten && missedCause(former) ? former : undefined };
  if ("waits" in decision) return { ...admitted, kind: decision.kind, waits: decision.waits };
  const closed = { ...entry, endedAt: Math.round(facts.now) };
  return decision.kind === "nobody"
    ? { ...admitted, kind: "nobody", entry: { ...closed, left: "nobody" } }
    : { ...admitted, kind: "auto", ending: "auto", entry: { ...closed, ending: "auto", acknowledged: true } };
}

const latest = ({ open, entry }: Candidate): Entry | undefined => open ?? entry;

/**
 * Whether another sidecar has the questionnaire. A host that takes late answers may hold a result for minutes, and a
 * second run of that host must not get the same result.
 */
const isElsewhere = (ask: Ask, { open, isOpenElsewhere, isAwaitedElsewhere }: Candidate): boolean =>
  !open && Boolean(isOpenElsewhere || (isAwaitedElsewhere && ask.waitMode !== "waits"));

const isInUse = ({ open, isOpenElsewhere, isAwaitedElsewhere }: Candidate): boolean =>
  Boolean(open || isOpenElsewhere || isAwaitedElsewhere);

function mayShare({ call, waitMode }: Ask, candidate: Candidate, auto: boolean): boolean {
  const entry = latest(candidate);
  if (!entry?.pending || entry.acknowledged || !call || waitMode === "waits") return false;
  const needsPerson = waitMode === "hasGoneOn" || entry.call.requiresHuman === true;
  return sameQuestions(entry.call, call) && (needsPerson || !auto || !isForAutoMode(call));
}

function refuseTakenKey(ask: Ask, { own, twin, isKeyInUse, auto }: Facts): void {
  // A headless run waits for this very call, or has its result.
  const isWithTwin =
    twin && latest(twin)?.same?.topic === ask.same?.topic && (isInUse(twin) || twin.entry?.acknowledged);
  // A key may return to its own open questionnaire, if only the asks that joined it have kept it open.
  if (isKeyInUse || isWithTwin || isElsewhere(ask, own) || (own.open && !mayShare(ask, own, auto))) {
    throw refusal([{ path: "key", message: "A call with this key is still open. Wait for it, or use another key." }]);
  }
  // Starting afresh here would erase the history, and give the asker a second result.
  if (own.entry?.acknowledged && (ask.draftsOnly || (ask.waitMode === "hasGoneOn" && ask.kind !== "reopen"))) {
    throw refusal([{ path: "key", message: "Another call has this key, or has had its result. Use another key." }]);
  }
}

function targetOf(ask: Ask, { own, related, missed, auto }: Facts): Target {
  // Another ask may have taken the missed questionnaire since the index was read.
  const isFree = !own.entry && missed?.entry && !isInUse(missed) && isReplaceable(missed.entry);
  const replaces = isFree && missed.entry ? { id: missed.id, entry: missed.entry } : undefined;
  const target = { found: own, key: ask.key, saved: latest(own), replaces };
  if (!related || own.open) return target;
  switch (ask.kind) {
    case "call":
      return { ...target, startsFrom: related.entry };
    case "reopen":
      return { ...target, saved: own.entry ?? related.entry };
    case "join":
      return !isElsewhere(ask, related) && mayShare(ask, related, auto)
        ? { found: related, key: ask.joinedKey, saved: latest(related) }
        : target;
  }
}

function untimed({ timeoutSeconds: _, ...call }: Call): Call {
  return call;
}

/** What the person wrote for an earlier call goes out only when they submit it, so this call has no time-out. */
function draftsFor(call: Call, earlier: Entry | undefined): Questionnaire | undefined {
  if (!earlier || !holdsInput(earlier) || !sameQuestions(earlier.call, call)) return undefined;
  return reopen({ ...resumed(earlier), call: untimed(call) });
}

/**
 * A script does not get a lone choice back: it would replace the script's default, and takes only one key to make
 * again.
 */
function isWorthRestoring(missed: Entry, { readByModel = true }: Ask): boolean {
  const [first, second] = missed.call.questions;
  const isLoneChoice = !second && !first?.multiSelect && withoutFilters(allTexts(missed)).length === 0;
  return holdsDrafts(missed) && (readByModel || !isLoneChoice);
}

/** The first that applies wins: a reopening, a result not yet taken, saved drafts, auto mode, a fresh start, nobody. */
function decide(ask: Ask, target: Target, { auto, canPresent }: Facts): Decision {
  const { found, saved, startsFrom, replaces } = target;
  const hasGoneOn = ask.waitMode === "hasGoneOn";
  if (ask.kind === "reopen") {
    const last = saved ? resumed(saved) : begin(readOrRefuse(ask.arguments));
    if (!canPresent) throw nobodyToAsk();
    // The person asked for it, so neither auto mode nor a time-out may answer.
    const { wait: _, ...call } = untimed(last.call);
    return { kind: "ask", questionnaire: { ...(last.ending ? reopen(last) : last), call }, waits: !hasGoneOn };
  }

  const call = ask.call ?? saved?.call ?? readOrRefuse(undefined);
  const waits = ask.waitMode === "waits" || (!hasGoneOn && call.wait !== false);
  const unfinished = saved && !saved.acknowledged && sameQuestions(saved.call, call) ? saved : undefined;
  if (unfinished?.ending && !ask.draftsOnly && !isStale(ask, unfinished, found) && !lacksSecret(unfinished)) {
    return { kind: "undelivered", entry: unfinished, ending: unfinished.ending };
  }
  const goingOn = canPresent && unfinished && goOnFrom(unfinished, ask, call, found, waits);
  if (goingOn) return goingOn;

  const drafts = replaces && isWorthRestoring(replaces.entry, ask) ? draftsFor(call, replaces.entry) : undefined;
  if (canPresent && drafts) return { kind: "ask", questionnaire: drafts, waits };
  if (!hasGoneOn && auto && isForAutoMode(call)) {
    const problems = autoProblems(call);
    if (problems.length > 0) throw refusal(problems);
    return { kind: "auto", questionnaire: begin(call) };
  }
  if (canPresent) return { kind: "ask", questionnaire: afresh(ask, call, startsFrom), waits };
  // The saved questionnaire is already listed as missed, with its drafts, so no new entry is needed.
  if (unfinished && !unfinished.dismissed) throw nobodyToAsk();
  return { kind: "nobody", questionnaire: draftsFor(call, unfinished) ?? drafts ?? afresh(ask, call, startsFrom) };
}

/** Its ending is old, was dismissed or was given in another folder, so only the person may send it again. */
const isStale = (ask: Ask, { dismissed, shownAs }: Entry, { isOld }: Candidate): boolean =>
  Boolean(isOld || dismissed || (shownAs?.cwd !== undefined && shownAs.cwd !== ask.shownAs.cwd));

/** For a key whose questionnaire has the same questions, and whose result no asker has taken. */
function goOnFrom(saved: Entry, ask: Ask, call: Call, found: Candidate, waits: boolean): Decision | undefined {
  const last = resumed(saved);
  if (ask.draftsOnly) {
    const drafts = draftsFor(call, saved);
    // Unless its sidecar died under it, this is a new call: it notifies, and goes to the end of the queue.
    const isCutOff = saved.openIn !== undefined && !saved.ending;
    if (isCutOff) return { kind: "resume", questionnaire: drafts ?? { ...last, call }, waits };
    return drafts && { kind: "ask", questionnaire: drafts, waits };
  }
  // The drafts are the saved ones, and the rules are those of the call that asks now.
  // But a call that needed a person may still be waiting for this result.
  const rules = saved.pending && saved.call.requiresHuman ? { ...call, requiresHuman: true as const } : call;
  if (saved.ending && isStale(ask, saved, found)) {
    return { kind: "ask", questionnaire: draftsFor(rules, saved) ?? begin(rules), waits };
  }
  const hasDraftsOfAnother = ask.findsDrafts && saved.call.timeoutSeconds === undefined;
  const questionnaire = { ...(saved.ending ? reopen(last) : last), call: hasDraftsOfAnother ? untimed(rules) : rules };
  // If the person had put the question off, it stays pending, even if a crash kept `ask/pending` from its asker.
  const wasLeft =
    ask.waitMode !== "waits" && saved.pending && (ask.kind !== "join" || saved.lastLeft?.includes(ask.id));
  return { kind: "resume", questionnaire, waits: waits && !wasLeft };
}

function afresh({ draftsOnly, findsDrafts, start }: Ask, call: Call, earlier: Entry | undefined): Questionnaire {
  const problems = startProblems(call, start);
  if (problems.length > 0) throw refusal(problems);
  if (earlier?.ending === "redirected" && sameQuestions(earlier.call, call)) {
    return afterChat(reopen({ ...resumed(earlier), call }));
  }
  return ((draftsOnly || findsDrafts) && draftsFor(call, earlier)) || begin(call, start);
}

function firstEntry(
  ask: Ask,
  { found, saved }: Target,
  { kind, questionnaire }: Exclude<Decision, { kind: "undelivered" }>,
  { isShared, stillShown, now }: Facts,
): Entry {
  const { origin, shownAs, same, howToGoOn, start } = ask;
  const offered = kind === "auto" ? questionnaire : omitting(questionnaire, ask.omit);
  const { call, answers, explanations, chat, ending, place } = offered;
  const reopened = ask.kind === "reopen" ? saved : undefined;
  // A host numbers its intents. After a restart it sends them again, unless the saved number is lower than the one that
  // its view opened with. So a reopening keeps the number. If the file could not be read, the number starts above any
  // in that file, so that no intent is replayed on the file's stale state.
  const sequence = found.isUnread && found.id !== stillShown ? Math.round(now) : (reopened?.places[HOST].sequence ?? 0);
  // A reopened entry remembers its earlier ending. If the call was another asker's, that ending stays in the other
  // file.
  const earlier = reopened && found.entry && standingEnding(found.entry);
  const before = kind === "resume" ? saved : undefined;
  const byPerson = ask.byPerson || undefined;
  const startTexts = start?.some(({ text }) => text) ? start.map(({ text = "" }) => text) : undefined;
  return {
    ...(before ?? { version: 3, origin, askedAt: now, acknowledged: false, earlier }),
    ...{
      call,
      explanations,
      chat,
      ending,
      shownAs,
      same,
      howToGoOn,
      startTexts,
      byPerson: byPerson || isPassing(call) || undefined,
    },
    ...{ notified: before?.notified || byPerson, inShared: isShared || kind === "nobody" || undefined },
    ...{ answeredOn: undefined, endedAt: undefined, wentTo: undefined },
    ...{ left: undefined, dismissed: undefined, deliversIn: undefined },
    answers: { ...answers, begunAt: answers.begunAt || now },
    places: { ...before?.places, [HOST]: before ? place : { ...place, sequence } },
  };
}
