import { expect, test } from "vitest";
import { cleanLine, cleanText, clip } from "../../protocol/clean-text.ts";

test.each([
  ["a title sequence", "a\x1b]0;title\x07b", "ab"],
  ["a hyperlink, but not its text", "\x1b]8;;file:///x\x1b\\text\x1b]8;;\x1b\\", "text"],
  ["a screen clear and a colour", "a\x1b[2J\x1b[38;5;1mb", "ab"],
  ["8-bit sequences", "a\x9b2J\x9d0;title\x9cb", "ab"],
  ["an application command, such as a cursor marker", "a\x1b_pi:c\x07b", "ab"],
  ["the escape of a sequence that never ends", "a\x1b]0;rest\nnext", "a]0;rest\nnext"],
  ["an escape that would meet its sequence once another is gone", "\x1b\x1b[0m[2J", "[2J"],
  ["control characters", "a\x00\x07\x08\x7f\x85b", "ab"],
  ["direction overrides", "a\u202e\u2066\u200f\u061cb", "ab"],
])("cleaning removes %s", (_, text, clean) => {
  expect(cleanText(text)).toBe(clean);
});

test("line breaks of every kind become one kind, and tabs stay", () => {
  expect(cleanText("a\r\nb\rc\u2028d\u2029e\n\tf")).toBe("a\nb\nc\nd\ne\n\tf");
});

test("text in any script is untouched, joiners included", () => {
  const text = "数据库 👨‍👩‍👧 می‌خواهم e\u0301 ┌─┐";
  expect(cleanText(text)).toBe(text);
});

test("half a character becomes the replacement character", () => {
  expect(cleanText("a\ud83d b\udc4d \ud83d\x00\udc4d")).toBe("a\ufffd b\ufffd \ufffd\ufffd");
});

test("a line has no breaks, tabs or outer spaces", () => {
  expect(cleanLine(" a\r\n\tb\x1b[0m \n")).toBe("a b");
});

// Quadratic work on a million characters would outlast the test's time limit many times over.
test.each(["\x90", "\x9d", "\x1b]", "\x1b[", "\x9b"])("a million of the opener %j are cleaned", (opener) => {
  expect(cleanLine(opener.repeat(1e6))).toBe(opener.slice(1).repeat(1e6));
});

test("clipping marks the cut and never splits a character", () => {
  expect([clip("abc", 3), clip("abcd", 3), clip("a👍b", 3), clip("abc", 0)]).toEqual(["abc", "ab…", "a…", "…"]);
});
