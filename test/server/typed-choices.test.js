import { expect, test } from "vitest";
import { readTypedChoices } from "../../server/presenters/typed-choices.ts";

const LABELS = ["Dark mode", "Search", "Red, green", "SQS (Recommended)", "Port 8080"];

test.each([
  ["1,3", [0, 2]],
  [" 3 1 ", [0, 2]],
  ["1-3", [0, 1, 2]],
  ["1 - 2; 4.", [0, 1, 3]],
  ["1,1,1-2,", [0, 1]],
  ["１，３、４", [0, 2, 3]],
  ["１～２　４", [0, 1, 3]],
  ["dark MODE, search", [0, 1]],
  ["ｓｅａｒｃｈ\n1", [0, 1]],
  ["red,green, 2", [1, 2]],
  ["search sqs", [1, 3]],
  ["SQS (recommended)", [3]],
  ["port 8080", [4]],
  ["", []],
  [" , ", []],
])("%j picks options", (text, indices) => {
  expect(readTypedChoices(text, LABELS)).toStrictEqual({ indices });
});

test.each([
  "I need 2 replicas",
  "2 replicas",
  "6",
  "0",
  "1-9",
  "3-1",
  "1.5",
  "15:00 jk n?",
  "1,000 rows",
  "about 2,500,000 rows,  or so",
  "2,500",
  "no search，ＰＤＦ please",
  "1-99999999999999999999",
])("%j is text, as typed", (text) => {
  expect(readTypedChoices(text, LABELS)).toStrictEqual({ indices: [], custom: text });
});

test.each([
  ["1, and PDF export", [0], "and PDF export"],
  ["Fast,  Cheap, 2, Good", [1], "Fast,  Cheap, Good"],
  ["1, 9", [0], "9"],
  ["search, up to 1,200 rows", [1], "up to 1,200 rows"],
])("%j picks options and keeps the rest", (text, indices, custom) => {
  expect(readTypedChoices(text, LABELS)).toStrictEqual({ indices, custom });
});

test("among labels that start with a digit, a number is a label and no row's number", () => {
  expect(readTypedChoices("2 8", ["2", "4", "8"])).toEqual({ indices: [0, 2] });
  expect(readTypedChoices("2,3", ["2, 3", "4", "8"])).toEqual({ indices: [0] });
  expect(readTypedChoices("1", ["2", "4", "8"])).toEqual({ indices: [], custom: "1" });
});

test("letter case decides between labels that differ in nothing else", () => {
  expect(readTypedChoices("userid, USERID", ["userId", "userid"])).toEqual({ indices: [1], custom: "USERID" });
});

test("a long paste is text, even with a line that is a number", () => {
  const paste = `${"a line\n".repeat(200)}1`;
  expect(readTypedChoices(paste, LABELS)).toEqual({ indices: [], custom: paste });
});

test("a label is typed as the screen shows it", () => {
  expect(readTypedChoices("red one", ["\x1b[31mRed\tone"])).toEqual({ indices: [0] });
});

test.each([
  ["ship this `flag`", [0]],
  ["Ship this flag", [0]],
  ["Ship **this** `flag`", [0]],
  ["Ship **this** `flag` (Recommended)", [0]],
  ["the docs (https://x.org), src/**/*.js", [1, 2]],
])("%j names a label that has markup", (text, indices) => {
  const labels = ["Ship **this** `flag` (Recommended)", "[The docs](https://x.org)", "src/**/*.js"];
  expect(readTypedChoices(text, labels)).toStrictEqual({ indices });
});

test("a label as written wins, and a text that fits two labels alike picks neither", () => {
  expect(readTypedChoices("main", ["`main`", "main"])).toEqual({ indices: [1] });
  expect(readTypedChoices("SQS", ["SQS (Recommended)", "SQS"])).toEqual({ indices: [1] });
  expect(readTypedChoices("main", ["`main`", "**main**"])).toEqual({ indices: [], custom: "main" });
});
