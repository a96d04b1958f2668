import { describe, expect, test } from "vitest";
import { LINES, startPi } from "../../support/pi.js";
import { DROP, typeSlowly } from "../../support/typist.js";
import { startScript } from "../subagents/children.js";
import { SCREENS } from "./unseen-keys.js";

const JOBS = { question: "Which job?", options: Array.from({ length: 15 }, (_, at) => `job-${at + 1}`) };
const SIZES = { question: "How many?", options: ["2", "4", "8", "16"] };

describe.each(LINES)("on $name pi", (line) => {
  test.each(SCREENS)("in $name, what is typed at a list is shown, and Enter takes that", async ({ askUser }) => {
    const pi = await startPi(line, { askUser, rows: 40 });
    for (const [call, typed, answer] of [
      [DROP, "n", { answer: "No" }],
      [DROP, "abort", { custom: "abort" }],
      [DROP, "just wait", { custom: "just wait" }],
      [JOBS, "12", { answer: "job-12" }],
      [SIZES, "4", { answer: "4" }],
    ]) {
      const script = await startScript(pi, call, "B");
      await pi.waitForPanel(new RegExp(`[▸→] (○ +)?(1\\. )?${call.options[0]}`));
      // In one write, since a busy machine could stall between two keys for longer than a shortcut waits.
      pi.type(typed);
      await pi.waitFor(`› ${typed}`);
      pi.press("enter");
      expect((await script.result()).answers).toEqual([{ tab: "Q1", ...answer }]);
      await pi.waitForGone(`› ${typed}`);
    }
  });
});

test("in pi's dialogs a paste without brackets sends nothing, Esc shows unsent text, and a digit moves", async () => {
  const pi = await startPi(LINES[0], { askUser: { panel: false } });
  const script = await startScript(pi, DROP, "B");
  await pi.waitForPanel("→ 1. Yes");
  pi.burst("1\rls -l\r");
  await pi.waitFor(/→ Type something.*› 1 ls -l/s);
  pi.press("esc");
  await pi.waitFor(/This text was not sent:\s+1\s+ls -l/);
  pi.type("2\r");
  await pi.waitFor("Note on No");
  await typeSlowly(pi, "not today");
  pi.press("esc");
  await pi.waitFor(/not sent:\s+not today.*Nothing is sent yet/s);
  pi.press("up", "up", "enter");
  expect((await script.result()).answers).toEqual([{ tab: "Q1", answer: "No" }]);
});
