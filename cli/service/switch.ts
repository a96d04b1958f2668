// Turns the service on and off. The caller is inside `changeService`.
import { rmSync } from "node:fs";
import { endService, launchService, runningService } from "../../protocol/background/service.ts";
import {
  isServiceOn,
  type RunningService,
  readServiceState,
  runningServicePath,
  type ServiceState,
  serviceSocketPath,
  serviceStatePath,
} from "../../protocol/background/service-state.ts";
import { isNewer, VERSION } from "../../protocol/constants.ts";
import { sharedSettingsPath } from "../../protocol/settings/shared.ts";
import { writeStoredAtOnce } from "../../protocol/state-folder/stored-file.ts";
import { removeSocket } from "../../protocol/wire/socket-paths.ts";
import { withFolderFix } from "../exit.ts";
import { CLI_SCRIPT } from "../own-sidecar.ts";

interface TurnOnOptions {
  /** Starts another process even if the one that runs is as wanted. */
  isRestart?: boolean;
  /** A page that can't be served is a failure. */
  needsPage?: boolean;
}

export async function turnOff(): Promise<void> {
  rmSync(serviceStatePath(), { force: true });
  await endService();
  // A service that was killed leaves these.
  rmSync(runningServicePath(), { force: true });
  removeSocket(serviceSocketPath());
}

function isAsWanted(
  state: ServiceState,
  former: ServiceState | undefined,
  running: RunningService | undefined,
): boolean {
  if (!running || !former || !isServiceOn(former) || running.pageFault || isNewer(VERSION, running.release))
    return false;
  return isSamePage(state.web, former.web) && state.settings === former.settings;
}

export function isSamePage(one: ServiceState["web"], other: ServiceState["web"]): boolean {
  if (!one || !other) return one === other;
  return one.port === other.port && one.host === other.host && one.url === other.url;
}

/**
 * What `changes` leaves out stays as it is. Resolves with whether the service had to be started. If it can't start as
 * wanted, it is left as it was.
 */
export async function turnOn(
  changes: Pick<ServiceState, "web" | "isForPhone">,
  { isRestart, needsPage }: TurnOnOptions = {},
): Promise<boolean> {
  const former = readServiceState();
  const own = { cli: CLI_SCRIPT, release: VERSION, settings: sharedSettingsPath() };
  const kept = { web: former?.web, lastPort: former?.lastPort, isForPhone: former?.isForPhone };
  const state: ServiceState = { version: 1, ...own, ...kept, ...changes, restarts: [] };
  if (!isRestart && isAsWanted(state, former, await runningService())) {
    // An explicit start also forgives earlier crashes.
    writeStoredAtOnce(serviceStatePath(), { ...former, ...changes, restarts: [] });
    return false;
  }
  try {
    await launchService(state);
    const { page, pageFault } = (await runningService()) ?? {};
    if (needsPage && pageFault) throw new Error(pageFault);
    if (page) writeStoredAtOnce(serviceStatePath(), { ...state, lastPort: page.port });
    return true;
  } catch (error) {
    await (former ? launchService(former) : turnOff()).catch(() => {});
    throw new Error(`The service can't start. ${withFolderFix(error)}`);
  }
}
