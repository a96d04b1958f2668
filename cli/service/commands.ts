// `ask-sidecar service start`, `stop` and `status`.
import { rmSync } from "node:fs";
import { listWaiting } from "../../client/inbox/list-waiting.ts";
import {
  changeService,
  endService,
  launchService,
  reviveService,
  runningService,
} from "../../protocol/background/service.ts";
import {
  isServiceOn,
  type RunningService,
  readServiceState,
  runningServicePath,
  type ServiceState,
  serviceSocketPath,
  serviceStatePath,
} from "../../protocol/background/service-state.ts";
import { cleanLine } from "../../protocol/clean-text.ts";
import { isNewer, VERSION } from "../../protocol/constants.ts";
import { loadSharedSettings, sharedSettingsPath } from "../../protocol/settings/shared.ts";
import { writeStoredAtOnce } from "../../protocol/state-folder/stored-file.ts";
import { removeSocket } from "../../protocol/wire/socket-paths.ts";
import { withFolderFix } from "../exit.ts";
import { whatStillWaits } from "../inbox/inbox-words.ts";
import { IS_IN_RUNNER_CACHE, installLauncher, launchedCopy } from "../install/launcher.ts";
import { CLI_SCRIPT, CLIENT, SIDECAR_SCRIPT } from "../own-sidecar.ts";
import { type PageFlags, readAddress } from "../web/address.ts";
import { outliveReaders, printLink, say } from "../web/pairing-link.ts";
import { linkOfRunningServer } from "../web/served-page.ts";
import { serviceFinding } from "./status.ts";

/** `systemctl status` uses the same code for a service that is off. */
const OFF_CODE = 3;

function print(lines: string[]): void {
  process.stdout.on("error", () => {}).write(lines.map((line) => `${cleanLine(line)}\n`).join(""));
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
  return JSON.stringify([state.web, state.settings]) === JSON.stringify([former.web, former.settings]);
}

/** Resolves with whether the service had to be started. If it can't start as wanted, it is left as it was. */
async function turnOn(web: ServiceState["web"], isRestart = false): Promise<boolean> {
  const former = readServiceState();
  const own = { cli: CLI_SCRIPT, release: VERSION, settings: sharedSettingsPath() };
  const state: ServiceState = { version: 1, ...own, web: web ?? former?.web, lastPort: former?.lastPort, restarts: [] };
  if (!isRestart && isAsWanted(state, former, await runningService())) {
    // An explicit start also forgives earlier crashes.
    writeStoredAtOnce(serviceStatePath(), { ...former, restarts: [] });
    return false;
  }
  try {
    await launchService(state);
    const { page, pageFault } = (await runningService()) ?? {};
    if (web && pageFault) throw new Error(pageFault);
    if (page) writeStoredAtOnce(serviceStatePath(), { ...state, lastPort: page.port });
    return true;
  } catch (error) {
    await (former ? launchService(former) : turnOff()).catch(() => {});
    throw new Error(`The service can't start. ${withFolderFix(error)}`);
  }
}

/** A job that runs at login needs a command whose path lasts. The service itself runs without one. */
function offerLauncher(): void {
  try {
    if (!IS_IN_RUNNER_CACHE && !launchedCopy()) installLauncher();
  } catch {
    // The home folder may be read-only, as in a container.
  }
}

function pushAdvice(): string {
  const { settings, warning } = loadSharedSettings();
  if (!settings.share) return warning ?? 'No push is sent while "share" is false in the settings.';
  if (settings.notify.ntfy ?? settings.notify.command) return "A push tells you of each question.";
  return `No push tells you of them yet. For that, set notify.ntfy or notify.command in ${sharedSettingsPath()}.`;
}

export async function startService({ web, ...flags }: PageFlags & { web?: boolean }): Promise<void> {
  const [flag] = Object.keys(flags);
  if (flag && !web) throw new Error(`--${flag} is for the page. Add --web.`);
  const { port, host, url, open: opens } = flags;
  // A bad flag must not disturb a service that runs.
  readAddress(flags, []);
  const isNew = await changeService(() => turnOn(web ? { port, host, url } : undefined));
  offerLauncher();
  const { pageFault } = (await runningService()) ?? {};
  const status = [
    `The service is ${isNew ? "on" : "on already"}, so headless agents wait for you with no window open.`,
    pushAdvice(),
    ...(pageFault ? [`Its page is not served. ${pageFault}`] : []),
  ];
  const link = web && (await linkOfRunningServer());
  if (!link) return print(status);
  outliveReaders();
  await printLink(link, { status: "For another link, run `ask-sidecar web`.", isNew, opens });
  for (const sentence of status) say(sentence);
}

export async function restartService(): Promise<void> {
  await changeService(() => turnOn(undefined, true));
  await printServiceStatus();
}

export async function stopService(): Promise<void> {
  const wasOn = readServiceState() !== undefined;
  await changeService(turnOff);
  print([wasOn ? "The service is off." : "The service was off already.", ...(await whatStillWaits())]);
}

export async function printServiceStatus(): Promise<void> {
  await reviveService(SIDECAR_SCRIPT);
  const [{ text, isOff, isFault }, { items }] = await Promise.all([serviceFinding(), listWaiting(CLIENT)]);
  const waiting = items.length === 1 ? "1 question waits" : `${items.length} questions wait`;
  print([`The service is ${text}.`, ...(items.length > 0 ? [`${waiting}: see \`ask-sidecar list\`.`] : [])]);
  process.exitCode = isOff ? OFF_CODE : isFault ? 1 : 0;
}
