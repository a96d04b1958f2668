import { setTimeout as sleep } from "node:timers/promises";
import { NEW, startPi } from "../support/pi.js";
import { activity, privateMemory } from "../support/processes.js";
import { makeScratch } from "../support/scratch.js";
import { sharedSidecarIn } from "../support/sidecar.js";
import { USUAL } from "./calls.js";
import { launchInbox, startWaiting } from "./inbox.js";
import { cursorIsOn } from "./keys.js";

/** V8 shrinks its heap by itself, up to half a minute after the last work. */
const QUIET_AFTER_MS = 40_000;
export const WATCHED_MS = 10_000;

const inboxProcesses = async ({ pid }, scratch) => ({
  inbox: pid,
  "shared sidecar": await sharedSidecarIn(scratch),
});

async function inPi({ hasInbox, isAnswered }) {
  const pi = await startPi(NEW);
  const inbox = hasInbox ? launchInbox(pi.scratch) : undefined;
  await pi.ask(USUAL);
  await inbox?.waitFor(cursorIsOn(1));
  if (isAnswered) {
    pi.press(...USUAL.questions.map(() => "enter"), "enter");
    await pi.result();
  }
  return { "pi's sidecar": await pi.sidecarPid(), ...(inbox && (await inboxProcesses(inbox, pi.scratch))) };
}

/** Its host, unlike pi, never checks on its sidecar, so whatever wakes that comes from the inbox. */
async function inList() {
  const scratch = makeScratch();
  const [host] = await startWaiting(scratch, { sidecars: 1, calls: 10 });
  const inbox = launchInbox(scratch);
  await inbox.waitFor("10 waiting");
  return { "a host's sidecar": host.pid, ...(await inboxProcesses(inbox, scratch)) };
}

/** `checked` names the process that is asked every second whether it responds. */
export const IDLE_SCREENS = [
  { title: "Nothing waits, no inbox", start: () => inPi({ isAnswered: true }) },
  { title: "Nothing waits", start: () => inPi({ hasInbox: true, isAnswered: true }) },
  { title: "A question is open in pi, no inbox", start: () => inPi({}), checked: "pi's sidecar" },
  { title: "It is open in the inbox too", start: () => inPi({ hasInbox: true }), checked: "pi's sidecar" },
  { title: "The inbox lists 10 questions", start: inList },
];

/** What each process does while nothing happens. The figures are its own, so all are watched at once. */
export async function runIdle(situations, { quietAfterMs = QUIET_AFTER_MS, watchedMs = WATCHED_MS } = {}) {
  const watched = [];
  for (const { title, start, checked } of situations) {
    for (const [name, pid] of Object.entries(await start()))
      watched.push({ title, name, pid, isChecked: name === checked });
  }
  await sleep(quietAfterMs);
  const before = watched.map(({ pid }) => activity(pid));
  await sleep(watchedMs);
  return watched.map((each, at) => {
    const { cpuMs, wakeUps } = activity(each.pid);
    return {
      ...each,
      memory: privateMemory(each.pid),
      cpu: cpuMs - before[at].cpuMs,
      wakeUps: wakeUps - before[at].wakeUps,
    };
  });
}
