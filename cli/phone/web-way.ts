// Gives the service's page an address that a phone can open, and takes that address away again.
import { createServer } from "node:http";
import { isIPv6 } from "node:net";
import { networkInterfaces } from "node:os";
import { runningService } from "../../protocol/background/service.ts";
import { type PageWish, readServiceState } from "../../protocol/background/service-state.ts";
import { announcedWebUrl, isLoopback } from "../../protocol/state-folder/web-announcement.ts";
import { isSamePage } from "../service/switch.ts";
import { PageAddress, readAddress } from "../web/address.ts";
import { DEFAULT_HOST, DEFAULT_PORT } from "../web/limits.ts";
import { forgetDevice, listDevices } from "../web/paired-devices.ts";
import { dropMappings } from "./left-mappings.ts";
import { useService } from "./service-use.ts";
import { type PhoneWeb, readPhoneWeb, storePhoneWeb } from "./stored-web.ts";
import {
  addMapping,
  freeHttpsPort,
  funnelFault,
  hasTailscale,
  type Mapping,
  machineName,
  type RunOptions,
  removeMapping,
  servedPorts,
  stateOf,
} from "./tailscale.ts";

export interface WebFlags {
  url?: string;
  port?: string;
}

const NO_TUNNEL =
  "A phone needs a way to reach this machine, and Tailscale is not installed here. Install it on both " +
  "(https://tailscale.com/download), or name your own tunnel with `ask-sidecar phone web --url URL`. " +
  "`ask-sidecar phone telegram` needs no tunnel.";
const WEB_RUNS = "`ask-sidecar web`, or `/ask-user web` in a pi, is serving the page. End it, and run this again.";
const ALL_ADDRESSES = ["0.0.0.0", "::", "[::]"];

/** What the person should know about an address of their own. */
export function urlNote(url: URL): string | undefined {
  if (isLoopback(url.hostname)) return `A phone can't open ${url.host}, which leads to the device that opens it.`;
  if (url.protocol === "https:") return undefined;
  return "Without HTTPS, a phone's browser can't notify you. For that, give --url an address that starts with https://.";
}

export const canNotifyAt = (url: URL): boolean => url.protocol === "https:" || isLoopback(url.hostname);

function checkUrl(url: URL, { host, port }: PageWish): void {
  if (ALL_ADDRESSES.includes(url.hostname))
    throw new Error(`No phone can open ${url.hostname}. Give --url the address of your tunnel or proxy.`);
  const own = Object.values(networkInterfaces()).flatMap((addresses = []) => addresses.map(({ address }) => address));
  if (host || isLoopback(url.hostname) || url.port !== port || !own.includes(url.hostname)) return;
  throw new Error(
    `No phone can open ${url.host}, since the page listens only at ${DEFAULT_HOST}. Give --url the address of a ` +
      "tunnel or proxy. To serve your network with no encryption, run `ask-sidecar service start --web --host 0.0.0.0`.",
  );
}

/** The first of these ports that the service has or can have. The port is then fixed, since a tunnel leads to it. */
async function usablePort(ports: number[], host: string): Promise<number> {
  const held = (await runningService())?.page?.port;
  if (held && (ports[0] === held || ports[0] === 0)) return held;
  const server = createServer();
  const { port } = await PageAddress.listen(server, { ports, host, url: undefined });
  await new Promise((closed) => server.close(closed));
  return port;
}

interface TailscalePlan {
  url: string;
  mapping: Mapping;
  /** The machine's name, if the mapping has yet to be made. */
  addsFor?: string;
}

/** Keeps the earlier HTTPS port where it can, since another port is another origin, and every device must pair again. */
async function planTailscale(port: number, host: string | undefined, earlier?: Mapping): Promise<TailscalePlan> {
  if (!hasTailscale()) throw new Error(NO_TUNNEL);
  const [name, served] = [await machineName(), await servedPorts()];
  const funnel = funnelFault(served, port);
  if (funnel) throw new Error(`${funnel} Name another port for the page with --port.`);
  const state = earlier && stateOf(earlier, name, served);
  const httpsPort =
    earlier && (state === "alone" || state === "free") ? earlier.httpsPort : freeHttpsPort(served, port);
  const hostname = !host || ALL_ADDRESSES.includes(host) ? DEFAULT_HOST : isIPv6(host) ? `[${host}]` : host;
  const mapping = { httpsPort, target: `http://${hostname}:${port}` };
  const addsFor = stateOf(mapping, name, served) === "alone" ? undefined : name;
  return { url: `https://${name}:${httpsPort}/`, mapping, addsFor };
}

