import { setTimeout as sleep } from "node:timers/promises";
import { runCommand } from "../cli/command.js";
import { makeScratch } from "../support/scratch.js";
import { launchInbox, startWaiting } from "./inbox.js";
import { paintedAt } from "./stopwatch.js";

const CALLS_EACH = 10;
const HOLD_MS = 50;

async function timeInbox(scratch, count) {
  const start = performance.now();
  const inbox = launchInbox(scratch);
  const painted = await paintedAt(inbox, (screen) => new RegExp(`\\b${count} waiting`).test(screen), HOLD_MS);
  inbox.press("ctrl+c");
  await inbox.exited;
  return painted - start;
}

async function timeList(scratch, count) {
  const start = performance.now();
  const { stdout, stderr } = await runCommand(scratch, ["list", "--json"]);
  const time = performance.now() - start;
  const { length } = JSON.parse(stdout);
  if (length !== count) throw new Error(`It listed ${length} of ${count} calls. ${stderr}`);
  return time;
}

/** Starts the sidecars, which stay for all rounds, and gives one round: the inbox opens, and `list` runs. */
export async function prepareCrowd(sidecars, settleMs) {
  const scratch = makeScratch();
  await startWaiting(scratch, { sidecars, calls: CALLS_EACH });
  await sleep(settleMs);
  const count = sidecars * CALLS_EACH;
  return async () => ({ inbox: await timeInbox(scratch, count), list: await timeList(scratch, count) });
}
