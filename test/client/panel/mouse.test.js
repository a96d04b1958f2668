import { describe, expect, it } from "vitest";
import { PAUSE } from "../../support/hands.js";
import { INTERVIEW, LAYOUT, LONG_LIST, numbered } from "./calls.js";
import { openPanel } from "./open-panel.js";

describe("the mouse", () => {
  it("focuses a row with one click, and selects it with another", async () => {
    const panel = openPanel(LAYOUT);
    expect(await panel.click("Top bar")).toContain("▸ ○ 2. Top bar");
    expect(await panel.click("Top bar")).toContain("▸ ◉ 2. Top bar");
  });

  it("never ends a questionnaire", async () => {
    const panel = openPanel(LAYOUT);
    for (const row of ["Sidebar", "Chat about this", "Enter chat"]) for (const _ of [1, 2, 3]) await panel.click(row);
    expect(panel.result()).toBeUndefined();
  });

  it("opens a tab, and keeps the draft that it leaves", async () => {
    const panel = openPanel(INTERVIEW);
    await panel.type(`3${PAUSE}half`);
    expect(await panel.click("Extras")).toContain("[□ Extras]");
    await panel.click("Layout");
    expect(await panel.press("space")).toContain("› half");
  });

  it("scrolls a long list and a long preview, and leaves the wheel to pi where nothing scrolls", async () => {
    const list = openPanel(LONG_LIST);
    await list.wheel("Port 8003", 3);
    expect(list.cursorLine()).toContain("Port 8002");
    const preview = numbered(100, (n) => `line ${n}.`).join("\n");
    const panel = openPanel({ question: "Which?", options: [{ label: "A", preview }] }, { cols: 120 });
    const screen = await panel.wheel("line 2.", 3);
    expect([screen.includes("line 3."), screen.includes("line 4.")]).toEqual([false, true]);
    expect(panel.panel.handleMouse({ type: "wheel", button: "none", x: 3, y: 1, wheelDelta: 1 })).toBeUndefined();
  });
});
