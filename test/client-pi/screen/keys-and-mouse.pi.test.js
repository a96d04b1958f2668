import { describe, expect, test } from "vitest";
import { askUser } from "../../support/model.js";
import { DEFAULT_LINES, NEW, startPi } from "../../support/pi.js";
import { makeScratch } from "../../support/scratch.js";
import { CITIES, call, DATABASE, DROP } from "../calls.js";
import { COLLAPSED } from "./arrival.js";

describe.each(DEFAULT_LINES)("on $name pi", (line) => {
  test("Click into the terminal to focus it: nothing is submitted", async () => {
    const pi = await startPi(line, { cols: 80, rows: 24 });
    await pi.ask(call(DROP));
    pi.type("\x1b[I");
    for (const [place, effect] of [
      ["1. Yes", "▸ ◉ 1. Yes"],
      ["1. Yes", "▸ ◉ 1. Yes"],
      ["Chat about this", /▸ +Chat about this/],
      ["Chat about this", "What do you want to talk over?"],
    ]) {
      pi.click(place);
      await pi.waitFor(effect);
    }
    pi.press("esc");
    await pi.waitForGone("What do you want to talk over?");
    pi.press("2", "enter");
    expect(await pi.result()).toEqual({ cancelled: false, answers: [{ tab: "Drop", answer: "No" }] });
  });

  test("pi's own keys for select, confirm and cancel are honoured, and named", async () => {
    const scratch = makeScratch();
    const keys = { "tui.select.down": "ctrl+n", "tui.select.confirm": "ctrl+y", "tui.select.cancel": "ctrl+q" };
    scratch.write("agent/keybindings.json", keys);
    const pi = await startPi(line, { scratch, cols: 140 });
    expect(await pi.ask(call(DROP, DATABASE))).toMatch(/Ctrl\+N move.*Ctrl\+Y next.*Ctrl\+Q decline/);
    pi.press("enter", "esc", "ctrl+n", "ctrl+y", "ctrl+q");
    await pi.waitFor("Ctrl+Q again declines");
    pi.press("ctrl+q");
    expect(await pi.result()).toMatchObject({ cancelled: true, answers: [{ tab: "Drop", answer: "No" }] });
  });

  test("pi's key for expanding tool output works while the panel is open", async () => {
    const pi = await startPi(line, { rows: 50 });
    await pi.ask(call(DATABASE), call(DROP));
    pi.press("enter");
    await pi.waitForPanel("▸ ○ 1. Yes");
    pi.press("ctrl+o");
    expect(await pi.waitFor("★ it has full-text search")).toContain("▸ ○ 1. Yes");
  });

  test("/ filters the options, and Esc clears the filter before it declines", async () => {
    const pi = await startPi(line);
    await pi.ask(call(CITIES));
    pi.type("/xyz");
    await pi.waitFor("No option matches.");
    pi.press("esc");
    await pi.waitFor("Esc decline");
    pi.type("/zür");
    expect(await pi.waitFor("▸ ○ 37. Zürich")).not.toContain("Town");
    pi.press("enter", "enter");
    expect((await pi.result()).answers).toEqual([{ tab: "City", answer: "Zürich" }]);
  });
});

describe("on new pi", () => {
  test("in fullscreen the mouse picks rows and tabs and scrolls the list, and the transcript still scrolls", async () => {
    const pi = await startPi(NEW);
    const reply = Array.from({ length: 60 }, (_, index) => `Paragraph ${index + 1}.`).join("\n\n");
    pi.model.script({ text: reply, ...askUser(call(DROP, CITIES)) });
    pi.send("Go.");
    await pi.waitForPanel();
    pi.press("pageup");
    await pi.waitForGone("Paragraph 60.");
    pi.wheel("Paragraph", 40);
    await pi.waitFor("Paragraph 60.");

    pi.click("2. No");
    await pi.waitFor("▸ ○ 2. No");
    pi.click("2. No");
    await pi.waitFor("▸ ◉ 2. No");
    pi.click("□ City");
    await pi.waitFor("▸ ○  1. Town 1");
    pi.wheel("2. Town 2", 3);
    await pi.waitFor("▸ ○  4. Town 4");
    pi.press("enter", "enter");
    expect((await pi.result()).answers.map(({ answer }) => answer)).toEqual(["No", "Town 4"]);
  });

  test("with --tui-mode regular the panel pages, filters and collapses, and leaves the mouse to the terminal", async () => {
    const pi = await startPi(NEW, { args: ["--tui-mode", "regular"] });
    await pi.ask(call(CITIES));
    expect(pi.emulator.modes.mouseTrackingMode).toBe("none");
    pi.press("pagedown");
    await pi.waitFor(/▸ ○ \d\d\. Town/);
    pi.press("ctrl+\\");
    await pi.waitFor(COLLAPSED);
    pi.press("ctrl+\\");
    await pi.waitForPanel();
    pi.type("/zür\r\r");
    expect((await pi.result()).answers).toEqual([{ tab: "City", answer: "Zürich" }]);
    await pi.waitFor("Done.");
    expect(pi.scrollback()).not.toContain("Town");
  });
});
