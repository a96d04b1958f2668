// In the inbox, a key counts only for what the person has seen.

import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { makeScratch } from "../../support/scratch.js";
import { DROP, DROP_IS_OPEN, typeSlowly } from "../../support/typist.js";
import { TOO_SOON_MS, waitForPanel } from "../../support/waits.js";
import { DEPLOY, inTerminal, startCommand } from "../command.js";
import { answerNo, NAME } from "../unseen-keys.js";

async function openInbox() {
  const scratch = makeScratch();
  const inbox = inTerminal(scratch, ["inbox"]);
  await inbox.waitFor("The inbox is open.");
  const ask = (call, ...args) => startCommand(scratch, ["ask", ...args], { input: JSON.stringify(call) });
  return { inbox, ask };
}

test("the inbox keeps the rest of a sentence whose question was withdrawn, and its key brings it back", async () => {
  const { inbox, ask } = await openInbox();
  const first = ask(NAME, "--key", "name");
  await waitForPanel(inbox, "Your answer");
  const second = ask(DROP);
  await inbox.waitFor("1 more waiting");
  await typeSlowly(inbox, "name it after ");
  first.kill();
  await typeSlowly(inbox, "the first harbour we saw\r");
  await inbox.waitFor("The question was withdrawn. This text was not sent:\nname it after the first harbour we saw");
  await answerNo(inbox);
  expect((await second.exited).stdout).toContain('"answer":"No"');
  ask(NAME, "--key", "name");
  await inbox.waitFor("│ name it after the first harbour we saw");
});

test("in the inbox, Enter just after a time-out does nothing to the next question", async () => {
  const { inbox, ask } = await openInbox();
  ask({ ...DEPLOY, timeoutSeconds: 4 });
  await inbox.waitFor("Deploy now?");
  const second = ask(DROP);
  await inbox.waitFor(DROP_IS_OPEN);
  await sleep(TOO_SOON_MS);
  inbox.press("enter");
  await answerNo(inbox);
  expect((await second.exited).stdout).toContain('"answer":"No"');
});
