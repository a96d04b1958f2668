import { setTimeout as sleep } from "node:timers/promises";

/** A questionnaire takes no answer for 500 ms after it is drawn. */
export const READING_MS = 550;

export async function typeSlowly(terminal, text) {
  for (const key of text) {
    terminal.type(key);
    await sleep(60);
  }
}

/** As a keyboard does it: one press, a pause, then a repeat every 30 ms. */
export async function holdKey(press, pause) {
  press();
  await sleep(pause);
  for (let repeat = 0; repeat < 50; repeat++) {
    press();
    await sleep(30);
  }
}
