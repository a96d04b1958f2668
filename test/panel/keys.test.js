import { CURSOR_MARKER, getKeybindings } from "@mariozechner/pi-tui";
import { afterEach, describe, expect, it, vi } from "vitest";
import { DATABASE, EXTRAS, INTERVIEW, LAYOUT, LONG_LIST, NAME, numbered } from "./calls.js";
import { openPanel, wait } from "./open-panel.js";

afterEach(() => getKeybindings().setUserBindings({}));

describe("in a list", () => {
  it.each([
    ["↓", "\x1b[B", "2. Top bar"],
    ["j", "j", "2. Top bar"],
    ["↑, wrapping,", "\x1b[A", "Chat about this"],
    ["k, wrapping,", "k", "Chat about this"],
    ["a digit", "3", "3. Type something."],
    ["a full-width digit", "２", "2. Top bar"],
    ["a digit in kitty's encoding", "\x1b[50u", "2. Top bar"],
    ["PgDn, stopping at the end,", "\x1b[6~\x1b[6~", "Chat about this"],
  ])("%s moves the cursor and chooses nothing", async (_, bytes, row) => {
    const panel = openPanel(LAYOUT);
    expect(await panel.type(bytes)).not.toContain("◉");
    expect(panel.cursorLine()).toContain(row);
  });

  it("PgDn moves by the rows in view", async () => {
    const panel = openPanel(LONG_LIST);
    const inView = panel.screen().match(/Port 8/g).length;
    await panel.press("pagedown");
    expect(panel.cursorLine()).toContain(`Port ${8001 + inView}`);
  });

  it("Tab cycles through the questions, and the arrows stop at the ends", async () => {
    const panel = openPanel({ questions: [LAYOUT, EXTRAS] });
    expect(await panel.press("left")).toContain("[□ Layout]");
    expect(await panel.press("shift+tab", "right")).toContain("[✓ Review]");
    expect(await panel.press("tab", "right")).toContain("[□ Extras]");
  });

  it("Space selects without submitting, and Backspace clears", async () => {
    const panel = openPanel(LAYOUT);
    expect(await panel.press("space")).toContain("◉ 1. Sidebar");
    expect(await panel.press("backspace")).toContain("○ 1. Sidebar");
  });

  it.each(["n", "a"])("%s adds a note, which selects its option", async (key) => {
    const panel = openPanel(LAYOUT);
    await panel.type(`j${key}slim\r\r`);
    expect(panel.result().answers).toEqual([{ tab: "Layout", answer: "Top bar", notes: { "Top bar": "slim" } }]);
  });

  it("↓ moves among the matches while the filter is typed", async () => {
    const panel = openPanel(LONG_LIST);
    await panel.type("/809\x1b[B\r\r");
    expect(panel.result().answers[0].answer).toBe("Port 8091");
  });

  it("Esc leaves the editor, then clears the filter, then warns, then declines", async () => {
    const panel = openPanel(LONG_LIST);
    await panel.type("/8050\r n");
    expect(await panel.press("esc")).toContain("Esc clear filter");
    expect(await panel.press("esc")).toContain("Port 8049");
    expect(await panel.press("esc")).toContain("Esc again declines");
    await panel.press("esc");
    expect(panel.result()).toMatchObject({ cancelled: true, answers: [{ answer: "Port 8050" }] });
  });

  it("the hints name only the keys that work on this row", async () => {
    const panel = openPanel(LAYOUT, { cols: 200 });
    expect(panel.screen()).toContain("n note");
    expect(await panel.press("up")).toContain(
      " ↑↓ move · Enter chat · / filter · m message · Esc decline · Ctrl+\\ hide",
    );
  });

  it("pi's own bindings work, and the hints name them", async () => {
    getKeybindings().setUserBindings({ "tui.select.down": "ctrl+n", "tui.select.confirm": "ctrl+y" });
    const panel = openPanel(LAYOUT, { cols: 200 });
    expect(await panel.press("enter", "ctrl+n")).toContain("↑/Ctrl+N move · Space select · Ctrl+Y submit");
    await panel.press("ctrl+y");
    expect(panel.result().answers[0].answer).toBe("Top bar");
  });

  it("any key restarts a countdown", async () => {
    const panel = openPanel(LAYOUT, { status: { countdown: { seconds: 9, paused: false } } });
    await panel.type("x");
    await panel.type("%");
    expect(panel.shown.sent).toEqual([{ kind: "touch" }, { kind: "touch" }]);
  });

  it("Ctrl+\\ collapses, from an editor too, and keeps its text", async () => {
    const onCollapse = vi.fn();
    const panel = openPanel(NAME, { onCollapse });
    expect(await panel.type("half\x1c")).toContain("half");
    expect(onCollapse).toHaveBeenCalledOnce();
  });
});

