import { describe, expect, it } from "vitest";
import { richLine, richText } from "../../../client/panel/draw/rich-text.ts";
import { plainText } from "../../../protocol/rich-text/plain-text.ts";
import { AS_WRITTEN } from "../../protocol/rich-text/as-written.js";
import { seen, themes, unstyled } from "./colours.js";

const muted = (text) => themes.theme.fg("muted", text);
const drawn = (text, width = 80) => unstyled(richText(text, width, themes));
const highlighting = (highlightCode) => ({ ...themes, markdownTheme: { ...themes.markdownTheme, highlightCode } });

it.each(AS_WRITTEN)("draws %j as written", (text) => {
  expect(drawn(text).join("\n")).toBe(text);
});

describe("prose", () => {
  it("draws bold and code, and a link with its address", async () => {
    expect(await seen(richText("Ship **this** `flag`?\n**`a`** [b](http://c)", 80, themes))).toEqual([
      "Ship <bold:this> <code:flag>?",
      "<bold code:a> <link:b><dim: (http://c)>",
    ]);
  });

  it("carries the base style on after a span, and onto every line", async () => {
    expect(await seen(richText("a `b c` d e f", 4, themes, muted))).toEqual([
      "<muted:a ><code:b>",
      "<code:c><muted: d>",
      "<muted:e f>",
    ]);
    expect(await seen(richText("a **b** c", 9, themes, themes.theme.bold))).toEqual(["<bold:a b c>"]);
  });

  it("styles headings and items, keeps their marks, and hangs their later lines", async () => {
    expect(await seen(richText("## The new plan\n+ one two three\n  10. four five", 12, themes))).toEqual([
      "<bold heading:## The new>",
      "   <bold heading:plan>",
      "<bullet:+ >one two",
      "  three",
      "<bullet:  10. >four",
      "      five",
    ]);
  });

  it("fills lines in a script with no spaces, and starts none with a full stop", () => {
    expect(drawn("ICU に統一する。以上", 14)).toEqual(["ICU に統一す", "る。以上"]);
  });
});

