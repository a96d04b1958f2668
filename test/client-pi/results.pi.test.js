import { expect, test } from "vitest";
import { DEFAULT_LINES, LINES, startPi } from "../support/pi.js";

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

test.each(DEFAULT_LINES)("$name pi's result and history show the call's title, and mask a secret", async (line) => {
  const pi = await startPi(line, { cols: 80, rows: 60 });
  await pi.ask({
    title: "Publish **2.0**",
    description: "To `npm`.",
    questions: [{ tab: "Token", question: "Review:\\n\\n- one\\n- two", isSecret: true }],
  });
  pi.paste("hunter2");
  pi.press("enter");
  expect((await pi.result()).answers[0].custom).toBe("hunter2");
  await pi.waitFor(" Publish 2.0\n ✓ Token: ••••••••");
  pi.send("/ask-user history");
  await pi.waitFor("[user] Publish 2.0 · ✓ Token: ••••••••");
  pi.press("enter");
  await pi.waitFor(`
 Publish 2.0
 To npm.

 ✓ Token: ••••••••
   ? Review:

     - one
     - two
   ◉ ••••••••`);
  expect(pi.screen()).not.toContain("hunter2");
});
