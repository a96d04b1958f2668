// A paste that the terminal did not bracket arrives as keys, all at once. So does type-ahead on a slow line.
import { couldWorkList } from "./keys.ts";

/** A longer paste is cut up by the terminal's buffers, and its pieces come more slowly. */
const ONE_READ_CHARACTERS = 1000;
/** The most that a person types while a read is late. */
const TYPE_AHEAD = { characters: 32, lines: 3 };

/** The longest silence, in milliseconds, within one burst. No finger and no key repeat is this quick. */
export const burstGapAfter = (burst: string | undefined): number =>
  burst !== undefined && burst.length >= ONE_READ_CHARACTERS ? 200 : 10;

/** Whether text that came at once into an editor is pasted lines, and not an answer, Enter, and keys for what follows. */
export function isPaste(burst: string): boolean {
  const text = burst.replaceAll("\r\n", "\r");
  const lines = text.split("\r").filter(Boolean).length;
  if (lines < 2) return !text.includes("\r") && text.length > 1;
  // Lists are answered by Enter, after a key or two at most.
  const answersList = text
    .split("\r")
    .slice(1, -1)
    .some((between) => couldWorkList(between, 2));
  return !(answersList && text.length <= TYPE_AHEAD.characters && lines <= TYPE_AHEAD.lines);
}
