import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "vitest";
import { DROP_IS_OPEN } from "../../support/typist.js";
import { READING_MS } from "../../support/waits.js";

export const SCREENS = [
  { name: "the panel", askUser: {}, dropIsOpen: DROP_IS_OPEN, textIsOpen: "Your answer" },
  {
    name: "pi's dialogs",
    askUser: { panel: false, notePrompts: false },
    dropIsOpen: "→ 1. Yes",
    textIsOpen: "called?",
  },
];

/** Shows that DROP was still unanswered, by answering it the other way. */
export async function expectNo(pi, script, dropIsOpen = DROP_IS_OPEN) {
  await pi.waitFor(dropIsOpen);
  await sleep(READING_MS);
  pi.press("down", "enter");
  expect((await script.result()).answers[0].answer).toBe("No");
}
