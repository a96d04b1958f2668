// What is typed or pasted in the panel reaches the model as it was meant.

import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { PAUSE } from "../../support/hands.js";
import { DEFAULT_LINES, startPi } from "../../support/pi.js";
import { typeSlowly } from "../../support/typist.js";
import { call, DATABASE, DROP, EXTRAS, lines, NAME, numbered, PORT } from "../calls.js";

/** An Enter that comes sooner is read as part of a long burst of text. */
const PAST_THE_BURST_MS = 300;

const firstAnswer = async (pi) => (await pi.result()).answers[0];

describe.each(DEFAULT_LINES)("on $name pi", (line) => {
  test("Check two options and type a third: all three are sent. Type `15:00 jk n?`: exactly that text", async () => {
    const pi = await startPi(line, { cols: 80, rows: 24 });
    await pi.ask(call(EXTRAS));
    pi.type(` j 4 ${PAUSE}15:00 jk n?\r\r`);
    expect((await pi.result()).answers).toEqual([
      { tab: "Extras", answers: ["Dark mode", "Saved searches"], custom: "15:00 jk n?" },
    ]);
  });

  test("Paste 200 lines as free text: all 200 reach the model, and a paste is never read as keys", async () => {
    const pi = await startPi(line, { cols: 80, rows: 24 });
    const text = numbered(200, "\tline ").join("\n").trim();
    await pi.ask(call(DROP));
    pi.paste("1\r");
    await pi.waitFor("› 1");
    pi.press("esc");
    await pi.waitForGone("› 1");
    pi.press("3", "pause", "space");
    pi.paste(text);
    pi.press("enter");
    expect((await pi.result()).answers).toEqual([{ tab: "Drop", custom: text }]);
  });

  test("Highlight an option, add a note; save an empty text on the next: the option and its note stand", async () => {
    const pi = await startPi(line, { cols: 80, rows: 24 });
    await pi.ask(call(DROP, NAME));
    pi.type(`j${PAUSE}a${PAUSE}not today\r\r\r`);
    await pi.waitFor("Review your answers");
    pi.press("enter");
    expect((await pi.result()).answers).toEqual([
      { tab: "Drop", answer: "No", notes: { No: "not today" } },
      { tab: "Name", skipped: true },
    ]);
  });

  test.each(["4444", "make it 7070", "端口七千"])("%s, typed on the empty row, is the answer", async (text) => {
    const pi = await startPi(line);
    await pi.ask(call(PORT));
    pi.press("up", "up");
    expect(await pi.waitFor("▸ ○ Type something.")).toContain("Type your answer");
    await typeSlowly(pi, `${text}\r`, 40);
    expect(await firstAnswer(pi)).toEqual({ tab: "Port", custom: text });
  });

  test("five lines that are pasted without brackets are five lines of text", async () => {
    const pi = await startPi(line);
    await pi.ask(call(NAME, DATABASE));
    // What `tmux paste-buffer` sends.
    pi.burst(`${lines(5).join("\r")}\r`);
    expect(await pi.waitFor("line 5")).toContain("[□ Name]");
    await typeSlowly(pi, "\r\r\r", 250);
    expect(await firstAnswer(pi)).toEqual({ tab: "Name", custom: lines(5).join("\n") });
  });

  test("Enter after a backslash breaks the line", async () => {
    const pi = await startPi(line);
    await pi.ask(call(NAME));
    await typeSlowly(pi, "one\\\rtwo\r", 40);
    expect((await firstAnswer(pi)).custom).toBe("one\ntwo");
  });

  test.each(["paste", "type"])("text that looks like a paste's marker stays that text: %s", async (how) => {
    const literal = "pi showed [paste #1 +12 lines] here";
    const pi = await startPi(line);
    await pi.ask(call(NAME));
    pi.paste(lines(12).join("\n"));
    pi[how](literal);
    await pi.waitFor("here");
    pi.press("enter");
    expect((await firstAnswer(pi)).custom).toBe(lines(12).join("\n") + literal);
  });

  test("a direction mark survives leaving the editor and opening it again", async () => {
    const pi = await startPi(line);
    await pi.ask(call(NAME));
    pi.paste("abc\u200fאבג");
    pi.press("esc", "space", "!", "enter");
    expect((await firstAnswer(pi)).custom).toBe("abc\u200fאבג!");
  });

  test("a burst of keys after a paste of 900 KB costs no sidecar, and all of it arrives", async () => {
    const pi = await startPi(line);
    await pi.ask(call(NAME));
    const sidecar = await pi.sidecarPid();
    const [pasted, typed] = ["0123456789".repeat(90_000), `${"word ".repeat(79)}END`];
    pi.paste(pasted);
    await pi.waitFor("[paste #1");
    pi.type(typed);
    await pi.waitFor("END");
    await sleep(PAST_THE_BURST_MS);
    pi.press("enter");
    expect((await pi.result()).answers[0].custom === pasted + typed).toBe(true);
    expect(await pi.sidecarPid()).toBe(sidecar);
  });
});
