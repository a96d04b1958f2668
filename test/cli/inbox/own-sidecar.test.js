import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { activity, sidecarOf, signal } from "../../support/processes.js";
import { makeScratch } from "../../support/scratch.js";
import { waitForPanel } from "../../support/waits.js";
import { askFromHosts, askHeadless, openInbox, yesOrNo } from "./open-inbox.js";

/** Longer than the pause between two checks that a sidecar responds. */
const SPELL_MS = 2500;

test("the inbox replaces its own sidecar if that freezes under an open question", async () => {
  const inbox = await openInbox();
  const asker = askHeadless(inbox.scratch, yesOrNo("Roll back?"));
  await waitForPanel(inbox, "Roll back?");
  signal(await sidecarOf(inbox.pid), "SIGSTOP");
  inbox.press("enter");
  await inbox.waitFor("asked:");
  expect(await asker.exited).toMatchObject({ code: 0, stdout: expect.stringContaining('"Yes"') });
});

test.runIf(process.platform === "linux")("another sidecar's open question does not wake the inbox's own", async () => {
  const scratch = makeScratch();
  await askFromHosts(scratch, { ops: yesOrNo("Roll back?") });
  const inbox = await openInbox(scratch);
  await inbox.waitFor("Roll back?");
  await askFromHosts(scratch, { api: yesOrNo("Deploy?") });
  await inbox.waitFor("1 more waiting");
  const pid = await sidecarOf(inbox.pid);
  const wakeUpsInASpell = async () => {
    const before = activity(pid).wakeUps;
    await sleep(SPELL_MS);
    return activity(pid).wakeUps - before;
  };
  await expect.poll(wakeUpsInASpell, { timeout: 30_000 }).toBe(0);
});
