// What becomes of an `ask`. Pure.

import { readOrRefuse } from "../../protocol/call/read-call.ts";
import { hasSecret } from "../../protocol/call/secret.ts";
import type { Call } from "../../protocol/schemas/call.ts";
import type { Ending } from "../../protocol/schemas/details.ts";
import { nobodyToAsk, refusal } from "../../protocol/wire/errors.ts";
import { autoProblems } from "../questionnaire/details.ts";
import { begin } from "../questionnaire/navigation.ts";
import { reopen } from "../questionnaire/reduce.ts";
import { lacksSecret } from "../questionnaire/secrets.ts";
import type { Questionnaire } from "../questionnaire/state.ts";

interface AdmissionFacts {
  /** The call, unread. */
  raw: unknown;
  reopening: boolean;
  saved: (Questionnaire & { acknowledged: boolean }) | undefined;
  auto: boolean;
  canPresent: boolean;
}

type Admission =
  | { kind: "ask" | "resume"; questionnaire: Questionnaire }
  /** `undelivered` ended earlier, and its asker never acknowledged the result. */
  | { kind: "auto" | "undelivered"; questionnaire: Questionnaire; ending: Ending };

const sameQuestions = (a: Call, b: Call): boolean => JSON.stringify(a.questions) === JSON.stringify(b.questions);

/** Throws the error that the asker gets instead. */
export function admit({ raw, reopening, saved, auto, canPresent }: AdmissionFacts): Admission {
  if (reopening) {
    // The person asked for it, so neither auto mode nor a time-out may answer.
    const { call, state } = saved?.state.ending ? reopen(saved) : (saved ?? begin(readOrRefuse(raw)));
    if (!canPresent) throw nobodyToAsk();
    const { timeoutSeconds: _, ...untimed } = call;
    return { kind: "ask", questionnaire: { call: untimed, state } };
  }
  const call = raw === undefined && saved ? saved.call : readOrRefuse(raw);
  if (saved && !saved.acknowledged && sameQuestions(saved.call, call)) {
    const { ending } = saved.state;
    if (ending && !lacksSecret(saved.state)) return { kind: "undelivered", questionnaire: saved, ending };
    // The drafts are the saved ones, and the rules are those of the call that asks now.
    if (canPresent) return { kind: "resume", questionnaire: { call, state: (ending ? reopen(saved) : saved).state } };
  }
  if (auto && !call.requiresHuman && !hasSecret(call)) {
    const problems = autoProblems(call);
    if (problems.length > 0) throw refusal(problems);
    return { kind: "auto", questionnaire: begin(call), ending: "auto" };
  }
  if (!canPresent) throw nobodyToAsk();
  return { kind: "ask", questionnaire: begin(call) };
}
