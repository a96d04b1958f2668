// What askers and the sidecar both need to know of a call that has been read.
import type { Call } from "../schemas/call.ts";

type Asked = Pick<Call, "questions">;

export const hasSecret = ({ questions }: Asked): boolean => questions.some(({ secret }) => secret);

const wordsOf = ({ questions }: Asked): string => JSON.stringify(questions.map(({ omit: _, ...asked }) => asked));

/** Reading puts their fields in one order. What an asker omits is no part of a question. */
export const sameQuestions = (a: Asked, b: Asked): boolean => wordsOf(a) === wordsOf(b);
