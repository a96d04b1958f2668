import type { Call } from "../schemas/call.ts";

type Asked = Pick<Call, "questions">;

const wordsOf = ({ questions }: Asked): string => JSON.stringify(questions.map(({ omit: _, ...asked }) => asked));

/** Of calls as read, which have their fields in one order. What an asker omits is no part of a question. */
export const sameQuestions = (a: Asked, b: Asked): boolean => wordsOf(a) === wordsOf(b);
