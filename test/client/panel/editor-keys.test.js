import { CURSOR_MARKER } from "@mariozechner/pi-tui";
import { describe, expect, it, vi } from "vitest";
import { PAUSE } from "../../support/hands.js";
import { DATABASE, EXTRAS, LAYOUT, NAME, numbered } from "./calls.js";
import { openPanel, wait } from "./open-panel.js";

describe("in an editor", () => {
  const custom = (panel) => panel.result().answers[0].custom;

  it("Space and a sentence in one burst put the whole sentence there", async () => {
    const panel = openPanel(DATABASE);
    await panel.type(`3${PAUSE} 15:00 jk n? /mJK 数据 👨‍👩‍👧\r`);
    expect(custom(panel)).toBe("15:00 jk n? /mJK 数据 👨‍👩‍👧");
  });

  it.each(["\n", "\x1b[13;2u", "\x1b[106;5u"])("%j breaks the line", async (bytes) => {
    const panel = openPanel(NAME);
    await panel.type(`a${bytes}b\r`);
    expect(custom(panel)).toBe("a\nb");
  });

  it("the arrows move in the text, not between questions", async () => {
    const panel = openPanel({ questions: [NAME, LAYOUT] });
    expect(await panel.press("a", "c", "left", "b")).toContain("│ abc");
  });

  it("Esc keeps the draft for next time", async () => {
    const panel = openPanel(DATABASE);
    await panel.type(`3${PAUSE}Duck`);
    expect(await panel.press("esc")).not.toContain("Duck");
    await panel.type(" DB\r");
    expect(custom(panel)).toBe("DuckDB");
  });

  it("typing does not wait for the sidecar, and each change is sent as a draft", async () => {
    const panel = openPanel(NAME);
    panel.shown.send = vi.fn(() => new Promise(() => {}));
    await panel.type("a");
    expect(await panel.type("b")).toContain("│ ab");
    expect(panel.shown.send.mock.calls.map(([intent]) => intent.text)).toEqual(["a", "ab"]);
  });

  it("a burst of keys sends one draft", async () => {
    const panel = openPanel(NAME);
    for (const character of "burst") panel.panel.handleInput(character);
    await wait(5);
    expect(panel.shown.sent.map(({ text }) => text)).toEqual(["burst"]);
  });

  it.each([
    ["two lines", "one\rtwo"],
    ["two paragraphs", "The first of the paragraphs.\r\rAnd the second."],
    ["JSON", '{\r  "a": 1\r}'],
    ["short lines", "1\r2\r3\r4\r5"],
    ["CR LF and tabs", "if a:\r\n\tb\r\nelse:\r\n\tc"],
  ])("a paste of %s without brackets is text", async (_, text) => {
    const panel = openPanel(NAME);
    await panel.burst(text);
    await panel.press("enter");
    expect(custom(panel)).toBe(text.replace(/\r\n?/g, "\n"));
  });

  it("a long paste without brackets is text, in whatever pieces it is read", async () => {
    const text = numbered(400, (n) => `line ${n}`).join("\r");
    const panel = openPanel(NAME);
    for (const piece of [text.slice(0, 1024), text.slice(1024, -9), text.slice(-9)]) {
      panel.panel.handleInput(piece);
      await wait(50);
    }
    await wait(300);
    await panel.press("enter");
    expect(custom(panel)).toBe(text.replaceAll("\r", "\n"));
  });

  it("keys for several lists in one burst are type-ahead, but for the Enter that would submit", async () => {
    const panel = openPanel({ questions: [LAYOUT, NAME] });
    expect(await panel.burst("j\rFinder\r\r")).toMatch(/Review your answers.*nothing was sent yet/s);
    await wait(1200);
    await panel.press("enter");
    expect(panel.result().answers.map(({ custom, answer }) => custom ?? answer)).toEqual(["Top bar", "Finder"]);
  });

  it("a text taller than its place scrolls with the cursor", async () => {
    const panel = openPanel(NAME, { cols: 40, rows: 12 });
    expect(await panel.type(numbered(9, (n) => `line ${n}`).join("\n"))).toContain("line 9");
    const screen = await panel.press(...Array(8).fill("up"));
    expect([screen.includes("line 1"), screen.includes("line 9")]).toEqual([true, false]);
  });

  it("PgDn scrolls a long question, since J is a letter here", async () => {
    const panel = openPanel({ question: numbered(12, (n) => `line ${n}.`).join("\n") });
    expect(panel.screen()).toContain("PgDn scroll");
    expect(panel.screen()).not.toContain("line 12.");
    expect(await panel.press("pagedown", "pagedown", "pagedown", "J")).toMatch(/line 12\..*│ J/s);
  });

  it("the IME's cursor is where the text ends, while the panel has the focus", async () => {
    const panel = openPanel(NAME);
    await panel.type("日本");
    expect(panel.raw().join("\n")).toContain(`日本${CURSOR_MARKER}`);
    panel.panel.focused = false;
    expect(panel.raw().join("\n")).not.toContain(CURSOR_MARKER);
  });

  it.each([
    ["200 lines", numbered(200, (n) => `\tline ${n}`).join("\n")],
    ["tabs", "a\tb"],
    ["a path", "/etc/hosts"],
    ["a long path", `/${"deep/".repeat(300)}`],
    ["escapes and direction marks", "\x1b]0;title\x07\x1b[2J\u202eabc"],
    ["what looks like a marker", "[paste #1 +200 lines]"],
  ])("a paste of %s reaches the model whole, and stays text on the screen", async (_, text) => {
    const panel = openPanel(NAME);
    await panel.type("see");
    await panel.paste(text);
    for (const unsafe of ["\x1b]0", "\x1b[2J", "\u202e", "\t"]) expect(panel.raw().join()).not.toContain(unsafe);
    await panel.press("enter");
    expect(custom(panel)).toBe(`see${text}`);
  });

  it("a paste's line breaks are read however the terminal sends them", async () => {
    const panel = openPanel(NAME);
    await panel.paste("a\rb\r\nc\x1b[106;5ud");
    await panel.press("enter");
    expect(custom(panel)).toBe("a\nb\nc\nd");
  });

  it.each([10, 10_000])("a saved text of %i lines keeps its tabs when it is edited again", async (count) => {
    const text = numbered(count, (n) => `${n}\tx`).join("\n");
    const panel = openPanel(EXTRAS);
    await panel.type(`5${PAUSE} `);
    await panel.paste(text);
    await panel.type("\r !\r\r");
    expect(custom(panel)).toBe(`${text}!`);
  });

  it("a paste past 1 MiB is refused with a message, and the text stays", async () => {
    const panel = openPanel(NAME);
    await panel.type("kept");
    expect(await panel.paste("é".repeat(600_000))).toContain("1 MiB");
    expect(await panel.press("enter")).toContain("1 MiB");
    await wait(1200);
    await panel.press("enter");
    expect(custom(panel)).toBe("kept");
  });
});
