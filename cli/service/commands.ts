// `ask-sidecar service start`, `stop` and `status`.
import { listWaiting } from "../../client/inbox/list-waiting.ts";
import { changeService, reviveService, runningService } from "../../protocol/background/service.ts";
import { type PageWish, readServiceState } from "../../protocol/background/service-state.ts";
import { cleanLine } from "../../protocol/clean-text.ts";
import { loadSharedSettings, sharedSettingsPath } from "../../protocol/settings/shared.ts";
import { whatStillWaits } from "../inbox/inbox-words.ts";
import { IS_IN_RUNNER_CACHE, installLauncher, launchedCopy } from "../install/launcher.ts";
import { CLIENT, SIDECAR_SCRIPT } from "../own-sidecar.ts";
import { isPhoneSetUp, phoneFindings, phoneTargets } from "../phone/state.ts";
import { pageOfPhone } from "../phone/stored-web.ts";
import { type PageFlags, readAddress } from "../web/address.ts";
import { outliveReaders, printLink, say } from "../web/pairing-link.ts";
import { linkOfRunningServer } from "../web/served-page.ts";
import { serviceFinding } from "./status.ts";
import { isSamePage, turnOff, turnOn } from "./switch.ts";

/** `systemctl status` uses the same code for a service that is off. */
const OFF_CODE = 3;

function print(lines: string[]): void {
  process.stdout.on("error", () => {}).write(lines.map((line) => `${cleanLine(line)}\n`).join(""));
}

/** A job that runs at login needs a command whose path lasts. The service itself runs without one. */
function offerLauncher(): void {
  try {
    if (!IS_IN_RUNNER_CACHE && !launchedCopy()) installLauncher();
  } catch {
    // The home folder may be read-only, as in a container.
  }
}

async function pushAdvice(): Promise<string> {
  const { settings, warning } = loadSharedSettings();
  if (!settings.share) return warning ?? 'No push is sent while "share" is false in the settings.';
  if (settings.notify.ntfy || settings.notify.command || (await phoneTargets()).length > 0)
    return "A push tells you of each question.";
  if (await isPhoneSetUp()) return "No push tells you of them yet. `ask-sidecar phone` shows what is missing.";
  return `No push tells you of them yet. For that, run \`ask-sidecar phone\`, or set notify.ntfy in ${sharedSettingsPath()}.`;
}

/** `service stop` forgets the page's flags, but the phone's page must come back. */
const presentPage = async (): Promise<PageWish | undefined> => readServiceState()?.web ?? (await pageOfPhone());

export async function startService({ web, ...flags }: PageFlags & { web?: boolean }): Promise<void> {
  const [flag] = Object.keys(flags);
  if (flag && !web) throw new Error(`--${flag} is for the page. Add --web.`);
  const { port, host, url, open: opens } = flags;
  // A bad flag must not disturb a service that runs.
  readAddress(flags, []);
  const ofPhone = await pageOfPhone();
  const given = ofPhone && (port ?? host ?? url) === undefined ? ofPhone : { port, host, url };
  const isNew = await changeService(async () =>
    turnOn({ web: web ? given : await presentPage(), isForPhone: undefined }, { needsPage: web }),
  );
  offerLauncher();
  const { pageFault } = (await runningService()) ?? {};
  const isPhoneLeft = ofPhone && !isSamePage(ofPhone, readServiceState()?.web);
  const status = [
    `The service is ${isNew ? "on" : "on already"}, so headless agents wait for you with no window open.`,
    await pushAdvice(),
    ...(pageFault ? [`Its page is not served. ${pageFault}`] : []),
    ...(isPhoneLeft ? [`Your phone opens ${ofPhone.url}. If that now fails, run \`ask-sidecar phone web\`.`] : []),
  ];
  const link = web && (await linkOfRunningServer());
  if (!link) return print(status);
  outliveReaders();
  await printLink(link, { status: "For another link, run `ask-sidecar web`.", isNew, opens });
  for (const sentence of status) say(sentence);
}

export async function restartService(): Promise<void> {
  await changeService(async () => turnOn({ web: await presentPage() }, { isRestart: true }));
  await printServiceStatus();
}

export async function stopService(): Promise<void> {
  const wasOn = readServiceState() !== undefined;
  await changeService(turnOff);
  const phone = "Your phone gets no questions until you run `ask-sidecar service start`.";
  print([
    wasOn ? "The service is off." : "The service was off already.",
    ...((await isPhoneSetUp()) ? [phone] : []),
    ...(await whatStillWaits()),
  ]);
}

export async function printServiceStatus(): Promise<void> {
  await reviveService(SIDECAR_SCRIPT);
  const [service, phone, { items }] = await Promise.all([serviceFinding(), phoneFindings(), listWaiting(CLIENT)]);
  const waiting = items.length === 1 ? "1 question waits" : `${items.length} questions wait`;
  print([
    `The service is ${service.text}.`,
    ...phone.map(([name, { text }]) => `${name}: ${text}.`),
    ...(items.length > 0 ? [`${waiting}: see \`ask-sidecar list\`.`] : []),
  ]);
  const isFault = service.isFault || phone.some(([, finding]) => finding.isFault);
  process.exitCode = service.isOff ? OFF_CODE : isFault ? 1 : 0;
}
