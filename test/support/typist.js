// Keys at a person's pace, as a terminal sends them. None marks a held Enter as a repeat.
import { setTimeout as sleep } from "node:timers/promises";

export async function typeSlowly(terminal, text, gap = 60) {
  for (const character of text) {
    terminal.type(character);
    await sleep(gap);
  }
}

/** One press, the keyboard's delay, then thirty repeats. */
export async function hold(terminal, bytes, { delay = 400, gap = 33 } = {}) {
  terminal.type(bytes);
  await sleep(delay);
  await typeSlowly(terminal, Array(30).fill(bytes), gap);
}

export const DROP = {
  question: "Drop the production table?",
  options: ["Yes, drop it", "No"],
  requiresHuman: true,
};
export const DROP_IS_OPEN = "▸ ○ 1. Yes, drop it";
