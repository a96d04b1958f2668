// Ctrl+G.
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { EDITOR_IS_OPEN, lineEditor } from "../../support/own-programs.js";
import { DEFAULT_LINES, LINES, NEW, startPi } from "../../support/pi.js";
import { makeScratch } from "../../support/scratch.js";
import { typeSlowly } from "../../support/typist.js";
import { outlastCountdown, READING_MS } from "../../support/waits.js";
import { call, DATABASE, NAME } from "../calls.js";
import { startScript } from "../subagents/children.js";

function startWithEditor(line) {
  const scratch = makeScratch();
  return startPi(line, { scratch, env: { EDITOR: lineEditor(scratch) } });
}

async function openEditor(pi) {
  pi.press("ctrl+g");
  return pi.waitFor(EDITOR_IS_OPEN);
}

// Each line gives its terminal away, and takes it back, in its own way.
describe.each(LINES)("on $name pi", (line) => {
  test("an answer goes to the editor and comes back unsent", async () => {
    const pi = await startWithEditor(line);
    await pi.ask(call(NAME));
    await typeSlowly(pi, "first");
    expect(await openEditor(pi)).toContain("The file has: first");
    pi.type("second\r");
    expect(await pi.waitForPanel(/│ first .*│ second /s)).toContain("Ask me.");
    expect(pi.model.requests).toHaveLength(1);
    pi.press("enter");
    expect((await pi.result()).answers).toEqual([{ tab: "Name", custom: "first\nsecond" }]);
  });
});

describe.each(DEFAULT_LINES)("on $name pi", (line) => {
  test("on an option it opens the note, and the countdown waits", async () => {
    const pi = await startWithEditor(line);
    await pi.ask({ ...call(DATABASE), timeoutSeconds: 2 });
    await openEditor(pi);
    await outlastCountdown(2);
    pi.type("version 17\r");
    await pi.waitForPanel(/version 17.*Enter save/s);
    await typeSlowly(pi, "\r\r", 300);
    expect((await pi.result()).answers).toEqual([
      { tab: "Database", answer: "Postgres", notes: { Postgres: "version 17" } },
    ]);
  });

  test("an editor that fails leaves the text, and the file with what was saved", async () => {
    const pi = await startWithEditor(line);
    await pi.ask(call(NAME));
    await typeSlowly(pi, "kept");
    await openEditor(pi);
    pi.type("fail\r");
    const screen = await pi.waitForPanel(/code\s+3\./);
    const [, file] = /is\s+in\s+(\S+answer\.md)/.exec(screen);
    expect(readFileSync(file, "utf8")).toBe("kept\nfail\n");
    await sleep(READING_MS);
    pi.press("enter");
    expect((await pi.result()).answers[0].custom).toBe("kept");
  });

  test("what is written while the question is withdrawn is shown, and can be reopened", async () => {
    const pi = await startWithEditor(line);
    const script = await startScript(pi, call(NAME), "A");
    await pi.waitForPanel("Your answer");
    await openEditor(pi);
    script.kill();
    await script.exited;
    pi.type("a long thought\r");
    await pi.waitFor(/withdrawn.*not sent:\s+a long thought/s);
    await pi.waitForPanel("not sent");
    pi.send("/ask-user reopen");
    await pi.waitFor("│ a long thought");
  });
});

test("pi's `externalEditor` goes before EDITOR, and one that is missing is named", async () => {
  const pi = await startPi(NEW, { settings: { externalEditor: "no-such-editor" }, env: { EDITOR: "true" } });
  await pi.ask(call(NAME));
  await typeSlowly(pi, "kept");
  pi.press("ctrl+g");
  expect(await pi.waitFor("no-such-editor was not found")).toContain("│ kept");
});
