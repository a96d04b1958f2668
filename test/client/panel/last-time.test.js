import { expect, test } from "vitest";
import { INTERVIEW, LAYOUT, LONG_LIST } from "./calls.js";
import { openPanel } from "./open-panel.js";

const lastTimes = [{ answer: "Top bar", at: Date.now() - 3.5 * 24 * 3600 * 1000 }];
const LINE = " Last time, 3 days ago: Top bar";

test("what was chosen last time stands under its own question, and selects nothing", async () => {
  const panel = openPanel(INTERVIEW, { rows: 40, status: { lastTimes } });
  expect(panel.screen()).toContain(`They are used on every visit.\n${LINE}\n\n ▸ ○ 1. Sidebar ★`);
  expect(panel.screen()).toContain("○ 2. Top bar");
  expect(await panel.press("tab")).not.toContain("Last time");
});

test("it takes no line from the question, nor from the first 24 options, at any size", () => {
  const background = "The agent said this.\n\n".repeat(50);
  const wordy = { ...LAYOUT, question: "Where should the filters go? ".repeat(6) };
  const needed = (lines) => Math.min(24, lines.filter((line) => /○|filters|go\?/.test(line)).length);
  for (const call of [INTERVIEW, LONG_LIST, wordy]) {
    const [plain, reminded] = [{}, { lastTimes }].map((more) => openPanel(call, { status: { background, ...more } }));
    const shown = new Set();
    for (const cols of [40, 80, 120]) {
      for (let rows = 6; rows <= 120; rows += rows < 40 ? 1 : 20) {
        for (const panel of [plain, reminded]) panel.resize(cols, rows);
        expect(needed(reminded.lines()), reminded.screen()).toBe(needed(plain.lines()));
        shown.add(reminded.lines().includes(LINE));
      }
    }
    expect([...shown]).toEqual([false, true]);
  }
});
