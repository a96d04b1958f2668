import { setTimeout as sleep } from "node:timers/promises";
import { NEW, startPi } from "../support/pi.js";
import { activity } from "../support/processes.js";
import { USUAL } from "./calls.js";

/** V8 shrinks its heap by itself, some seconds after the last work. */
const QUIET_AFTER_MS = 20_000;
export const WATCHED_MS = 10_000;

async function watch(pid) {
  await sleep(QUIET_AFTER_MS);
  const before = activity(pid);
  await sleep(WATCHED_MS);
  const after = activity(pid);
  return { cpu: after.cpuMs - before.cpuMs, wakeUps: after.wakeUps - before.wakeUps };
}

/** What pi's sidecar does while a question waits for the user, and once it is answered. */
export async function runIdle() {
  const pi = await startPi(NEW);
  await pi.ask(USUAL);
  const pid = await pi.sidecarPid();
  const waiting = await watch(pid);
  pi.press(...USUAL.questions.map(() => "enter"), "enter");
  await pi.result();
  return { waiting, idle: await watch(pid) };
}
