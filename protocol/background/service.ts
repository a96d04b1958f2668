// Keeps the service running once it is on. Any sidecar, asker or command does that, so it needs no service manager.
import { existsSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { isNewer, VERSION } from "../constants.ts";
import { MINUTE_MS } from "../result/waiting-words.ts";
import { whileClaimed } from "../state-folder/claims.ts";
import { writeStoredAtOnce } from "../state-folder/stored-file.ts";
import { messageOf } from "../wire/errors.ts";
import { isLive } from "../wire/is-live.ts";
import { endProcess, lastWordsOf, mayStartInBackground, startInBackground } from "./processes.ts";
import {
  isBuildServer,
  isServiceOn,
  type RunningService,
  readRunningService,
  readServiceState,
  runningServicePath,
  type ServiceState,
  serviceSocketPath,
  serviceStatePath,
} from "./service-state.ts";

/** So many restarts within a minute are a crash loop. */
const RESTARTS = 5;

export const runningService = async (): Promise<RunningService | undefined> =>
  (await isLive(serviceSocketPath())) ? readRunningService() : undefined;

/** Whoever starts or ends the service, or writes its state, does so in here. */
export const changeService = <Outcome>(work: () => Promise<Outcome>): Promise<Outcome> => whileClaimed("service", work);

export async function endService(): Promise<void> {
  const running = await runningService();
  if (running) await endProcess(running.pid);
}

/** Resolves once the service is ready. Throws the reason why it is not. */
export async function launchService(state: ServiceState): Promise<void> {
  await endService();
  // A service that was killed left its file.
  rmSync(runningServicePath(), { force: true });
  writeStoredAtOnce(serviceStatePath(), state);
  await startInBackground("service", [state.cli, "service", "run"], async () => Boolean(await runningService()));
}

/** The newer copy of the package runs the service, unless it has no cli.js, as in an editor's extension. */
function withNewestCopy(state: ServiceState, sidecarScript: string): ServiceState {
  const cli = join(dirname(sidecarScript), "cli.js");
  const isBetter = (isNewer(VERSION, state.release) || !existsSync(state.cli)) && existsSync(cli);
  return isBetter ? { ...state, cli, release: VERSION } : state;
}

/** The state to start the service with, if the service is on but is not running or is outdated. */
async function due(sidecarScript: string): Promise<ServiceState | undefined> {
  const stored = readServiceState();
  if (!stored || !isServiceOn(stored)) return undefined;
  const [state, running] = [withNewestCopy(stored, sidecarScript), await runningService()];
  return running && !isNewer(state.release, running.release) ? undefined : state;
}

async function restart(state: ServiceState, lastFailure = ""): Promise<void> {
  const now = Date.now();
  const restarts = state.restarts.filter((at) => Math.abs(now - at) < MINUTE_MS);
  if (restarts.length < RESTARTS) {
    const counted = { ...state, restarts: [...restarts, now], gaveUp: undefined };
    return launchService(counted).catch((error) => restart(counted, messageOf(error)));
  }
  const why = lastFailure || lastWordsOf("service") || "It left no message, so something may be killing it.";
  const cause = `It ended ${RESTARTS + 1} times within a minute. ${why}`;
  writeStoredAtOnce(serviceStatePath(), { ...state, gaveUp: { at: now, cause } });
}

/** Starts the service if it is on and gone. Never rejects: `service status` says what is wrong. */
export async function reviveService(sidecarScript: string): Promise<void> {
  if (!mayStartInBackground() || isBuildServer() || !(await due(sidecarScript))) return;
  await changeService(async () => {
    const state = await due(sidecarScript);
    if (state) await restart(state);
  }).catch(() => {});
}
