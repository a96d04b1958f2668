import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { activity } from "../../support/processes.js";
import { remove } from "../../support/remove.js";
import { startSidecar } from "../../support/sidecar.js";
import { listensAgain } from "../../support/sockets.js";

/** A sidecar that polled at least this often would be caught. */
const SPELL_MS = 5000;

test.runIf(process.platform === "linux")("an idle sidecar that listens again does not wake", async () => {
  const host = await startSidecar();
  remove(dirname(host.socket));
  await listensAgain(host.socket);
  // V8 tidies its heap for a while. A sidecar that polled would never have a quiet spell.
  const wakeUpsInASpell = async () => {
    const before = activity(host.pid).wakeUps;
    await sleep(SPELL_MS);
    return activity(host.pid).wakeUps - before;
  };
  await expect.poll(wakeUpsInASpell, { timeout: 45_000 }).toBe(0);
});
