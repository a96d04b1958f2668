// In the inbox and in `ask`, a key counts only for what the person has seen.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { makeScratch } from "../support/scratch.js";
import { DROP, DROP_IS_OPEN, READING_MS, typeSlowly } from "../support/typist.js";
import { DEPLOY, inShell, inTerminal, panelWith, startCommand } from "./command.js";

const NAME = { question: "What is it called?" };

async function openInbox() {
  const scratch = makeScratch();
  const inbox = inTerminal(scratch, ["inbox"]);
  await inbox.waitFor("The inbox is open.");
  const ask = (call, ...args) => startCommand(scratch, ["ask", ...args], { input: JSON.stringify(call) });
  return { inbox, ask };
}

async function answerNo(terminal) {
  await terminal.waitFor(DROP_IS_OPEN);
  await sleep(READING_MS);
  terminal.press("down", "enter");
}

test("the inbox keeps the rest of a sentence whose question was withdrawn, and its key brings it back", async () => {
  const { inbox, ask } = await openInbox();
  const first = ask(NAME, "--key", "name");
  await panelWith(inbox, "Your answer");
  const second = ask(DROP);
  await inbox.waitFor("1 more waiting");
  await typeSlowly(inbox, "name it after ");
  first.kill();
  await typeSlowly(inbox, "the first harbour we saw\r");
  await inbox.waitFor("The question was withdrawn. This text was not sent:\nname it after the first harbour we saw");
  await answerNo(inbox);
  expect((await second.exited).stdout).toContain('"answer":"No"');
  ask(NAME, "--key", "name");
  await inbox.waitFor("› name it after the first harbour we saw");
});

test("in the inbox, Enter just after a time-out does nothing to the next question", async () => {
  const { inbox, ask } = await openInbox();
  ask({ ...DEPLOY, timeoutSeconds: 4 });
  await inbox.waitFor("Deploy now?");
  const second = ask(DROP);
  await inbox.waitFor(DROP_IS_OPEN);
  await sleep(300);
  inbox.press("enter");
  await answerNo(inbox);
  expect((await second.exited).stdout).toContain('"answer":"No"');
});

function askTwice(first) {
  const scratch = makeScratch();
  scratch.write("project/first.json", first);
  scratch.write("project/drop.json", DROP);
  return inShell(scratch, "ask_sidecar ask first.json; ask_sidecar ask drop.json");
}

test.each(["before", "after"])("a held Enter whose repeats begin %s the next `ask` is up answers one", async (when) => {
  const shell = askTwice(DEPLOY);
  await panelWith(shell, "Deploy now?");
  const isUp = () => shell.exit || shell.screen().includes(DROP.question);
  shell.press("enter");
  // With a delay of 660 ms, the next question may have stood for 300 ms by the first repeat.
  await (when === "before" ? sleep(250) : shell.waitFor(isUp).then(() => sleep(300)));
  for (let repeats = 0; repeats < 30; repeats += isUp() ? 1 : 0) await typeSlowly(shell, "\r", 33);
  await answerNo(shell);
  await shell.waitFor('"answer":"No"');
});

test("Enter just after one `ask` timed out does nothing to the next", async () => {
  const shell = askTwice({ ...DEPLOY, timeoutSeconds: 1 });
  await shell.waitFor(DROP_IS_OPEN);
  await sleep(300);
  shell.press("enter");
  await answerNo(shell);
  await shell.waitFor('"answer":"No"');
});

test("`ask` that is ended mid-sentence keeps the rest from the shell, and shows all of it", async () => {
  const scratch = makeScratch();
  scratch.write("project/name.json", NAME);
  const shell = inShell(scratch, `sh -c 'echo $$ > pid; exec "$NODE" "$CLI" ask name.json'; read next; echo "[$next]"`);
  await panelWith(shell, "Your answer");
  await typeSlowly(shell, "do not ");
  process.kill(Number(readFileSync(join(scratch.cwd, "pid"), "utf8")), "SIGTERM");
  await typeSlowly(shell, "rm anything\r");
  await shell.waitFor('"interrupted":true');
  shell.type("later\r");
  expect(await shell.waitFor("[later]")).toContain("not sent:\ndo not rm anything");
});
