// Keys that were on their way when the question arrived.

import { describe, expect, test } from "vitest";
import { askUser, makeGate } from "../../support/model.js";
import { DEFAULT_LINES, startPi } from "../../support/pi.js";
import { call, DATABASE, DROP } from "../calls.js";

describe.each(DEFAULT_LINES)("on $name pi", (line) => {
  test('Be typing a sentence, then Enter, as "Drop the table?" arrives: nothing is answered, and pi gets it whole', async () => {
    const pi = await startPi(line, { cols: 80, rows: 24 });
    const gate = makeGate();
    pi.model.script({ text: [gate], ...askUser(call(DROP)) });
    pi.send("Go.");
    await pi.model.nextRequest();
    pi.type("wait, do not ");
    await pi.waitFor("wait, do not");
    gate.open();
    await pi.waitFor("? Drop the table? · F2/Ctrl+\\ to answer");
    pi.type("drop 1 thing\r");
    await pi.waitForPanel("▸ ○ 1. Yes");
    expect(pi.model.requests.at(-1).prompt).toBe("Go.");
    pi.press("down", "enter");
    expect((await pi.result()).answers).toEqual([{ tab: "Drop", answer: "No" }]);
    expect(pi.model.requests.at(-1).prompt).toBe("wait, do not drop 1 thing");
  });

  test("Two calls in one message: the first shows first, and a held Enter does not answer the second", async () => {
    const pi = await startPi(line, { cols: 80, rows: 24 });
    expect(await pi.ask(call(DATABASE), call(DROP))).toContain("▸ ○ 2. Postgres");
    pi.press("enter");
    await pi.waitFor("▸ ○ 1. Yes");
    // As a terminal that marks repeats sends them, so that no clock is involved.
    pi.type("\x1b[13;1:2u".repeat(5));
    await pi.waitForPanel();
    pi.type("\x1b[13;1:2u");
    pi.press("down", "enter");
    expect((await pi.result()).answers).toEqual([{ tab: "Database", answer: "Postgres" }]);
    expect((await pi.result()).answers).toEqual([{ tab: "Drop", answer: "No" }]);
  });
});
