import type { Entry } from "./format.ts";

/** The ending that the asker goes by. A reopening replaces it only once it has ended, and not if it was declined. */
export function standingEnding({ askedAt, answeredOn, state, earlier }: Entry): Entry["earlier"] {
  if (!state.ending || (earlier && state.ending === "declined")) return earlier;
  return { askedAt, answeredOn, state };
}
