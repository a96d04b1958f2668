import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { DEFAULT_LINES, startPi } from "../../support/pi.js";
import { DROP, DROP_IS_OPEN, typeSlowly } from "../../support/typist.js";
import { READING_MS } from "../../support/waits.js";
import { startScript } from "../subagents/children.js";
import { expectNo } from "./unseen-keys.js";

describe.each(DEFAULT_LINES)("on $name pi", (line) => {
  test("in pi's dialogs a digit moves to its option, a word chooses nothing, and text left in a box is shown", async () => {
    const pi = await startPi(line, { askUser: { panel: false } });
    const script = await startScript(pi, DROP, "B");
    await pi.waitForPanel("→ 1. Yes");
    await typeSlowly(pi, "no\r");
    await pi.waitFor(/No question took this text:\s+no/);
    await typeSlowly(pi, "2\r");
    await pi.waitFor("Note on No");
    await typeSlowly(pi, "not today");
    pi.press("esc");
    expect((await script.result()).answers).toEqual([{ tab: "Q1", answer: "No" }]);
    await pi.waitFor(/not sent:\s+not today/);
  });

  test("a sentence that is typed at a list without looking answers nothing, and is shown", async () => {
    const pi = await startPi(line);
    const script = await startScript(pi, DROP, "B");
    await pi.waitFor(DROP_IS_OPEN);
    await sleep(READING_MS);
    await typeSlowly(pi, "please run the tests\r");
    await pi.waitFor(/No question took this text:\s+please run the tests/);
    await expectNo(pi, script);
  });
});
