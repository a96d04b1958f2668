// What askers and the sidecar both need to know of a call that has been read.
import type { Call } from "../schemas/call.ts";

type Asked = Pick<Call, "questions">;

export const hasSecret = ({ questions }: Asked): boolean => questions.some(({ secret }) => secret);

/** Reading puts their fields in one order. */
export const sameQuestions = (a: Asked, b: Asked): boolean =>
  JSON.stringify(a.questions) === JSON.stringify(b.questions);