describe("on the empty row for the user's own answer", () => {
  const editor = (panel) => panel.shown.view.editor;

  it.each(["?", "/", "1", "n", "J", "just"])("%s starts the answer", async (text) => {
    const panel = openPanel(LAYOUT);
    expect(await panel.type(`3${text}`)).toContain(`› ${text}`);
  });

  it("a paste starts the answer", async () => {
    const panel = openPanel(LAYOUT);
    await panel.type("3");
    expect(await panel.paste("pasted")).toContain("› pasted");
  });

  it("Space only opens the editor", async () => {
    const panel = openPanel(LAYOUT);
    expect(await panel.type("3 x")).toContain("› x");
  });

  it("j and k move straight after a j or k", async () => {
    const panel = openPanel(LAYOUT);
    for (const key of "jjjkk") await panel.type(key);
    expect([panel.cursorLine(), editor(panel)]).toEqual([expect.stringContaining("2. Top bar"), undefined]);
  });

  it.each(["keep it", "just so", "k8s"])("%s is the answer, even straight after a j", async (text) => {
    const panel = openPanel(LAYOUT);
    await panel.type(`jj${text}\r`);
    expect(panel.result().answers).toEqual([{ tab: "Layout", custom: text }]);
  });

  it("k starts the answer after a pause", async () => {
    const panel = openPanel(LAYOUT);
    await panel.type("jj");
    await wait(2000);
    expect(await panel.type("kafka")).toContain("› kafka");
  });
});

describe("a withdrawn questionnaire", () => {
  const withdraw = (panel) => panel.shown.dispatch({ kind: "end", ending: "interrupted" });

  it("takes the rest of the sentence until the typing stops, then saves and shows it", async () => {
    const panel = openPanel(NAME);
    await panel.type("half ");
    withdraw(panel);
    await wait(2000);
    expect(await panel.type("and half")).toMatch(/› half and half.*withdrawn.*Enter close/s);
    expect(panel.isDone()).toBe(false);
    await wait(3000);
    expect([panel.isDone(), panel.shown.lateDraft]).toEqual([true, "half and half"]);
    expect(panel.told).toEqual(["The question was withdrawn. This text was not sent:\nhalf and half"]);
  });

  it("takes the Enter of someone who was rereading their answer", async () => {
    const panel = openPanel(NAME);
    await panel.type("all of it");
    await wait(10_000);
    withdraw(panel);
    await wait(1500);
    expect(panel.isDone()).toBe(false);
    await panel.press("enter");
    expect([panel.isDone(), panel.shown.lateDraft]).toEqual([true, "all of it"]);
  });

  it("names a draft that a time-out leaves behind, and keeps a late answer from the host", async () => {
    const panel = openPanel(LAYOUT);
    await panel.type("3mine");
    await panel.press("esc");
    await wait(2000);
    panel.shown.dispatch({ kind: "end", ending: "timedOut" });
    expect(panel.told).toEqual(["The question timed out.\nNot sent: a draft of your typed text."]);
    expect(["2", "\r", "h"].map((key) => panel.keyboard.feed(key))).toEqual([true, true, false]);
  });

  it("leaves at once when nobody is typing", async () => {
    const panel = openPanel(LAYOUT);
    withdraw(panel);
    expect([panel.isDone(), panel.told]).toEqual([true, []]);
  });
});

