import { setTimeout as sleep } from "node:timers/promises";
import { DROP_IS_OPEN } from "../support/typist.js";
import { READING_MS } from "../support/waits.js";

export const NAME = { question: "What is it called?" };

export async function answerNo(terminal) {
  await terminal.waitFor(DROP_IS_OPEN);
  await sleep(READING_MS);
  terminal.press("down", "enter");
}
