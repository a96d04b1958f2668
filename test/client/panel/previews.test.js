import { setImmediate as nextTurn } from "node:timers/promises";
import { describe, expect, it, vi } from "vitest";
import { markdownTheme } from "../../../cli/terminal/themes.ts";
import INTERVIEW from "../../fixtures/interview.json" with { type: "json" };
import { numbered } from "./calls.js";
import { openPanel } from "./open-panel.js";

const withPreview = (preview) => ({ question: "Which?", options: [{ label: "This", preview }, "That"] });

function paneOf(preview, options) {
  const lines = openPanel(withPreview(preview), { cols: 40, rows: 60, ...options }).lines();
  return lines.flatMap((line) => (line.startsWith("   │") ? line.slice(5) : [])).join("\n");
}

describe("a preview", () => {
  it.each([
    ["a box sketch", "┌──────┐\n│ *a*  │\n└──────┘"],
    ["an ASCII sketch", "+---+---+\n| _a_ | b |\n+---+---+"],
    ["aligned columns", "name    *size*\na.txt   __12__"],
    ["unfenced code", "def __init__(self):\n    self.__x__ = 1"],
    ["plain lines", "one\ntwo\n\nthree"],
  ])("keeps %s as written", (_, preview) => {
    expect(paneOf(preview)).toBe(preview);
  });

  it("draws Markdown, with its line breaks", () => {
    expect(paneOf("## Plan\n**first** line\nsecond line\n\n- a\n- b")).toBe(
      "## Plan\nfirst line\nsecond line\n\n- a\n- b",
    );
  });

  it("draws a table, even one with aligned cells", () => {
    expect(paneOf("| a   | b |\n|-----|---|\n| 1   | 2 |")).toBe("a   b\n──  ──\n1   2");
  });

  it("draws fenced code without its fences, and with its blank lines", () => {
    expect(paneOf("```js\nif (*a*) {\n\n\tb();\n}\n```")).toBe("if (*a*) {\n\n    b();\n}");
  });

  it("cuts a sketch that is too wide into strips", () => {
    const sketch = `┌${"─".repeat(36)}┐\n│${"left".padEnd(33)}end│\n└${"─".repeat(36)}┘`;
    expect(paneOf(sketch).split("\n").slice(3)).toEqual(["→ continued", "────┐", " end│", "────┘"]);
  });

  it("falls back to plain text when the highlighter throws", () => {
    const broken = () => {
      throw new Error("broken");
    };
    const options = { markdownTheme: { ...markdownTheme, highlightCode: broken } };
    expect(paneOf("**bold**\n```js\ncode\n```", options)).toBe("bold\ncode");
  });

  it.each([
    ["many unpaired marks", "*a _b [c ".repeat(45)],
    ["deeply nested quotes", `${">".repeat(40)} a`],
  ])("shows %s as written", (_, line) => {
    expect(paneOf(line).replace(/\s/g, "")).toBe(line.replace(/\s/g, ""));
  });

  it("never turns a character reference into a control character", () => {
    const { raw } = openPanel(withPreview("*a* &#27;]0;title&#7; &#x202e; [b](<x&#27;[2J>)"));
    for (const unsafe of ["\x1b]0;", "\x1b[2J", "\u202e"]) expect(raw().join()).not.toContain(unsafe);
  });

  it("is drawn only as far as it is shown, and only once", async () => {
    const highlighted = [];
    const highlightCode = (code) => {
      highlighted.push(...code.split("\n"));
      return code.split("\n");
    };
    const preview = ["```js", ...numbered(2000, (n) => `line(${n});`), "```"].join("\n");
    const panel = openPanel(withPreview(preview), { markdownTheme: { ...markdownTheme, highlightCode } });
    for (const key of "JJjkjk") await panel.type(key);
    expect(highlighted).toEqual(numbered(50, (n) => `line(${n});`));
  });

  it("is highlighted only once the cursor is on its row or beside it", async () => {
    const languages = new Set();
    const highlightCode = (code, language) => {
      languages.add(language);
      return [code];
    };
    const options = ["ada", "cobol", "lisp", "prolog"].map((label) => ({
      label,
      preview: `\`\`\`${label}\nx\n\`\`\``,
    }));
    const panel = openPanel({ question: "Which?", options }, { markdownTheme: { ...markdownTheme, highlightCode } });
    async function settle() {
      for (let frame = 0; frame < 3; frame++) {
        panel.screen();
        await nextTurn();
      }
    }
    await settle();
    expect([...languages]).toEqual(["ada", "cobol"]);
    await panel.type("j");
    await settle();
    expect([...languages]).toEqual(["ada", "cobol", "lisp"]);
  });

  it("is painted before a language's first highlighting, and gets its colours without a key", async () => {
    const highlightCode = (code) => [`\x1b[35m${code}\x1b[39m`];
    const tui = { terminal: { columns: 80, rows: 24 }, requestRender: vi.fn() };
    const options = { markdownTheme: { ...markdownTheme, highlightCode }, tui };
    const open = () => openPanel(withPreview("```fortran\nprint *, 1\n```"), options);
    const first = open();
    const screen = first.screen();
    expect(screen).toContain("print *, 1");
    expect(first.raw().join()).not.toContain("\x1b[35m");
    await nextTurn();
    expect(tui.requestRender).toHaveBeenCalled();
    expect(first.raw().join()).toContain("\x1b[35mprint");
    expect(first.screen()).toBe(screen);
    expect(open().raw().join()).toContain("\x1b[35mprint");
  });
});

