// Which questionnaire an `ask` is for: its own, or a pending one that it joins. Pure.

import { isForAutoMode, sameQuestions } from "../../protocol/call/queries.ts";
import type { Call, Origin } from "../../protocol/schemas/call.ts";
import type { Params } from "../../protocol/schemas/methods.ts";
import { refusal } from "../../protocol/wire/errors.ts";
import type { Entry } from "../journal/format.ts";
import type { Lookup } from "../journal/journal.ts";
import { isReplaceable } from "../journal/missed.ts";
import { takesLateAnswer } from "./admission.ts";
import { type AskerIdentity, idOf } from "./asker-identity.ts";

/** What the journal has for an id. */
export interface Candidate extends Lookup {
  id: string;
  /** As it is now, if it is open in this sidecar. */
  open: Entry | undefined;
}

interface TargetFacts {
  params: Params<"ask">;
  /** Its `arguments` as read, if it has any and does not reopen. */
  given: Call | undefined;
  own: Candidate;
  /** The missed one that `findsDrafts` has led to. */
  missed: Candidate | undefined;
  related: Candidate | undefined;
  /** The entry that `twinId` names. */
  twin: Candidate | undefined;
  same: Entry["same"];
  /** An `ask` with this key has had no reply yet. */
  isKeyInUse: boolean;
  auto: boolean;
}

export interface AskTarget {
  found: Candidate;
  /** For `details.key`. */
  key: string | undefined;
  saved: Entry | undefined;
  /** The one that it starts from. */
  earlier?: Entry;
  /** The missed one whose place it takes. */
  replaces?: { id: string; entry: Entry };
}

/** Of the one other questionnaire that an `ask` may draw on. */
export function relatedId(asker: AskerIdentity, params: Params<"ask">): string | undefined {
  // The host may reopen what its person answered for another asker.
  if (params.reopen) return asker.side === "host" ? idOf({ side: "socket", client: "" }, params) : undefined;
  const key = params.joins ?? params.startsFrom;
  return key === undefined ? undefined : idOf(asker, { ...params, key });
}

/** The id that a host's key would have on a socket. A headless run of the same session asks there, as `pi -p` does. */
export function twinId(asker: AskerIdentity, key: string | undefined, origin: Origin): string | undefined {
  return asker.side === "host" && key !== undefined ? idOf({ ...asker, side: "socket" }, { key, origin }) : undefined;
}

const latest = ({ open, entry }: Candidate): Entry | undefined => open ?? entry;

/** A headless run waits for this very call, or has its result. */
function isWithTwin({ twin, same }: TargetFacts): boolean {
  if (!twin || !same || latest(twin)?.same?.topic !== same.topic) return false;
  return Boolean(twin.open || twin.isOpenElsewhere || twin.isAwaitedElsewhere || twin.entry?.acknowledged);
}

function mayShare({ params, given, auto }: TargetFacts, candidate: Candidate): boolean {
  const entry = latest(candidate);
  const isExpected = entry?.pending && !entry.acknowledged;
  if (!isExpected || !given || !takesLateAnswer(params)) return false;
  const needsPerson = params.pending === true || entry.call.requiresHuman === true;
  return sameQuestions(entry.call, given) && (needsPerson || !auto || !isForAutoMode(given));
}

/** It may have been taken since the index led to it. */
function replacedBy({ own, missed }: TargetFacts): AskTarget["replaces"] {
  if (own.entry || !missed?.entry || missed.open || missed.isOpenElsewhere || missed.isAwaitedElsewhere)
    return undefined;
  return isReplaceable(missed.entry) ? { id: missed.id, entry: missed.entry } : undefined;
}

/** Throws the error that the asker gets instead. */
export function targetOf(facts: TargetFacts): AskTarget {
  const { params, own, related, isKeyInUse } = facts;
  // A host that takes late answers may keep a result for minutes, and a second run of it must not get that too.
  const hasMoved = ({ open, isOpenElsewhere, isAwaitedElsewhere }: Candidate): boolean =>
    !open && Boolean(isOpenElsewhere || (isAwaitedElsewhere && takesLateAnswer(params)));
  // An ask that joined may be all that keeps it open, and then the first key can come back to it.
  if (isKeyInUse || isWithTwin(facts) || hasMoved(own) || (own.open && !mayShare(facts, own))) {
    throw refusal([{ path: "key", message: "A call with this key is still open. Wait for it, or use another key." }]);
  }
  // Starting afresh here would erase the history, and give the asker a second result.
  if (own.entry?.acknowledged && (params.draftsOnly || (params.pending && !params.reopen))) {
    throw refusal([{ path: "key", message: "Another call has this key, or has had its result. Use another key." }]);
  }
  const target = { found: own, key: params.key, saved: latest(own), replaces: replacedBy(facts) };
  if (!related || own.open) return target;
  if (params.reopen) return { ...target, saved: own.entry ?? related.entry };
  if (params.joins === undefined) return { ...target, earlier: related.entry };
  const joins = !hasMoved(related) && mayShare(facts, related);
  return joins ? { found: related, key: params.joins, saved: latest(related) } : target;
}
