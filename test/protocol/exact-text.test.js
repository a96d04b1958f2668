import fc from "fast-check";
import { expect, test } from "vitest";
import { cleanText } from "../../protocol/clean-text.ts";
import { blocksOf } from "../../protocol/rich-text/blocks.ts";
import { exactText, spelledOut } from "../../protocol/waits/exact-text.ts";
import { fuzz } from "../support/fuzz.js";

const AWKWARD = [
  "```",
  "~~~",
  "`",
  "\n",
  "\r",
  " ",
  "\t",
  "\x1b[2K",
  "\u202e",
  "\u2028",
  "│",
  "| a |",
  "**",
  "# ",
  "x",
];
const anyText = fc.array(fc.oneof(fc.constantFrom(...AWKWARD), fc.string({ unit: "binary" })), { minLength: 1 });

const readBack = (shown) => shown.replace(/⟨U\+([0-9A-F]+)⟩/g, (_, code) => String.fromCodePoint(Number(`0x${code}`)));

test("any input can be read back from the blocks of code that a screen draws", () => {
  fc.assert(
    fc.property(anyText, fc.constantFrom("shell", "diff", undefined), (pieces, as) => {
      const text = `${pieces.join("")}.`;
      const blocks = [...blocksOf(cleanText(exactText([{ text, as }])))];
      expect(new Set(blocks.map(({ kind }) => kind))).toEqual(new Set(["code"]));
      expect(readBack(blocks.flatMap(({ lines }) => lines).join("\n"))).toBe(text);
    }),
    fuzz(500),
  );
});

test.each([
  ["a\u200bb\u00a0c\u00ad", "a⟨U+200B⟩b⟨U+00A0⟩c⟨U+00AD⟩"],
  ["ls\r\x1b[2K", "ls⟨U+000D⟩⟨U+001B⟩[2K"],
  ["\u{e0041}\u3164\u2800\ufe0f", "⟨U+E0041⟩⟨U+3164⟩⟨U+2800⟩⟨U+FE0F⟩"],
  ["⚠️ 👩🏽‍💻 é 中\tx\n", "⚠️ 👩🏽‍💻 é 中\tx\n"],
])("%j is shown as %j", (text, shown) => {
  expect(spelledOut(text)).toBe(shown);
});

test("a space at the end of a command's line is spelled out", () => {
  expect(exactText([{ text: "echo \\ \nrm x", as: "shell" }])).toBe("```sh\necho \\⟨U+0020⟩\nrm x\n```");
});

test("a label that a model chose can't open a block or become a link", () => {
  const [label] = blocksOf(exactText([{ label: "```\n[a](http://b.test)", text: "x" }]));
  expect([...label.spans].map(({ kind }) => kind)).toEqual(["code", "text"]);
});
