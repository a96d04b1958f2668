import { expect, test } from "vitest";
import { withLineBreaks } from "../../protocol/call/line-breaks.ts";
import { readOrRefuse } from "../../protocol/call/read-call.ts";

const { raw } = String;
const escaped = (text) => text.replaceAll("\n", raw`\n`);

test.each([
  "Review:\n\n- one\n- two",
  "Steps:\n1. Build\n2. Ship",
  "The tests pass.\nShip it?",
  "first\n\nsecond",
  "it is fast,\n\nbut large\n\n(and new)",
  "первый\n\nвторой",
  "Option C:\n\n- one",
  "## Plan\n\nShip it today",
  "Run this:\n```sh\nnpm test\n```",
  "Use `a`:\n- **fast**\n- `small`\n",
  "| a | b |\n|---|---|\n| 1 | 2 |",
  "请确认：\n是否继续？",
])("%j gets its line breaks back", (text) => {
  expect(withLineBreaks(escaped(text))).toBe(text);
});

test("a Windows line break becomes one break", () => {
  expect(withLineBreaks(raw`Review:\r\n- one\r\n- two`)).toBe("Review:\n- one\n- two");
});

test.each([
  raw`Delete C:\new\notes.txt?`,
  raw`Delete C:\nUnit?`,
  raw`Delete C:\n\notes.txt or D:\temp\n\new?`,
  raw`Print "first\n\nsecond" or split(\n\nsecond)?`,
  `Keep \`${escaped("first\n\nsecond")}\`?`,
  raw`Open src\new or ..\node_modules?`,
  raw`Mount \\nas\n1. Then go on?`,
  raw`Split on \n or on \r\n?`,
  raw`Use \n\n between paragraphs?`,
  raw`Is a \neq b, given \nabla f?`,
  raw`printf("Done.\nBye\n");`,
  raw`echo 'Usage:\n- one'`,
  raw`Replace with s/:\n- /, /g?`,
  raw`Match ^Done.\nBye$ here?`,
  `Keep \`${escaped("Review:\n\n- one")}\` as it is?`,
  `A real break\nbeside ${escaped("Review:\n\n- one")}`,
])("%s stays as written", (text) => {
  expect(withLineBreaks(text)).toBe(text);
});

test("a path between mended breaks stays", () => {
  const text = ["Delete:", raw`- C:\new folder`, raw`- lib\nUnit.dll`, raw`- data\n-grams`, "- all else"].join("\n");
  expect(withLineBreaks(escaped(text))).toBe(text);
});

test("every field of several lines is mended, and no field of one line", () => {
  const text = "Review:\n\n- one";
  const line = escaped(text);
  const call = (long) => ({
    title: line,
    description: long,
    questions: [
      {
        question: long,
        tab: line,
        context: long,
        reason: long,
        placeholder: line,
        options: [{ label: line, value: line, description: long, preview: long }],
      },
    ],
  });
  expect(readOrRefuse(call(line))).toMatchObject(call(text));
});