describe("in an editor", () => {
  const custom = (panel) => panel.result().answers[0].custom;

  it("Space and a sentence in one burst put the whole sentence there", async () => {
    const panel = openPanel(DATABASE);
    await panel.type("3 15:00 jk n? /mJK 数据 👨‍👩‍👧\r");
    expect(custom(panel)).toBe("15:00 jk n? /mJK 数据 👨‍👩‍👧");
  });

  it.each(["\n", "\x1b[13;2u", "\x1b[106;5u"])("%j breaks the line", async (bytes) => {
    const panel = openPanel(NAME);
    await panel.type(`a${bytes}b\r`);
    expect(custom(panel)).toBe("a\nb");
  });

  it("the arrows move in the text, not between questions", async () => {
    const panel = openPanel({ questions: [NAME, LAYOUT] });
    expect(await panel.press("a", "c", "left", "b")).toContain("› abc");
  });

  it("Esc keeps the draft for next time", async () => {
    const panel = openPanel(DATABASE);
    await panel.type("3 Duck");
    expect(await panel.press("esc")).not.toContain("Duck");
    await panel.type(" DB\r");
    expect(custom(panel)).toBe("DuckDB");
  });

  it("typing does not wait for the sidecar, and each change is sent as a draft", async () => {
    const panel = openPanel(NAME);
    panel.shown.send = vi.fn(() => new Promise(() => {}));
    await panel.type("a");
    expect(await panel.type("b")).toContain("› ab");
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
    await panel.type(text);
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

  it("an answer and the keys for the next questions, in one burst, are type-ahead", async () => {
    const panel = openPanel({ questions: [NAME, LAYOUT] });
    await panel.type("Finder\rj\r\r");
    expect(panel.result().answers.map(({ custom, answer }) => custom ?? answer)).toEqual(["Finder", "Top bar"]);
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
    expect(await panel.press("pagedown", "pagedown", "pagedown", "J")).toMatch(/line 12\..*› J/s);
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
    await panel.type("5 ");
    await panel.paste(text);
    await panel.type("\r !\r\r");
    expect(custom(panel)).toBe(`${text}!`);
  });

  it("a paste past 1 MiB is refused with a message, and the text stays", async () => {
    const panel = openPanel(NAME);
    await panel.type("kept");
    expect(await panel.paste("é".repeat(600_000))).toContain("1 MiB");
    await panel.press("enter");
    expect(custom(panel)).toBe("kept");
  });
});

describe("no stray answers:", () => {
  it("keys in the first 250 ms do nothing", async () => {
    const panel = openPanel(LAYOUT, { guarded: true });
    await wait(249);
    expect(await panel.type("j \r")).toContain("came too soon");
    expect(panel.shown.sent).toEqual([]);
    await wait(1000);
    expect(await panel.type("j ")).toContain("◉ 2. Top bar");
  });

  it("keys after the first 250 ms count", async () => {
    const panel = openPanel(LAYOUT, { guarded: true });
    await wait(250);
    expect(await panel.type("j ")).toContain("◉ 2. Top bar");
  });

  it("a sentence that began too soon does nothing to its end, and is shown", async () => {
    const panel = openPanel(LAYOUT, { guarded: true });
    for (const character of "a note, maybe\r") await panel.type(character);
    await wait(1000);
    expect(panel.shown.sent).toEqual([]);
    expect(panel.told).toEqual(["No question took this text:\na note, maybe"]);
  });

  it("lines that are pasted into a list without brackets do nothing, and are shown", async () => {
    const panel = openPanel(LAYOUT);
    expect(await panel.type("first line\rsecond line\r")).toContain("A list takes no text");
    await wait(1000);
    expect(panel.shown.sent).toEqual([]);
    expect(panel.told).toEqual(["No question took this text:\nfirst line\nsecond line"]);
  });

  it.each(["no", "no thanks", "abort", "wait", "否", "y", "7", "I agree", "ok"])(
    "%s and Enter, twice, choose nothing in a list",
    async (text) => {
      const panel = openPanel({ question: "Drop it?", options: ["Yes, drop it", "Abort"] });
      for (const character of `${text}\r\r`) await panel.type(character);
      expect(panel.screen()).not.toMatch(/◉|not sent/);
      expect(panel.result()).toBeUndefined();
      await wait(1000);
      expect(panel.told).toEqual(text.length > 1 ? [`No question took this text:\n${text}`] : []);
    },
  );

  it("the Enter after a paste that the list refused chooses nothing", async () => {
    const panel = openPanel(LAYOUT);
    await panel.paste("Do not");
    await panel.press("enter");
    expect(panel.shown.sent).toEqual([]);
  });

  it("a click in the first 250 ms does nothing", async () => {
    const panel = openPanel(LAYOUT, { guarded: true });
    await panel.click("Sidebar");
    expect(panel.shown.sent).toEqual([]);
  });

  it("no key counts before the panel that came back is painted", async () => {
    const panel = openPanel(LAYOUT);
    panel.panel.focused = false;
    panel.panel.focused = true;
    await wait(5000);
    await panel.press("enter");
    expect(panel.shown.sent).toEqual([]);
  });

  it("an Enter that is held answers one questionnaire only", async () => {
    const first = openPanel(LAYOUT);
    await first.press("enter");
    const next = openPanel(DATABASE, { guarded: true, keyboard: first.keyboard });
    for (const pause of [300, ...Array(60).fill(33)]) {
      await wait(pause);
      next.panel.handleInput("\r");
    }
    await wait(400);
    expect(next.shown.sent).toEqual([]);
    await next.press("enter");
    expect(next.result().answers[0].answer).toBe("SQLite");
  });

  it("a key flagged as a repeat counts only after a fresh press", async () => {
    const panel = openPanel(LONG_LIST);
    await panel.type("\x1b[13;1:2u");
    expect(panel.shown.sent).toEqual([]);
    await panel.type("\x1b[1;1:1B\x1b[1;1:2B");
    expect(panel.cursorLine()).toContain("Port 8003");
  });

  it.each([
    ["Enter", 13],
    ["Esc", 27],
  ])("an %s that is flagged as held acts once", async (_, code) => {
    const panel = openPanel(LAYOUT);
    await panel.type(code === 13 ? "nwide" : " ");
    await panel.type(`\x1b[${code};1:1u${`\x1b[${code};1:2u`.repeat(5)}`);
    const decisive = panel.shown.sent.filter(({ kind }) => ["save", "confirm", "decline"].includes(kind));
    expect(decisive.map(({ kind }) => kind)).toEqual([code === 13 ? "save" : "decline"]);
  });

  it("a key's release does nothing", async () => {
    const panel = openPanel(LAYOUT);
    await panel.type("\x1b[13;1:3u");
    expect(panel.shown.sent).toEqual([]);
  });

  it("pasted text is never read as keys", async () => {
    const panel = openPanel(LAYOUT);
    expect(await panel.paste("2 \r")).toContain("Nothing was pasted");
    expect(panel.shown.sent).toEqual([]);
  });

  it("keys typed past the ending go nowhere", async () => {
    const panel = openPanel(LAYOUT);
    await panel.press("enter", "down", "enter");
    expect(panel.shown.sent).toEqual([{ kind: "confirm" }]);
  });
});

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
    await panel.type("3 half");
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
