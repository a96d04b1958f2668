// What users of other ask tools have reported. Each test is named for the thing done and its right result.
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { cleanUp } from "../support/cleanup.js";
import { askUser, makeGate } from "../support/model.js";
import { LINES, startPi } from "../support/pi.js";
import { call, DATABASE, DROP, EXTRAS, INTERVIEW, LAYOUT, NAME } from "./calls.js";
import { fixture, startWithNeighbour } from "./neighbour.js";

const numbered = (count, word) => Array.from({ length: count }, (_, index) => `${word}${index + 1}.`);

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

describe.each(LINES)("on $name pi at 80×24", (line) => {
  // One pi serves them all, so each test ends its turn.
  let pi;
  beforeAll(async () => {
    pi = await startWithNeighbour(line, { cols: 80, rows: 24 });
  });
  afterAll(cleanUp);

  const decline = async () => {
    pi.press("esc");
    await pi.result();
  };

  test('Be typing a sentence, then Enter, as "Drop the table?" arrives: nothing is answered, and pi gets it whole', async () => {
    const gate = makeGate();
    pi.model.script({ text: [gate], ...askUser(call(DROP)) });
    pi.send("Go.");
    await pi.model.nextRequest();
    pi.type("wait, do not ");
    await pi.waitFor("wait, do not");
    gate.open();
    await pi.waitFor("? Drop the table? · Ctrl+\\ to answer");
    pi.type("drop 1 thing\r");
    await pi.waitForPanel("▸ ○ 1. Yes");
    expect(pi.model.requests.at(-1).prompt).toBe("Go.");
    pi.press("down", "enter");
    expect((await pi.result()).answers).toEqual([{ tab: "Drop", answer: "No" }]);
    expect(pi.model.requests.at(-1).prompt).toBe("wait, do not drop 1 thing");
  });

  test("Answer 3 of 4, decline: the three answers reach the model", async () => {
    await pi.ask(INTERVIEW);
    pi.press("enter", "space", "enter", "enter", "esc", "esc");
    await pi.waitFor("Esc again declines");
    pi.press("esc");
    expect(await pi.result()).toEqual({
      cancelled: true,
      answers: [
        { tab: "Layout", answer: "Sidebar" },
        { tab: "Extras", answers: ["Dark mode"] },
        { tab: "Database", answer: "Postgres" },
      ],
      guidance: expect.stringContaining("not consent"),
    });
    await pi.waitFor("Declined · partial: 3 of 4 answered");
    expect(pi.session().findLast(({ message }) => message?.role === "toolResult").message.isError).toBe(false);
  });

  test("Two calls in one message: the first shows first, and a held Enter does not answer the second", async () => {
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

  test("A 3,000-character question at 80×24: the options are in view, and all the text can be scrolled to", async () => {
    const words = numbered(400, "word");
    expect(await pi.ask(call({ ...DROP, question: words.join(" ") }))).toMatch(/1\. Yes.*2\. No/s);
    expect(await scrollThrough(pi, words)).toEqual(words);
    expect(pi.screen()).toMatch(/1\. Yes.*2\. No/s);
    await decline();
  });

  test("A 300-line preview: every line can be scrolled to", async () => {
    const lines = numbered(300, "line ");
    await pi.ask(call({ ...DROP, options: [{ label: "Yes", preview: lines.join("\n") }] }));
    expect(await scrollThrough(pi, lines)).toEqual(lines);
    await decline();
  });

  test("Ask after a reply that fills the screen: the reply's end is still in view", async () => {
    expect(await askAfterLongReply(pi, INTERVIEW)).toMatch(/Paragraph 60\..*▸ ○ 1\. Sidebar/s);
    await decline();
  });

  test("An unfenced box sketch in one preview, a Markdown table in another: as written, and drawn", async () => {
    const screen = await pi.ask(call(LAYOUT));
    for (const row of LAYOUT.options[0].preview.split("\n")) expect(screen).toContain(row);
    pi.press("down");
    expect(await pi.waitFor(/│ wide +│ hidden +│/)).not.toMatch(/\|---|\*\*/);
    await decline();
  });

  test("Check two options and type a third: all three are sent. Type `15:00 jk n?`: exactly that text", async () => {
    await pi.ask(call(EXTRAS));
    pi.type(" j 4 15:00 jk n?\r\r");
    expect((await pi.result()).answers).toEqual([
      { tab: "Extras", answers: ["Dark mode", "Saved searches"], custom: "15:00 jk n?" },
    ]);
  });

  test("Paste 200 lines as free text: all 200 reach the model, and a paste is never read as keys", async () => {
    const text = numbered(200, "\tline ").join("\n").trim();
    await pi.ask(call(DROP));
    pi.paste("1\r");
    await pi.waitFor("Nothing was pasted");
    pi.press("3", "space");
    pi.paste(text);
    pi.press("enter");
    expect((await pi.result()).answers).toEqual([{ tab: "Drop", custom: text }]);
  });

  test("Highlight an option, add a note; save an empty text on the next: the option and its note stand", async () => {
    await pi.ask(call(DROP, NAME));
    pi.type("jnnot today\r\r\r");
    await pi.waitFor("Review your answers");
    pi.press("enter");
    expect((await pi.result()).answers).toEqual([
      { tab: "Drop", answer: "No", notes: { No: "not today" } },
      { tab: "Name", skipped: true },
    ]);
  });

  test("Click into the terminal to focus it: nothing is submitted", async () => {
    await pi.ask(call(DROP));
    pi.type("\x1b[I");
    for (const place of ["1. Yes", "1. Yes", "Chat about this", "Chat about this"]) pi.click(place);
    pi.press("2", "enter");
    expect(await pi.result()).toEqual({ cancelled: false, answers: [{ tab: "Drop", answer: "No" }] });
  });

  test("Another extension opens a dialog over the panel: the question comes back, with its draft", async () => {
    await pi.ask(call(NAME));
    pi.type("Fin");
    pi.neighbour("dialog");
    await pi.waitFor("Which fruit?");
    pi.press("down", "enter");
    await pi.waitForPanel(/Fin\b.*Enter submit/s);
    expect(pi.heard("picked")).toEqual(["Pear"]);
    pi.type("der\r");
    expect((await pi.result()).answers).toEqual([{ tab: "Name", custom: "Finder" }]);
  });
});

describe.each(LINES)("on $name pi", (line) => {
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

  test("A label with `ESC ] 0 ; x BEL` or `ESC [ 2 J`, or any other text: title and screen are untouched", async () => {
    const tainted = (word) => `${word}\x1b]0;OWNED\x07\x1b[2J\x1b[?7777h\x9b7777m\u202e\x07!`;
    const option = { label: tainted("label"), description: tainted("about"), preview: tainted("preview") };
    const question = {
      question: tainted("question"),
      tab: tainted("tab"),
      context: tainted("context"),
      reason: tainted("reason"),
      options: [{ ...option, recommended: true, action: { type: "mode-switch", mode: tainted("mode") } }],
    };
    const pi = await startWithNeighbour(line, { rows: 50 });
    pi.model.when(({ tools }) => tools.length === 0, tainted("explanation"));
    pi.model.script(askUser(call({ ...question, options: [option, option] })));
    const screen = await pi.ask(call(question));
    for (const word of ["question", "tab", "context", "reason", "label", "about", "preview", "mode"])
      expect(screen).toContain(`${word}!`);
    pi.type("?\r");
    await pi.waitFor("explanation!");
    pi.press("ctrl+\\");
    await pi.waitFor("? question! ·");
    pi.press("ctrl+\\");
    await pi.waitForPanel();
    pi.press("n");
    pi.paste(tainted("note"));
    await pi.waitFor(/note␦/);
    pi.press("enter", "enter");
    await pi.model.nextResultText();
    expect((await pi.result()).answers[0]).toMatchObject({ notes: { [option.label]: tainted("note") } });
    await pi.waitFor("✓ tab!: 1. label!  ✎ note!");
    pi.press("ctrl+o");
    await pi.waitFor("★ reason!");
    pi.press("ctrl+o");
    await pi.waitForGone("★ reason!");
    pi.send("/ask-user history");
    await pi.waitFor("[user] ✓ tab!");
    pi.press("enter");
    await pi.waitFor("★ reason!");

    for (const sequence of ["\x1b]0;OWNED", "\x1b[?7777h", "\x9b", "\u202e"]) expect(pi.output).not.toContain(sequence);
    expect(new Set(pi.titles)).toEqual(new Set(["π - project", "? π - project"]));
    expect(pi.bells).toBe(1);
    expect(pi.heard("herdr:blocked")[0].label).toBe("question!");
  });
});
