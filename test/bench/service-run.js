import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { runCommand, startCommand } from "../cli/command.js";
import { startBotApi, writePairedChat } from "../support/bot-api.js";
import { commandOf, killTrees, signal } from "../support/processes.js";
import { startProgram } from "../support/program.js";
import { makeScratch, SYSTEM_NODE } from "../support/scratch.js";
import { announcements, attachScreen, sharedSidecarIn } from "../support/sidecar.js";
import { until } from "../support/until.js";
import { timed } from "./stopwatch.js";

const STARTS = 3;
/** The waits of the test support poll too slowly to time with. */
const LOOK_MS = 2;
const PATIENCE_MS = 30_000;
/** For the processes of one start to finish their work before the next is timed. */
const REST_MS = 500;

/** The file of a shared sidecar that was killed stays until the next one starts. */
const announcedShared = (scratch) => announcements(scratch).find(({ shared, pid }) => shared && commandOf(pid))?.pid;

async function startService(scratch, ...flags) {
  const { code, stderr } = await runCommand(scratch, ["service", "start", ...flags]);
  if (code !== 0) throw new Error(stderr);
  const service = await until(() => scratch.processes().find((pid) => commandOf(pid).endsWith(" service run")));
  return { service, "shared sidecar": await sharedSidecarIn(scratch) };
}

async function startWithTelegram() {
  const scratch = makeScratch();
  writePairedChat(scratch, await startBotApi());
  return startService(scratch);
}

const bareNode = (code) => startProgram(SYSTEM_NODE, ["-e", code], { env: makeScratch().env });

/** The service runs for days, so it is watched for long enough to meet a slow timer. */
export const SERVICE_WATCH = { quietAfterMs: 70_000, watchedMs: 60_000 };

/** For `runIdle`. The first is the peer. `checked` names the process that has to poll. */
export const IDLE_SERVICES = [
  { title: "Bare Node", start: () => ({ node: bareNode("process.stdin.resume()").pid }) },
  { title: "service start", start: () => startService(makeScratch()) },
  { title: "service start --web", start: () => startService(makeScratch(), "--web", "--port", "0") },
  { title: "phone telegram", start: startWithTelegram, checked: "service" },
];

async function soonAs(probe) {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(LOOK_MS)) {
    const value = await probe();
    if (value) return value;
  }
  throw new Error(`Waited in vain for ${probe}`);
}

/** `isCold` kills the service and the shared sidecar first, as a reboot does, so the command has to start both. */
async function timeListing(scratch, isCold) {
  const pids = Object.values(await startService(scratch));
  const attach = async () => attachScreen({ scratch, pid: await soonAs(() => announcedShared(scratch)) });
  let screen = await attach();
  await sleep(REST_MS);
  if (isCold) {
    for (const pid of pids) signal(pid, "SIGSTOP");
    await killTrees(...pids);
  }
  let asker;
  const time = await timed(async () => {
    asker = startCommand(scratch, ["confirm", "Deploy now?"]);
    if (isCold) screen = await attach();
    await soonAs(async () => (await screen.waiting()).length > 0);
  });
  await screen.open();
  await screen.send("confirm");
  await asker.exited;
  screen.socket.destroy();
  await runCommand(scratch, ["service", "stop"]);
  await until(() => scratch.processes().length === 0);
  return time;
}

const timeBareNode = () => timed(() => once(bareNode("console.log()").child.stdout, "data"));

/** For each, one round: the times from starting a headless `confirm` until a screen's list has its question. */
export function listingRuns() {
  const runOf = (time) => {
    const scratch = makeScratch();
    return async () => {
      const listed = [];
      while (listed.length < STARTS) listed.push(await time(scratch));
      return { listed };
    };
  };
  return {
    "bare start": runOf(timeBareNode),
    "service up": runOf((scratch) => timeListing(scratch, false)),
    "service cold": runOf((scratch) => timeListing(scratch, true)),
  };
}
