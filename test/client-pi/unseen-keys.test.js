// A key counts only for what the person has seen, and a countdown runs only while they can see it.
import { chmodSync, existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { startScript } from "../subagents/family.js";
import { askUser, makeGate } from "../support/model.js";
import { LINES, NEW, preparePi, startPi } from "../support/pi.js";
import { makeScratch } from "../support/scratch.js";
import { Terminal } from "../support/terminal.js";
import { DROP, DROP_IS_OPEN, hold, READING_MS, typeSlowly } from "../support/typist.js";
import { until } from "../support/until.js";
import { call, DATABASE, LAYOUT, NAME } from "./calls.js";

const COLLAPSED = "Ctrl+\\ to answer";
const TIMED = { ...call(DATABASE), timeoutSeconds: 1 };
const SCREENS = [
  { name: "the panel", askUser: {}, dropIsOpen: DROP_IS_OPEN, textIsOpen: "Your answer" },
  {
    name: "pi's dialogs",
    askUser: { panel: false, notePrompts: false },
    dropIsOpen: "→ 1. Yes",
    textIsOpen: "called?",
  },
];

/** Shows that DROP was still unanswered, by answering it the other way. */
async function expectNo(pi, script, dropIsOpen = DROP_IS_OPEN) {
  await pi.waitFor(dropIsOpen);
  await sleep(READING_MS);
  pi.press("down", "enter");
  expect((await script.result()).answers[0].answer).toBe("No");
}

async function startWithSlowEditor(line) {
  const scratch = makeScratch();
  const editor = scratch.write(
    "editor",
    `#!/bin/sh\ntouch editing\nuntil [ -e saved ]; do sleep 0.05; done\nprintf 'my prompt' > "$1"\n`,
  );
  chmodSync(editor, 0o755);
  const pi = await startPi(line, { scratch, env: { EDITOR: editor } });
  await pi.sidecarPid();
  await sleep(READING_MS);
  pi.press("ctrl+g");
  await until(() => existsSync(join(scratch.cwd, "editing")));
  return Object.assign(pi, { leaveEditor: () => scratch.write("project/saved", "") });
}

describe.each(LINES)("on $name pi", (line) => {
  test.each(SCREENS)("in $name, the rest of a sentence whose question was withdrawn is kept", async (screen) => {
    const pi = await startPi(line, { askUser: screen.askUser });
    const first = await startScript(pi, call(NAME), "A");
    await pi.waitForPanel(screen.textIsOpen);
    const second = await startScript(pi, DROP, "B");
    await sleep(READING_MS);
    await typeSlowly(pi, "name it after ");
    first.kill();
    await typeSlowly(pi, "the first harbour we saw\r");
    await pi.waitFor(/withdrawn.*not sent:\s+name it after the first harbour we saw/s);
    await expectNo(pi, second, screen.dropIsOpen);
    expect(pi.model.requests).toEqual([]);
  });

  test("Enter after Ctrl+G sends the prompt, and a question that came meanwhile has waited", async () => {
    const pi = await startWithSlowEditor(line);
    const script = await startScript(pi, { ...DROP, timeoutSeconds: 3 }, "B");
    await sleep(4500);
    pi.leaveEditor();
    await pi.waitFor(/my prompt|Yes, drop it/);
    await sleep(300);
    pi.press("enter");
    await pi.model.nextRequest(({ prompt }) => prompt === "my prompt");
    await expectNo(pi, script);
  });

  test("a question and its countdown wait under Ctrl+Z, and for a moment after", async () => {
    const { scratch, command, args, cwd, env } = await preparePi(line);
    const shell = new Terminal("sh", ["-i"], { cwd, env });
    shell.type(`${[command, ...args].join(" ")}\r`);
    await shell.waitFor(() => shell.titles.length > 0);
    await sleep(READING_MS);
    shell.press("ctrl+z");
    await shell.waitFor("Stopped");
    const script = await startScript({ scratch }, { ...DROP, timeoutSeconds: 3 }, "B");
    await sleep(4500);
    shell.type("fg\r");
    await shell.waitFor(DROP.question);
    await sleep(400);
    shell.press("enter");
    await expectNo(shell, script);
  });

  test.each(["enter", "esc", "ctrl+c"])("no second %s reaches pi after the first has closed the panel", async (key) => {
    const [arrival, reply] = [makeGate(), makeGate()];
    const script = [{ text: [arrival], ...askUser(call(DATABASE)) }, { text: [reply, "Carrying on."] }];
    const pi = await startPi(line, { script });
    pi.send("Go.");
    await pi.model.nextRequest();
    pi.type("half a sentence");
    await pi.waitFor("half a sentence");
    arrival.open();
    await pi.waitFor(COLLAPSED);
    pi.press("ctrl+\\");
    await pi.waitForPanel();
    pi.press(key);
    await sleep(150);
    pi.press(key);
    await sleep(READING_MS);
    reply.open();
    await pi.waitFor("Carrying on.");
    pi.type(", and its end\r");
    await pi.model.nextRequest(({ prompt }) => prompt === "half a sentence, and its end");
  });
});

describe("on new pi", () => {
  test("/ask-user reopen has the whole sentence of a withdrawn question", async () => {
    const pi = await startPi(NEW);
    const script = await startScript(pi, call(NAME), "A");
    await pi.waitForPanel("Your answer");
    await typeSlowly(pi, "first half, ");
    script.kill();
    await pi.waitFor("What you type is kept");
    await typeSlowly(pi, "second half\r");
    await sleep(READING_MS);
    pi.send("/ask-user reopen");
    await pi.waitFor("› first half, second half");
  });

  test.each(SCREENS)("in $name, Enter just after a time-out does nothing to the next question", async (screen) => {
    const pi = await startPi(NEW, { askUser: screen.askUser });
    await startScript(pi, { ...TIMED, timeoutSeconds: 4 }, "A");
    await pi.waitFor("Which database?");
    const script = await startScript(pi, DROP, "B");
    await pi.waitFor(screen.dropIsOpen);
    await sleep(300);
    pi.press("enter");
    await expectNo(pi, script, screen.dropIsOpen);
  });

  test("a held Enter counts once on every page, and does not reach pi after the last", async () => {
    const pi = await startPi(NEW);
    await pi.ask(call(LAYOUT, DATABASE, NAME));
    for (const [delay, gap, nextPage] of [
      [250, 25, "[□ Database]"],
      [660, 50, "[□ Name]"],
      [500, 33, "[✓ Review]"],
    ]) {
      await hold(pi, "\r", { delay, gap });
      await sleep(READING_MS);
      expect(pi.screen()).toContain(nextPage);
    }
    await hold(pi, "\r");
    expect((await pi.result()).answers).toHaveLength(3);
  });

  test("a held Enter counts once in pi's dialogs", async () => {
    const pi = await startPi(NEW, { askUser: SCREENS[1].askUser, script: [askUser(call(LAYOUT, DATABASE))] });
    pi.send("Ask me.");
    await pi.waitForPanel("[1/2]");
    await hold(pi, "\r");
    await sleep(READING_MS);
    expect(pi.screen()).toContain("[2/2]");
  });

  test("in pi's dialogs a digit moves to its option, a word chooses nothing, and text left in a box is shown", async () => {
    const pi = await startPi(NEW, { askUser: { panel: false } });
    const script = await startScript(pi, DROP, "B");
    await pi.waitForPanel("→ 1. Yes");
    await typeSlowly(pi, "no\r");
    await pi.waitFor(/No question took this text:\s+no/);
    await typeSlowly(pi, "2\r");
    await pi.waitFor("Note on No");
    await typeSlowly(pi, "not today");
    pi.press("esc");
    expect((await script.result()).answers).toEqual([{ tab: "Q1", answer: "No" }]);
    await pi.waitFor(/not sent:\s+not today/);
  });

  test("Enter pressed by hand five times a second goes through", async () => {
    const pi = await startPi(NEW);
    await pi.ask(call(LAYOUT, DATABASE, NAME));
    await typeSlowly(pi, "\r\r\r\r", 200);
    expect((await pi.result()).answers.map(({ answer }) => answer)).toEqual(["Sidebar", "Postgres", undefined]);
  });

  test("a sentence that is typed at a list without looking answers nothing, and is shown", async () => {
    const pi = await startPi(NEW);
    const script = await startScript(pi, DROP, "B");
    await pi.waitFor(DROP_IS_OPEN);
    await sleep(READING_MS);
    await typeSlowly(pi, "please run the tests\r");
    await pi.waitFor(/No question took this text:\s+please run the tests/);
    await expectNo(pi, script);
  });

  test("j j Ctrl+\\ in one burst hides the panel, and its countdown waits", async () => {
    const pi = await startPi(NEW);
    await pi.ask({ ...TIMED, timeoutSeconds: 2 });
    pi.press("j", "j", "ctrl+\\");
    await sleep(3000);
    expect(pi.screen()).toContain(`0:02 paused · ${COLLAPSED}`);
  });

  test("a countdown runs again after its sidecar is replaced", async () => {
    const pi = await startPi(NEW);
    await pi.ask({ ...TIMED, timeoutSeconds: 3 });
    process.kill(await pi.sidecarPid(), "SIGKILL");
    expect((await pi.result()).answers).toEqual([{ tab: "Database", answer: "Postgres", timedOut: true }]);
  });
});
