// Keys at a person's pace, as a terminal sends them. None marks a held Enter as a repeat.
import { setTimeout as sleep } from "node:timers/promises";

/** Longer than any wait of the key guard. */
export const READING_MS = 1200;

export async function typeSlowly(terminal, text, gap = 60) {
  for (const character of text) {
    terminal.type(character);
    await sleep(gap);
  }
}

/** One press, the keyboard's delay, then repeats until `isLongEnough`. */
export async function hold(terminal, bytes, { delay = 400, gap = 33, isLongEnough = (count) => count >= 30 } = {}) {
  terminal.type(bytes);
  await sleep(delay);
  for (let count = 0; !isLongEnough(count); count++) await typeSlowly(terminal, [bytes], gap);
}

export const DROP = {
  question: "Drop the production table?",
  options: ["Yes, drop it", "No"],
  requiresHuman: true,
};
export const DROP_IS_OPEN = "▸ ○ 1. Yes, drop it";
