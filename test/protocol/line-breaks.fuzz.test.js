import fc from "fast-check";
import { expect, test } from "vitest";
import { withLineBreaks } from "../../protocol/call/line-breaks.ts";
import { fuzz } from "../support/fuzz.js";

const { raw } = String;
const BREAK = raw`\n`;
const escaped = (text) => text.replaceAll("\n", BREAK);
const joined = (piece, separator, maxLength) =>
  fc.array(piece, { minLength: 1, maxLength }).map((pieces) => pieces.join(separator));

const word = fc.constantFrom("Review", "the", "new", "plan", "it's", "2", "**now**", "数据", "(soon)");
const folder = fc.constantFrom("new", "node_modules", "nUnit", "n8n", "n-grams", "n_1", "n.txt", "temp", "src");
const path = fc
  .tuple(fc.constantFrom("C:", "d:", ".", "..", "~", "%TEMP%", raw`\\nas`, "src", "My-App"), joined(folder, "\\", 3))
  .map((parts) => parts.join("\\"));
const inCode = joined(fc.constantFrom(BREAK, "- ", "Done.", "A", ":", " ", "x"), "", 6);
const code = fc.oneof(
  fc.constantFrom("`%`", "``%``", 'print("%")', "'%'").chain((form) => inCode.map((text) => form.replace("%", text))),
  fc.constantFrom(raw`s/\n/,/g`, raw`/a.\nB/`, raw`[^\n]+`, raw`\neq`, raw`(\n)`),
);
const line = joined(fc.oneof(word, path, code), " ", 5);

test("paths and code never change", () => {
  const property = fc.property(line, (text) => withLineBreaks(text) === text);
  fc.assert(property, fuzz(1000));
});

test("a list gets every break back, whatever paths and code its items hold", () => {
  const item = fc.tuple(fc.constantFrom("-", "*", "1."), line, word).map((parts) => parts.join(" "));
  const property = fc.property(joined(item, "\n", 4), (list) => {
    const text = `Review:\n\n${list}`;
    expect(withLineBreaks(escaped(text))).toBe(text);
  });
  fc.assert(property, fuzz(1000));
});

test("in any text, nothing changes but an escaped break, and mending again changes nothing", () => {
  const mark = fc.constantFrom(BREAK, BREAK, "\\", "- ", "```", "`", '"', "'", ".", ":", " ", "¶", "§");
  const property = fc.property(joined(fc.oneof(mark, mark, word, path), "", 12), (text) => {
    const mended = withLineBreaks(text);
    expect(escaped(mended)).toBe(text);
    expect(withLineBreaks(mended)).toBe(mended);
  });
  fc.assert(property, fuzz(1000));
});