/** The address that the person gave now or earlier, to `phone web` or to the service. */
function ownUrl(flags: WebFlags, earlier: PhoneWeb | undefined, present: PageWish | undefined): URL | undefined {
  const ofService = present?.url?.startsWith("https:") ? present.url : undefined;
  const remembered = earlier ? (earlier.mapping ? undefined : earlier.page.url) : ofService;
  return readAddress({ url: flags.url ?? remembered }, []).url;
}

/** Resolves with how many were unpaired. */
async function forgetDevicesOf({ formerDevices }: PhoneWeb): Promise<number> {
  const devices = (await listDevices()).filter(({ id }) => !formerDevices.includes(id));
  for (const { id } of devices) await forgetDevice(id);
  return devices.length;
}

const unpaired = (count: number): string => `${count === 1 ? "1 device is" : `${count} devices are`} unpaired`;

/** Resolves with the set-up, and with sentences on what else changed. After a failure, everything is as it was. */
export async function turnWebOn(flags: WebFlags, options: RunOptions): Promise<{ web: PhoneWeb; news: string[] }> {
  const [earlier, service] = [await readPhoneWeb(), readServiceState()];
  const present = service?.web;
  const { host, port: formerPort } = present ?? earlier?.page ?? {};
  const given = ownUrl(flags, earlier, present);
  // Tailscale can be led to any port, but the person's own tunnel leads to the one that they expect.
  const { ports, host: listensOn } = readAddress({ port: flags.port ?? formerPort, host }, [DEFAULT_PORT]);
  if ((await announcedWebUrl()) && !(await runningService())?.page) throw new Error(WEB_RUNS);
  const port = await usablePort(given || flags.port ? ports : [...ports, 0], listensOn);
  if (given) checkUrl(given, { host, port: `${port}` });
  const { url, mapping, addsFor }: Partial<TailscalePlan> & { url: string } = given
    ? { url: given.href }
    : await planTailscale(port, host, earlier?.mapping);
  const isSameOrigin = earlier && new URL(earlier.page.url).origin === new URL(url).origin;
  const paired = (await listDevices()).map(({ id }) => id);
  const web: PhoneWeb = {
    version: 1,
    page: { port: `${port}`, host, url },
    formerPage: earlier && isSamePage(present, earlier.page) ? earlier.formerPage : present,
    mapping,
    formerDevices: earlier?.formerDevices ?? paired,
  };
  const replaced = earlier?.mapping?.httpsPort === mapping?.httpsPort ? earlier?.mapping : undefined;
  // The record comes first, so that `--off` can clear up even after a kill.
  await storePhoneWeb(web);
  try {
    if (mapping && addsFor) await addMapping(mapping, addsFor, options);
    options.signal?.throwIfAborted();
    await useService({ web: web.page });
  } catch (error) {
    if (mapping && addsFor) await (replaced ? addMapping(replaced, addsFor) : removeMapping(mapping)).catch(() => {});
    await storePhoneWeb(earlier);
    throw error;
  }
  const stays = await dropMappings(earlier?.mapping, mapping);
  const count = earlier && !isSameOrigin ? await forgetDevicesOf(earlier) : 0;
  const news = [stays, count > 0 && `The page has left ${earlier?.page.url}, so ${unpaired(count)}.`];
  return { web, news: news.filter((each) => typeof each === "string") };
}

/** The service's page once the phone has left it. Flags that the person has given the service since then stay. */
export function pageWithout(web: PhoneWeb): PageWish | undefined {
  const present = readServiceState()?.web;
  return isSamePage(present, web.page) ? web.formerPage : present;
}

/** Undoes all but the service's part. A fault of Tailscale's must not keep a lost phone paired, so it stops nothing. */
export async function takeWebDown(web: PhoneWeb): Promise<{ said: string; fault: string | undefined }> {
  const count = await forgetDevicesOf(web);
  const fault = await dropMappings(web.mapping);
  return { said: `The phone's page at ${web.page.url} is off${count > 0 ? `, and ${unpaired(count)}` : ""}.`, fault };
}
