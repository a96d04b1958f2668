// In `ask`, a key counts only for what the person has seen.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { makeScratch } from "../../support/scratch.js";
import { DROP, typeSlowly } from "../../support/typist.js";
import { TOO_SOON_MS, waitForPanel } from "../../support/waits.js";
import { DEPLOY, inShell } from "../command.js";
import { answerNo, NAME } from "../unseen-keys.js";

const SHORTEST_REPEAT_DELAY_MS = 250;

function askTwice(first) {
  const scratch = makeScratch();
  scratch.write("project/first.json", first);
  scratch.write("project/drop.json", DROP);
  return inShell(scratch, "ask_sidecar ask first.json; ask_sidecar ask drop.json");
}

test.each(["before", "after"])("a held Enter whose repeats begin %s the next `ask` is up answers one", async (when) => {
  const shell = askTwice(DEPLOY);
  await waitForPanel(shell, "Deploy now?");
  const isUp = () => shell.exit || shell.screen().includes(DROP.question);
  shell.press("enter");
  // With a delay of 660 ms, the next question may have stood for 300 ms by the first repeat.
  await (when === "before" ? sleep(SHORTEST_REPEAT_DELAY_MS) : shell.waitFor(isUp).then(() => sleep(TOO_SOON_MS)));
  for (let repeats = 0; repeats < 30; repeats += isUp() ? 1 : 0) await typeSlowly(shell, "\r", 33);
  await answerNo(shell);
  await shell.waitFor('"answer":"No"');
});

test("`ask` that is ended mid-sentence keeps the rest from the shell, and shows all of it", async () => {
  const scratch = makeScratch();
  scratch.write("project/name.json", NAME);
  const shell = inShell(scratch, `sh -c 'echo $$ > pid; exec "$NODE" "$CLI" ask name.json'; read next; echo "[$next]"`);
  await waitForPanel(shell, "Your answer");
  await typeSlowly(shell, "do not ");
  process.kill(Number(readFileSync(join(scratch.cwd, "pid"), "utf8")), "SIGTERM");
  await typeSlowly(shell, "rm anything\r");
  await shell.waitFor('"interrupted":true');
  shell.type("later\r");
  expect(await shell.waitFor("[later]")).toContain("not sent:\ndo not rm anything");
});
