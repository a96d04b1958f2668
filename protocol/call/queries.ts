// What askers and the sidecar both need to know of a call that has been read.
import { offers } from "../omissions.ts";
import type { Call, Question } from "../schemas/call.ts";

type Asked = Pick<Call, "questions">;

export const hasSecret = ({ questions }: Asked): boolean => questions.some(({ secret }) => secret);

export const isForAutoMode = (call: Call): boolean => !call.requiresHuman && !hasSecret(call);

/**
 * Whether an empty text skips its question. A stray Enter must not submit a lone question, which the person can decline
 * instead. But an asker that omits `partial` takes nothing from a decline, so that question has no other way to be skipped.
 */
export const emptyTextSkips = ({ questions }: Asked): boolean =>
  questions.length > 1 || !offers(questions[0], "partial");

const wordsOf = ({ questions }: Asked): string => JSON.stringify(questions.map(({ omit: _, ...asked }) => asked));

/**
 * Comparing JSON is enough, since reading puts the fields in one order. `omit` belongs to the asker, and is not
 * compared.
 */
export const sameQuestions = (a: Asked, b: Asked): boolean => wordsOf(a) === wordsOf(b);

/** Defined where the agent has its own dialog or prompt for the call. Declining such a call only dismisses it. */
export const waitKindOf = ({ questions }: Asked): Question["waitKind"] => questions[0]?.waitKind;

/** An approval, a plan or a reply. A day brings hundreds, so only those with the person's text are remembered. */
export const isPassing = (call: Asked): boolean => (waitKindOf(call) ?? "question") !== "question";