it("keeps a description with a line break as a block, and wraps one without", () => {
  const options = [
    { label: "A", description: "cost   low\nspeed  high" },
    { label: "B", description: "a sentence that is too long for one line" },
  ];
  const screen = openPanel({ question: "Which?", options }, { cols: 40, rows: 40 }).screen();
  expect(screen).toContain("        cost   low\n        speed  high\n");
  expect(screen).toContain("        a sentence that is too long\n        for one line\n");
});

describe.each([
  [200, 50],
  [80, 24],
  [40, 12],
  [30, 8],
])("at %i×%i", (cols, rows) => {
  const words = (count) => numbered(count, (n) => `w${n}w`);

  /** Scrolls to the end with J, and returns the words that never came into view. */
  async function unseen(panel, all) {
    const seen = new Set();
    for (let before, screen = panel.screen(); screen !== before; [before, screen] = [screen, await panel.type("J")]) {
      expect(screen).toContain("▸");
      for (const word of screen.match(/w\d+w/g) ?? []) seen.add(word);
    }
    return all.filter((word) => !seen.has(word));
  }

  it.each([
    ["question", (text) => ({ question: text, options: ["Yes", "No"] })],
    ["context", (text) => ({ question: "Which?", context: text, options: ["Yes", "No"] })],
    ["label", (text) => ({ question: "Which?", options: [text, "No"] })],
    ["description", (text) => ({ question: "Which?", options: [{ label: "Yes", description: text }, "No"] })],
  ])("all of a long %s can be scrolled to", async (_, callWith) => {
    const all = words(900);
    expect(await unseen(openPanel(callWith(all.join(" ")), { cols, rows }), all)).toEqual([]);
  });

  it("a long question and a 300-line preview can both be scrolled to, and back", async () => {
    const all = words(600);
    const call = { ...withPreview(all.slice(300).join("\n")), question: all.slice(0, 300).join("\n") };
    const panel = openPanel(call, { cols, rows });
    const start = panel.screen();
    expect(await unseen(panel, all)).toEqual([]);
    expect(await panel.type("K".repeat(600))).toBe(start);
  });

  it("all of a long answer can be scrolled to in Review", async () => {
    const all = words(200);
    const panel = openPanel({ questions: ["First?", "Second?"] }, { cols, rows });
    await panel.paste(all.join("\n"));
    await panel.press("enter", "enter");
    expect(await unseen(panel, all)).toEqual([]);
  });
});

it("gives a context of one line more room once J reaches it, until K or a move", async () => {
  const panel = openPanel(INTERVIEW);
  const arrival = panel.screen();
  const scrollToContext = () => panel.type("J".repeat(20));
  const widened = await scrollToContext();
  expect(widened.match(/^ - /gm)).toHaveLength(3);
  expect(widened).toContain("How should we add tenant_id");
  expect(await panel.type("K".repeat(20))).toBe(arrival);
  await scrollToContext();
  expect(await panel.press("down")).not.toMatch(/^ - /m);
});
