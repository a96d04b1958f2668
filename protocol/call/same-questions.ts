import type { Call } from "../schemas/call.ts";

type Asked = Pick<Call, "questions">;

/** Of calls as read, which have their fields in one order. */
export const sameQuestions = (a: Asked, b: Asked): boolean =>
  JSON.stringify(a.questions) === JSON.stringify(b.questions);
