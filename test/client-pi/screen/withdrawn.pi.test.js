// Keys that were meant for a question that has just closed.

import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { waitUntilSaved } from "../../support/journal.js";
import { DEFAULT_LINES, LINES, startPi } from "../../support/pi.js";
import { DROP, typeSlowly } from "../../support/typist.js";
import { READING_MS } from "../../support/waits.js";
import { call, DATABASE, NAME } from "../calls.js";
import { startScript } from "../subagents/children.js";
import { expectNo, SCREENS } from "./unseen-keys.js";

const TIMED = { ...call(DATABASE), timeoutSeconds: 1 };

// The text in pi's own box is read from its private state, on each line.
describe.each(LINES)("on $name pi", (line) => {
  test.each(SCREENS)("in $name, the rest of a sentence whose question was withdrawn is kept", async (screen) => {
    const pi = await startPi(line, { askUser: screen.askUser });
    const first = await startScript(pi, call(NAME), "A");
    await pi.waitForPanel(screen.textIsOpen);
    const second = await startScript(pi, DROP, "B");
    await waitUntilSaved(pi.scratch, DROP.question);
    await typeSlowly(pi, "name it after ");
    first.kill();
    await typeSlowly(pi, "the first harbour we saw\r");
    await pi.waitFor(/withdrawn.*not sent:\s+name it after the first harbour we saw/s);
    await expectNo(pi, second, screen.dropIsOpen);
    expect(pi.model.requests).toEqual([]);
  });
});

describe.each(DEFAULT_LINES)("on $name pi", (line) => {
  test("/ask-user reopen has the whole sentence of a withdrawn question", async () => {
    const pi = await startPi(line);
    const script = await startScript(pi, call(NAME), "A");
    await pi.waitForPanel("Your answer");
    await typeSlowly(pi, "first half, ");
    script.kill();
    await pi.waitFor("What you type is kept");
    await typeSlowly(pi, "second half\r");
    await sleep(READING_MS);
    pi.send("/ask-user reopen");
    await pi.waitFor("│ first half, second half");
  });

  test.each(SCREENS)("in $name, Enter just after a time-out does nothing to the next question", async (screen) => {
    const pi = await startPi(line, { askUser: screen.askUser });
    await startScript(pi, { ...TIMED, timeoutSeconds: 4 }, "A");
    await pi.waitFor("Which database?");
    const script = await startScript(pi, DROP, "B");
    await pi.waitFor(/imed out/);
    await sleep(READING_MS);
    pi.press("enter");
    await expectNo(pi, script, screen.dropIsOpen);
  });
});
