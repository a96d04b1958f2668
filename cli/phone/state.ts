// What `phone`, `doctor` and the service's commands say of the phone.
import { runningService } from "../../protocol/background/service.ts";
import { announcedWebUrl } from "../../protocol/state-folder/web-announcement.ts";
import { messageOf } from "../../protocol/wire/errors.ts";
import { asFindingText, type Finding, type NamedFinding } from "../findings.ts";
import { readCurrentFaults } from "../telegram/current-faults.ts";
import { telegramFinding } from "../telegram/findings.ts";
import { readPairedChat } from "../telegram/stored-chat.ts";
import { listDevices } from "../web/paired-devices.ts";
import { type PhoneWeb, pageOfPhone, readPhoneWeb } from "./stored-web.ts";
import { funnelFault, machineName, servedPorts, stateOf } from "./tailscale.ts";

export const WAY_NAMES = { web: "Phone (web)", telegram: "Phone (Telegram)" };

const AGAIN = "Run `ask-sidecar phone web`";
const SERVICE_IS_OFF = "The service is not running. Run `ask-sidecar service start`";

const asFault = (error: unknown): Finding => ({ text: messageOf(error), isFault: true });
const withFaults = ({ text, isFault }: Finding, faults: string[]): Finding => ({
  text: asFindingText([text, ...faults]),
  isFault: faults.length > 0 || isFault,
});
const counted = (count: number): string => (count === 1 ? "1 device" : `${count} devices`);

async function tailscaleFault({ mapping, page }: PhoneWeb): Promise<string | undefined> {
  if (!mapping) return undefined;
  const [name, served] = await Promise.all([machineName(), servedPorts()]);
  const funnel = funnelFault(served, Number(page.port));
  if (funnel) return `${funnel} Turn that Funnel off, or run \`ask-sidecar phone web --port PORT\``;
  if (name !== new URL(page.url).hostname) return `This machine is now ${name} in Tailscale. ${AGAIN}`;
  const state = stateOf(mapping, name, served);
  if (state === "shared") return `Tailscale serves another page there, which could read a pairing token. ${AGAIN}`;
  return state === "alone" ? undefined : `Tailscale no longer leads there. ${AGAIN}`;
}

async function pageFault({ page }: PhoneWeb): Promise<string | undefined> {
  const running = await runningService();
  if (!running) return SERVICE_IS_OFF;
  if (running.pageFault) return `The page is not served: ${running.pageFault}`;
  const isThere = running.page?.url === page.url && running.page.port === Number(page.port);
  return isThere ? undefined : `The service no longer serves the page there. ${AGAIN}`;
}

async function webFinding(): Promise<Finding | undefined> {
  const web = await readPhoneWeb();
  if (!web) return undefined;
  const [devices, ...faults] = await Promise.all([listDevices(), pageFault(web), tailscaleFault(web).catch(messageOf)]);
  const notified = devices.filter(({ isNotified }) => isNotified).length;
  const paired =
    devices.length === 0 ? "no device is paired" : `${counted(devices.length)} paired, ${notified} with notifications`;
  const text = `${web.page.url}${web.mapping ? " through Tailscale" : ""}, ${paired}`;
  const all = [...faults, ...devices.map(({ name, fault }) => fault && `${name}: ${fault}`)];
  return withFaults(
    { text },
    all.filter((each) => typeof each === "string"),
  );
}

async function chatFinding(sendsTest: boolean): Promise<Finding | undefined> {
  const [finding, running] = await Promise.all([telegramFinding(sendsTest), runningService()]);
  const fault = running ? running.telegramFault : SERVICE_IS_OFF;
  return finding && withFaults(finding, fault ? [fault] : []);
}

/** A line for each way that is set up. */
export async function phoneFindings(sendsTest = false): Promise<NamedFinding[]> {
  const [web, chat] = await Promise.all([webFinding().catch(asFault), chatFinding(sendsTest).catch(asFault)]);
  const named: [string, Finding | undefined][] = [
    [WAY_NAMES.web, web],
    [WAY_NAMES.telegram, chat],
  ];
  return named.filter((each): each is NamedFinding => each[1] !== undefined);
}

const hasChat = async (): Promise<boolean> => Boolean(await readPairedChat().catch(() => undefined));

export const isPhoneSetUp = async (): Promise<boolean> => (await pageOfPhone()) !== undefined || (await hasChat());

/** Where a push would go now, besides the targets in the settings. */
export async function phoneTargets(): Promise<string[]> {
  const devices = (await announcedWebUrl()) ? await listDevices().catch(() => []) : [];
  const notified = devices.filter(({ isNotified, fault }) => isNotified && !fault).length;
  const running = await runningService();
  const isChatServed =
    running && !running.telegramFault && (await hasChat()) && (await readCurrentFaults()).length === 0;
  return [...(notified > 0 ? [`Web Push to ${counted(notified)}`] : []), ...(isChatServed ? ["Telegram"] : [])];
}
