import type { Params } from "../../protocol/schemas/methods.ts";
import { startOf } from "../../protocol/state-folder/is-running.ts";
import type { Entry } from "../journal/format.ts";
import { standingEnding } from "../journal/stored-entry.ts";
import { HOST } from "../questionnaire/places.ts";
import type { Admission } from "./admission.ts";
import { type AskerIdentity, originOf, shownOriginOf } from "./asker-identity.ts";
import type { AskTarget } from "./target.ts";

interface EntryFacts {
  asker: AskerIdentity;
  params: Params<"ask">;
  target: AskTarget;
  admission: Admission;
  same: Entry["same"];
  inShared: true | undefined;
  /** The host still shows it from the sidecar before. */
  isStillShown: boolean;
}

/** The entry that a questionnaire opens with. */
export function firstEntry(facts: EntryFacts): Entry {
  const { asker, params, admission, same, inShared, isStillShown } = facts;
  const { found, saved } = facts.target;
  const { call, answers, explanations, chat, ending, place } = admission.questionnaire;
  const [origin, shownAs] = [originOf(asker, params), shownOriginOf(asker, params)];
  const askedAt = performance.timeOrigin + performance.now();
  // After a restart, a host replays its keys only on a state whose sequence has reached that of their view. So the
  // sequence goes on when reopening, and starts past any in a file that the next sidecar may be able to read.
  const sequence = found.isUnread && !isStillShown ? Date.now() : (params.reopen && saved?.places[HOST].sequence) || 0;
  // The host's reopening of another asker's call is a file of its own, beside the one that has that ending.
  const earlier = params.reopen && found.entry ? standingEnding(found.entry) : undefined;
  const resumed = admission.kind === "resume" ? saved : undefined;
  const byPerson = params.reopen || params.byPerson || undefined;
  const notified = resumed?.notified || byPerson;
  const startTexts = params.start?.some(({ text }) => text) ? params.start.map(({ text = "" }) => text) : undefined;
  return {
    ...(resumed ?? { version: 3, origin, askedAt, acknowledged: false, earlier }),
    ...{ call, explanations, chat, ending, shownAs, notified, openIn: process.pid, sidecarStart: startOf(process.pid) },
    ...{ byPerson, same, inShared, startTexts, howToGoOn: params.howToGoOn },
    ...{ answeredOn: undefined, endedAt: undefined, wentTo: undefined },
    ...{ left: undefined, dismissed: undefined, deliversIn: undefined },
    answers: { ...answers, begunAt: answers.begunAt || askedAt },
    places: { ...resumed?.places, [HOST]: resumed ? place : { ...place, sequence } },
  };
}
