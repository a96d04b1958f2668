import { expect, test } from "vitest";
import { waitUntilSaved } from "../../support/journal.js";
import { makeScratch } from "../../support/scratch.js";
import { waitForPanel } from "../../support/waits.js";
import { inShell, inTerminal } from "../command.js";
import { focusedLine } from "../inbox/open-inbox.js";

async function prompt(scratch, ...args) {
  const terminal = inTerminal(scratch, args);
  await waitForPanel(terminal, args[1]);
  return terminal;
}

async function end(terminal, key) {
  if (key) terminal.press(key);
  else terminal.kill("SIGHUP");
  await terminal.exited;
}

test("`input` has its draft after Ctrl+C and after a closed terminal, and starts empty once it is answered", async () => {
  const scratch = makeScratch();
  const first = await prompt(scratch, "input", "Message?");
  first.type("fix the");
  await waitUntilSaved(scratch, "fix the");
  await end(first, "ctrl+c");
  const second = await prompt(scratch, "input", "Message?");
  second.type(" build");
  await second.waitFor("fix the build");
  await waitUntilSaved(scratch, "fix the build");
  await end(second);
  const third = await prompt(scratch, "input", "Message?");
  await end(third, "enter");
  expect(third.screen()).toContain("Message? → fix the build");
  const fourth = await prompt(scratch, "input", "Message?");
  fourth.type("new");
  await end(fourth, "enter");
  expect(fourth.screen()).toContain("Message? → new");
});

test("`confirm` starts on No after a typed `y`, and after a Yes that could not be printed", async () => {
  const scratch = makeScratch();
  const first = await prompt(scratch, "confirm", "Drop it?");
  first.type("y");
  await first.waitFor(/▸.*Yes/);
  await end(first);
  const unprinted = inShell(scratch, 'ask_sidecar confirm "Drop it?" | true');
  await waitForPanel(unprinted, "Drop it?");
  expect(focusedLine(unprinted)).toContain("No");
  unprinted.press("down", "enter");
  await unprinted.waitFor("history --missed");
  await unprinted.exited;
  const third = await prompt(scratch, "confirm", "Drop it?");
  expect([focusedLine(third), third.screen()]).toEqual([
    expect.stringContaining("No"),
    expect.not.stringContaining("◉"),
  ]);
});