describe("code", () => {
  it("marks a line as continued, and shows the space at the break", () => {
    expect(drawn("```\n  call(one, two, three)\nabcdefghijklmnop\n```", 12)).toEqual([
      "  call(one,",
      "↪ two, three",
      "↪)",
      "abcdefghijkl",
      "↪mnop",
    ]);
  });

  it("keeps the host's colours across line breaks and wraps", async () => {
    const host = highlighting((code) => code.replace(/\/\*.*\*\//s, muted).split("\n"));
    expect(await seen(richText("```c\na /* b\ncdefgh*/i\n```", 6, host))).toEqual([
      "a <muted:/* b>",
      "<muted:cdefgh>",
      "<dim:↪><muted:*/>i",
    ]);
  });

  it("does not trust a highlighter that changes the code", () => {
    const host = highlighting((code) => [code.replace("<", "&lt;")]);
    expect(unstyled(richText("```c\na<b\n```", 80, host))).toEqual(["a<b"]);
  });

  it("colours a diff where the host has no highlighter", async () => {
    expect(await seen(richText("```diff\n-a\n+b\n c\n```", 80, themes))).toEqual(["<error:-a>", "<success:+b>", " c"]);
  });
});

describe("a diff with no fence", () => {
  it.each([
    ["- retries: 3\n+ retries: 5", ["<error:- retries: 3>", "<success:+ retries: 5>"]],
    ["In **a**:\n b\n-`c`\n+`d`\nSo `e`.", ["In <bold:a>:", " b", "<error:-`c`>", "<success:+`d`>", "So <code:e>."]],
    ["In **a**:\n@@ -1 +1 @@\n\n+`b`", ["In <bold:a>:", "<accent:@@ -1 +1 @@>", "", "<success:+`b`>"]],
  ])("is coloured and keeps its marks: %j", async (text, lines) => {
    expect(await seen(richText(text, 80, themes))).toEqual(lines);
  });

  it.each([
    ["+ **fast**\n- dear", "<bullet:- >dear"],
    ["-a\n+b\n\n- a `remark`", "<bullet:- >a <code:remark>"],
    ["--force\n+1 more", "+1 more"],
    ["+1 vote\n---", "---"],
  ])("is not found at the end of %j", async (text, last) => {
    expect((await seen(richText(text, 80, themes))).at(-1)).toBe(last);
  });
});

describe("a table", () => {
  const TABLE = [
    "| Step | Lock | Time |",
    "| --- | --- | ---: |",
    "| Stop **all** writers | none | 2 min |",
    "| `ALTER TABLE orders` | ACCESS EXCLUSIVE | 35–50 min |",
  ].join("\n");

  it("has aligned columns under one rule", () => {
    expect(drawn(TABLE)).toEqual([
      "Step                Lock                   Time",
      "──────────────────  ────────────────  ─────────",
      "Stop all writers    none                  2 min",
      "ALTER TABLE orders  ACCESS EXCLUSIVE  35–50 min",
    ]);
  });

  it("wraps its cells between words when it is too wide", () => {
    expect(drawn(TABLE, 36)).toEqual([
      "Step         Lock              Time",
      "───────────  ───────────  ─────────",
      "Stop all     none             2 min",
      " writers",
      "ALTER TABLE  ACCESS       35–50 min",
      " orders       EXCLUSIVE",
    ]);
  });

  it("gives each cell a line when its words don't fit side by side", () => {
    expect(drawn(TABLE, 26).slice(0, 4)).toEqual([
      "▪ Step: Stop all writers",
      "  Lock: none",
      "  Time: 2 min",
      "▪ Step: ALTER TABLE orders",
    ]);
  });

  it("shows its header once, however long it is", () => {
    const rows = Array.from({ length: 250 }, (_, at) => `${at} x`);
    const lines = drawn(`a|b\n-|-\n${rows.join("\n").replaceAll(" ", "|")}`);
    expect(lines.slice(2).map((line) => line.replace(/ +/, " "))).toEqual(rows);
  });
});

it.each([
  ["Ship **this** `flag`?", 15, { line: "Ship <bold:this> <code:flag>?", width: 15, isWhole: true }],
  ["Ship **this** `flag`?", 8, { line: "Ship <bold:th>…", width: 8, isWhole: false }],
  ["日本語です", 6, { line: "日本…", width: 5, isWhole: false }],
  ["one\n\n  two", 20, { line: "one two…", width: 8, isWhole: false }],
  ["one", 0, { line: "", width: 0, isWhole: false }],
])("puts %j on one line of %i", async (text, width, expected) => {
  const cut = richLine(text, width, themes);
  expect({ ...cut, line: (await seen([cut.line]))[0] }).toEqual(expected);
});

// Quadratic time would take minutes over any of these.
describe.each([
  "**a ",
  "**a** ",
  "`a` ",
  "`` a` ",
  "[a](http://",
  "[[a]",
  " ",
  "- a\n",
  "-a\n+ **b**\n\n",
  "a|b\n-|-\n",
  "```\n",
  "─\n",
  "語",
])("256 KiB of %j", (unit) => {
  const text = `x ${unit.repeat(2 ** 18 / unit.length)}x`;

  it("is read to its end", () => {
    expect(plainText(text).at(-1)).toBe("x");
  });

  it("is styled only as far as it is shown", () => {
    let styled = 0;
    const counting = (part) => {
      styled += part.length;
      return part;
    };
    const [first, second] = richText(text, 40, themes, counting);
    const { line } = richLine(text, 40, themes, counting);
    expect([first, second, line]).toEqual([
      expect.stringContaining("x"),
      expect.any(String),
      expect.stringContaining("…"),
    ]);
    expect(styled).toBeLessThan(5000);
  });
});
