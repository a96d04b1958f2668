import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { askUser } from "../../support/model.js";
import { DEFAULT_LINES, LINES, startPi } from "../../support/pi.js";
import { READING_MS } from "../../support/waits.js";
import { call, DROP, INTERVIEW, LAYOUT, lines, numbered } from "../calls.js";
import { fixture } from "../fixture.js";
import { startWithOtherExtension } from "../other-extension.js";
import { COLLAPSED } from "./arrival.js";

/** Presses J until the last of `words` is in view, and gives those that were seen on the way. */
async function scrollThrough(pi, words) {
  const seen = new Set();
  for (;;) {
    const screen = pi.screen();
    for (const word of words) if (screen.includes(word)) seen.add(word);
    if (seen.has(words.at(-1))) return [...seen];
    pi.press("J");
    await pi.waitFor((next) => next !== screen);
  }
}

async function askAfterLongReply(pi, asked) {
  pi.model.script({ text: numbered(60, "Paragraph ").join("\n\n"), ...askUser(asked) });
  pi.send("Think aloud.");
  return pi.waitForPanel();
}

function colourOf(pi, text) {
  const { column, row } = pi.locate(text);
  const buffer = pi.emulator.buffer.active;
  return buffer
    .getLine(buffer.baseY + row)
    .getCell(column)
    .getFgColor();
}

describe.each(DEFAULT_LINES)("on $name pi", (line) => {
  test("A 3,000-character question at 80×24: the options are in view, and all the text can be scrolled to", async () => {
    const pi = await startPi(line, { cols: 80, rows: 24 });
    const words = numbered(400, "word");
    expect(await pi.ask(call({ ...DROP, question: words.join(" ") }))).toMatch(/1\. Yes.*2\. No/s);
    expect(await scrollThrough(pi, words)).toEqual(words);
    expect(pi.screen()).toMatch(/1\. Yes.*2\. No/s);
    pi.press("esc");
    await pi.result();
  });

  test("A 300-line preview: every line can be scrolled to", async () => {
    const pi = await startPi(line, { cols: 80, rows: 24 });
    const lines = numbered(300, "line ");
    await pi.ask(call({ ...DROP, options: [{ label: "Yes", preview: lines.join("\n") }] }));
    expect(await scrollThrough(pi, lines)).toEqual(lines);
    pi.press("esc");
    await pi.result();
  });

  test("An unfenced box sketch in one preview, a Markdown table in another: as written, and drawn", async () => {
    const pi = await startPi(line, { cols: 80, rows: 24 });
    const screen = await pi.ask(call(LAYOUT));
    for (const row of LAYOUT.options[0].preview.split("\n")) expect(screen).toContain(row);
    pi.press("down");
    expect(await pi.waitFor(/Good {2}Bad\n.*─+ {2}─+\n.*wide {2}hidden/)).not.toMatch(/\|---|\*\*/);
    pi.press("esc");
    await pi.result();
  });

  // pi-powerline-footer is not in the registry. The fixture stands in for it: its own footer, editor and widgets.
  test("Load pi-powerline-footer (a stand-in) too: the transcript stays in view above the panel", async () => {
    const pi = await startPi(line, { extensions: [fixture("powerline")] });
    await pi.waitFor(/WIDGET ABOVE.*OWN EDITOR.*WIDGET BELOW.*OWN FOOTER/s);
    expect(await askAfterLongReply(pi, call(LAYOUT))).toMatch(/Paragraph 60\..*▸ ○ 1\. Sidebar.*OWN FOOTER/s);
    pi.press("ctrl+\\");
    await pi.waitFor(/Ctrl\+\\ to answer.*OWN EDITOR/s);
    pi.press("ctrl+\\");
    await pi.waitForPanel();
    pi.press("enter");
    expect((await pi.result()).answers).toEqual([{ tab: "Layout", answer: "Sidebar" }]);
    await pi.waitFor("OWN EDITOR");
  });

  test("the panel follows a resize, and a change of theme whether it is open or collapsed", async () => {
    const pi = await startWithOtherExtension(line, { cols: 120, rows: 40, settings: { theme: "dark" } });
    expect(await pi.ask(call(LAYOUT))).toMatch(/Top bar.*┌────┬/);
    pi.resize(40, 12);
    await pi.waitFor((screen) => screen.includes("▸ ○ 1. Sidebar") && !/Top bar.*┌────┬/.test(screen));
    pi.resize(120, 40);
    await pi.waitFor(/Top bar.*┌────┬/);

    const dark = colourOf(pi, "More room");
    pi.otherExtension("light");
    await pi.waitFor(() => colourOf(pi, "More room") !== dark);
    pi.press("ctrl+\\");
    await pi.waitFor(COLLAPSED);
    pi.otherExtension("dark");
    pi.press("ctrl+\\");
    await pi.waitFor("More room");
    expect(colourOf(pi, "More room")).toBe(dark);
  });

  test("a draw that throws while drawing ahead moves the question to pi's dialogs", async () => {
    const pi = await startPi(line, { extensions: [fixture("broken-theme")], askUser: { notePrompts: false } });
    // The first preview fills the pane, so the reason is drawn only ahead of the cursor, for the second option.
    const options = [
      { label: "Long", recommended: true, preview: lines(80).join("\n\n") },
      { label: "Short", recommended: true },
    ];
    pi.model.script(askUser(call({ tab: "Pick", question: "Which?", multiSelect: true, options, reason: "THROWS" })));
    pi.send("Ask me.");
    await pi.waitFor("enter submit");
    await sleep(READING_MS);
    pi.type("2\r");
    expect((await pi.result()).answers).toEqual([{ tab: "Pick", answers: ["Short"] }]);
  });
});

// New pi takes the full screen, and old pi draws below its scrollback.
describe.each(LINES)("on $name pi", (line) => {
  test("Ask after a reply that fills the screen: the reply's end is still in view", async () => {
    const pi = await startPi(line, { cols: 80, rows: 24 });
    expect(await askAfterLongReply(pi, INTERVIEW)).toMatch(/Paragraph 60\..*▸ ○ 1\. Sidebar/s);
    pi.press("esc");
    await pi.result();
  });
});
