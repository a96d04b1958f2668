// In `ask`, a key counts only for what the person has seen.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { makeScratch } from "../../support/scratch.js";
import { DROP, hold, typeSlowly } from "../../support/typist.js";
import { waitForPanel } from "../../support/waits.js";
import { DEPLOY, inShell } from "../command.js";
import { answerNo, NAME } from "../unseen-keys.js";

function askTwice(first) {
  const scratch = makeScratch();
  scratch.write("project/first.json", first);
  scratch.write("project/drop.json", DROP);
  return inShell(scratch, "ask_sidecar ask first.json; ask_sidecar ask drop.json");
}

test.each([250, 660])("a held Enter whose repeats begin after %i ms answers one `ask`", async (delay) => {
  const shell = askTwice(DEPLOY);
  await waitForPanel(shell, "Deploy now?");
  await hold(shell, "\r", { delay });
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
