// The panel among the other things in pi's terminal.
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { askUser, makeGate } from "../support/model.js";
import { LINES, NEW, OLD, startPi } from "../support/pi.js";
import { makeScratch } from "../support/scratch.js";
import { call, DATABASE, DROP, LAYOUT, NAME } from "./calls.js";
import { startWithNeighbour } from "./neighbour.js";

const COLLAPSED = "Ctrl+\\ to answer";
/** Longer than the quiet second after which a panel that arrived collapsed opens. */
const PAST_THE_QUIET_MS = 1300;
const CITIES = {
  tab: "City",
  question: "Which city?",
  options: Array.from({ length: 40 }, (_, index) => ({ label: index === 36 ? "Zürich" : `Town ${index + 1}` })),
};

function colourOf(pi, text) {
  const { column, row } = pi.locate(text);
  const buffer = pi.emulator.buffer.active;
  return buffer
    .getLine(buffer.baseY + row)
    .getCell(column)
    .getFgColor();
}

/** Starts a turn whose question arrives when the returned function is called. */
async function askLater(pi, asked) {
  const gate = makeGate();
  pi.model.script({ text: [gate], ...askUser(asked) });
  pi.send("Go.");
  await pi.model.nextRequest();
  return gate.open;
}

describe.each(LINES)("on $name pi", (line) => {
  test("a panel that the user collapsed gives pi's editor back, never opens by itself, and keeps its draft", async () => {
    const pi = await startPi(line);
    await pi.ask(call(DROP, NAME));
    pi.type("\rFin");
    await pi.waitFor("Fin");
    pi.press("ctrl+\\");
    await pi.waitFor(`? What is it called? · 1/2 answered · ${COLLAPSED}`);
    await sleep(PAST_THE_QUIET_MS);
    pi.type("for later");
    expect(await pi.waitFor("for later")).toContain(COLLAPSED);
    pi.press("ctrl+\\");
    await pi.waitForPanel();
    pi.type("der\r\r");
    expect((await pi.result()).answers[1]).toEqual({ tab: "Name", custom: "Finder" });
    expect(await pi.waitFor("for later")).not.toContain(COLLAPSED);
  });

  test("a panel that arrived collapsed waits while pi's editor holds text, and a paste there survives it", async () => {
    const draft = Array.from({ length: 30 }, (_, index) => `draft ${index}`).join("\n");
    const pi = await startPi(line);
    const arrive = await askLater(pi, call(DROP));
    pi.paste(draft);
    await pi.waitFor("[paste #1");
    arrive();
    await pi.waitFor(COLLAPSED);
    await sleep(PAST_THE_QUIET_MS);
    expect(pi.screen()).toContain(COLLAPSED);
    pi.press("ctrl+\\");
    await pi.waitForPanel();
    pi.press("enter");
    await pi.result();
    await sleep(PAST_THE_QUIET_MS);
    pi.press("enter");
    await pi.model.nextRequest(({ prompt }) => prompt === draft);
  });

  test("keys that come with the opening of the panel do nothing", async () => {
    const pi = await startPi(line);
    await pi.ask(call(DROP));
    pi.press("ctrl+\\");
    await pi.waitFor(COLLAPSED);
    pi.press("ctrl+\\", "enter", "space", "esc");
    expect(await pi.waitForPanel()).toContain("▸ ○ 1. Yes");
    pi.press("down", "enter");
    expect((await pi.result()).answers).toEqual([{ tab: "Drop", answer: "No" }]);
  });

  test("a question waits for pi's own selector, and comes back after an overlay", async () => {
    const pi = await startWithNeighbour(line);
    const arrive = await askLater(pi, call(DROP));
    pi.send("/settings");
    await pi.waitFor("Auto-compact");
    arrive();
    expect(await pi.waitFor(COLLAPSED)).toContain("Auto-compact");
    pi.press("esc");
    await pi.waitForPanel();
    pi.neighbour("overlay");
    await pi.waitFor("AN OVERLAY");
    pi.press("enter");
    await pi.waitForGone("AN OVERLAY");
    await pi.waitForPanel();
    pi.press("down", "enter");
    expect((await pi.result()).answers).toEqual([{ tab: "Drop", answer: "No" }]);
  });

  test("another extension's dialog survives the collapse key, and the end of a question under it", async () => {
    const pi = await startWithNeighbour(line);
    const arrive = await askLater(pi, call(DROP));
    pi.neighbour("dialog");
    await pi.waitFor("Which fruit?");
    arrive();
    await pi.waitFor(COLLAPSED);
    // Old pi would drop the dialog for the panel. New pi stacks them.
    if (line === OLD) pi.press("ctrl+\\");
    pi.press("enter");
    await pi.waitForPanel();
    expect(pi.heard("picked")).toEqual(["Apple"]);

    pi.neighbour("dialog");
    await pi.waitFor("Which fruit?");
    pi.neighbour("abort");
    expect(await pi.waitFor("Interrupted")).toContain("Which fruit?");
    pi.press("down", "enter");
    await pi.waitForGone("Which fruit?");
    pi.send("/ask-user status");
    await pi.waitFor("Ask mode: manual");
    expect(pi.heard("picked")).toEqual(["Apple", "Pear"]);
  });

  test("the panel follows a resize, and a change of theme whether it is open or collapsed", async () => {
    const pi = await startWithNeighbour(line, { cols: 120, rows: 40, settings: { theme: "dark" } });
    expect(await pi.ask(call(LAYOUT))).toMatch(/Sidebar ★.*┌────┬/);
    pi.resize(40, 12);
    await pi.waitFor((screen) => screen.includes("▸ ○ 1. Sidebar") && !/Sidebar ★.*┌────┬/.test(screen));
    pi.resize(120, 40);
    await pi.waitFor(/Sidebar ★.*┌────┬/);

    const dark = colourOf(pi, "More room");
    pi.neighbour("light");
    await pi.waitFor(() => colourOf(pi, "More room") !== dark);
    pi.press("ctrl+\\");
    await pi.waitFor(COLLAPSED);
    pi.neighbour("dark");
    pi.press("ctrl+\\");
    await pi.waitFor("More room");
    expect(colourOf(pi, "More room")).toBe(dark);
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
    expect(pi.scrollback()).not.toContain("Town");
  });
});
