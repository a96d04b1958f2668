import { expect, test } from "vitest";
import { LINES, startPi } from "../support/pi.js";

const CALL = {
  tab: "Plan",
  question: "Ship **this** `flag`?",
  options: [
    {
      label: "Yes, **now**",
      description: "It touches `src/**/*.js` and pkg/__init__.py, which nobody has read for years.",
      preview: "```js\nconst limit = 3;\n```",
    },
    "No",
  ],
};
const WHOLE = `
 ✓ Plan: 1. Yes, now
   ? Ship this flag?
   ◉ 1. Yes, now
        It touches src/**/*.js and pkg/__init__.py,
        which nobody has read for years.
        │ const limit = 3;
   ○ 2. No`;

function colourOf(pi, text) {
  const { row, column } = pi.locate(text);
  const { active } = pi.emulator.buffer;
  return active
    .getLine(active.baseY + row)
    .getCell(column)
    .getFgColor();
}

// The lines differ in their highlighters, and in how they draw a notice.
test.each(LINES)("$name pi shows a result indented and styled, expanded and in the history", async (line) => {
  const pi = await startPi(line, { cols: 56, rows: 60 });
  const expectWhole = async () => {
    await pi.waitFor(WHOLE);
    expect(colourOf(pi, "◉ 1.")).not.toBe(colourOf(pi, "○ 2."));
    expect(colourOf(pi, "flag?")).not.toBe(colourOf(pi, "Ship"));
    expect(colourOf(pi, "const")).not.toBe(colourOf(pi, "3;"));
  };
  await pi.ask(CALL);
  pi.press("enter");
  expect((await pi.result()).answers[0].answer).toBe("Yes, **now**");
  pi.press("ctrl+o");
  await expectWhole();
  pi.press("ctrl+o");
  await pi.waitForGone("○ 2. No");
  pi.send("/ask-user history");
  await pi.waitFor("[user] ✓ Plan: 1. Yes, now");
  pi.press("enter");
  await expectWhole();
});
