// What becomes of an `ask`. Pure.

import { allTexts, holdsInput } from "../../protocol/answers/sheet.ts";
import { isForAutoMode, sameQuestions } from "../../protocol/call/queries.ts";
import { readOrRefuse } from "../../protocol/call/read-call.ts";
import type { Call } from "../../protocol/schemas/call.ts";
import type { Ending } from "../../protocol/schemas/details.ts";
import type { Params } from "../../protocol/schemas/methods.ts";
import { nobodyToAsk, refusal } from "../../protocol/wire/errors.ts";
import type { Entry } from "../journal/format.ts";
import { holdsDrafts, withoutFilters } from "../journal/missed.ts";
import { begin, startProblems } from "../questionnaire/begin.ts";
import { afterChat } from "../questionnaire/chat.ts";
import { autoProblems } from "../questionnaire/details.ts";
import { reopen } from "../questionnaire/reduce.ts";
import { lacksSecret } from "../questionnaire/secrets.ts";
import type { Questionnaire } from "../questionnaire/state.ts";

type Saved = Questionnaire & Pick<Entry, "acknowledged" | "pending" | "openIn" | "lastLeft" | "dismissed">;

interface AdmissionFacts {
  params: Params<"ask">;
  /** Its `arguments` as read, if it has any and does not reopen. */
  given?: Call;
  /** The id that the ask's own key stands for. */
  keyId: string;
  saved: Saved | undefined;
  /** The saved ending is old, or was given in another folder, so only the person may send it again. */
  isStale?: boolean;
  /** The one that `startsFrom` names. */
  earlier?: Questionnaire;
  /** The missed one whose place it takes. */
  replaced?: Questionnaire;
  auto: boolean;
  canPresent: boolean;
}

export type Admission =
  | { kind: "ask" | "resume"; questionnaire: Questionnaire; waits: boolean }
  | { kind: "nobody"; questionnaire: Questionnaire }
  /** `undelivered` ended earlier, and its asker never acknowledged the result. */
  | { kind: "auto" | "undelivered"; questionnaire: Questionnaire; ending: Ending };

/** Without a key, the result could not be found again. */
export const takesLateAnswer = (params: Params<"ask">): boolean =>
  params.takesLateAnswer === true && params.key !== undefined;

function untimed({ timeoutSeconds: _, ...call }: Call): Call {
  return call;
}

/** What the person wrote for an earlier call goes out only when they submit it, so this one has no time-out. */
function draftsFor(call: Call, earlier: Questionnaire | undefined): Questionnaire | undefined {
  if (!earlier || !holdsInput(earlier) || !sameQuestions(earlier.call, call)) return undefined;
  return reopen({ ...earlier, call: untimed(call) });
}

/** A lone choice takes one key to make again. Restored at a script's prompt, it would take the place of the default. */
function isWorthRestoring(missed: Questionnaire, { readByModel = true }: Params<"ask">): boolean {
  const [first, second] = missed.call.questions;
  const isLoneChoice = !second && !first?.multiSelect && withoutFilters(allTexts(missed)).length === 0;
  return holdsDrafts(missed) && (readByModel || !isLoneChoice);
}

function opening(call: Call, earlier: Questionnaire | undefined, params: Params<"ask">): Questionnaire {
  const { draftsOnly, findsDrafts, start } = params;
  const problems = startProblems(call, start);
  if (problems.length > 0) throw refusal(problems);
  if (earlier?.ending === "redirected" && sameQuestions(earlier.call, call)) {
    return afterChat(reopen({ ...earlier, call }));
  }
  return ((draftsOnly || findsDrafts) && draftsFor(call, earlier)) || begin(call, start);
}

/** Throws the error that the asker gets instead. */
export function admit(facts: AdmissionFacts): Admission {
  const { params, given, keyId, saved, isStale, earlier, replaced, auto, canPresent } = facts;
  const raw = params.arguments;
  const mayGoOn = takesLateAnswer(params);
  const hasGoneOn = mayGoOn && params.pending === true;
  if (params.reopen) {
    // The person asked for it, so neither auto mode nor a time-out may answer.
    const questionnaire = saved?.ending ? reopen(saved) : (saved ?? begin(readOrRefuse(raw)));
    if (!canPresent) throw nobodyToAsk();
    const { wait: _, ...call } = untimed(questionnaire.call);
    return { kind: "ask", questionnaire: { ...questionnaire, call }, waits: !hasGoneOn };
  }
  const call = given ?? saved?.call ?? readOrRefuse(raw);
  const waits = !hasGoneOn && !(mayGoOn && call.wait === false);
  if (params.draftsOnly) {
    const drafts = saved?.acknowledged ? undefined : draftsFor(call, saved);
    // Unless its sidecar died under it, this is a new call: it notifies, and goes to the end of the queue.
    const isCutOff = saved?.openIn !== undefined && !saved.ending && sameQuestions(saved.call, call);
    if (canPresent && isCutOff) return { kind: "resume", questionnaire: drafts ?? { ...saved, call }, waits };
    if (canPresent && drafts) return { kind: "ask", questionnaire: drafts, waits };
  } else if (saved && !saved.acknowledged && sameQuestions(saved.call, call)) {
    const { ending } = saved;
    if (ending && !isStale && !lacksSecret(saved)) return { kind: "undelivered", questionnaire: saved, ending };
    // The drafts are the saved ones, and the rules are those of the call that asks now.
    // But a call that needed a person may still be waiting for this result.
    const rules = saved.pending && saved.call.requiresHuman ? { ...call, requiresHuman: true as const } : call;
    const hasDraftsOfAnother = params.findsDrafts && saved.call.timeoutSeconds === undefined;
    const questionnaire = { ...(ending ? reopen(saved) : saved), call: hasDraftsOfAnother ? untimed(rules) : rules };
    if (canPresent && ending && isStale) {
      return { kind: "ask", questionnaire: draftsFor(rules, saved) ?? begin(rules), waits };
    }
    // A crash may have kept `ask/pending` from its asker.
    const wasLeft = mayGoOn && saved.pending && (params.joins === undefined || saved.lastLeft?.includes(keyId));
    if (canPresent) return { kind: "resume", questionnaire, waits: waits && !wasLeft };
  }
  const drafts = replaced && isWorthRestoring(replaced, params) ? draftsFor(call, replaced) : undefined;
  if (canPresent && drafts) return { kind: "ask", questionnaire: drafts, waits };
  if (!hasGoneOn && auto && isForAutoMode(call)) {
    const problems = autoProblems(call);
    if (problems.length > 0) throw refusal(problems);
    return { kind: "auto", questionnaire: begin(call), ending: "auto" };
  }
  if (canPresent) return { kind: "ask", questionnaire: opening(call, earlier, params), waits };
  // It is listed as missed already, with all that it holds.
  if (saved && !saved.acknowledged && !saved.dismissed && sameQuestions(saved.call, call)) throw nobodyToAsk();
  const kept = saved?.acknowledged ? undefined : draftsFor(call, saved);
  return { kind: "nobody", questionnaire: kept ?? drafts ?? opening(call, earlier, params) };
}
