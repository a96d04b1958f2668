// Where the server listens, where a browser reaches it, and which `Host` and `Origin` follow from that.
import { once } from "node:events";
import type { IncomingHttpHeaders, Server } from "node:http";
import { type AddressInfo, isIP, isIPv6 } from "node:net";
import { networkInterfaces } from "node:os";
import { quoted } from "../../protocol/call/problems.ts";
import { isLoopback } from "../../protocol/state-folder/web-announcement.ts";
import { codeOf, messageOf } from "../../protocol/wire/errors.ts";
import { DEFAULT_HOST } from "./limits.ts";
import { ProxyFault } from "./replies.ts";

export interface PageFlags {
  port?: string;
  host?: string;
  url?: string;
  open?: boolean;
}

export interface WantedAddress {
  /** The server listens on the first of these that is free. */
  ports: number[];
  host: string;
  url: URL | undefined;
}

/** The network interfaces of containers and virtual machines, which no phone can reach. */
const VIRTUAL_INTERFACE = /^(docker|br-|veth|virbr|vmnet|vboxnet|lx[cd]br|podman|cni|bridge\d|vEthernet)/;

const parseUrl = (text: string): URL | undefined => (URL.canParse(text) ? new URL(text) : undefined);
const inUrl = (host: string): string => (isIPv6(host) ? `[${host}]` : host);
const withoutBrackets = (host: string): string => host.replace(/^\[(.*)\]$/, "$1");

/** The host name in `NAME` or `NAME:PORT`. Undefined for any other text. */
const hostnameIn = (authority: string): string | undefined =>
  /^[\w.:[\]-]+$/.test(authority) ? parseUrl(`http://${authority}`)?.hostname : undefined;

function readPort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new Error(`--port takes a number up to 65535, or 0 for a free port, not ${JSON.stringify(text)}.`);
}

function readHost(text: string): string {
  const host = withoutBrackets(text);
  if (hostnameIn(`${inUrl(host)}:1`)) return host;
  throw new Error(
    `--host takes an address of this machine with no port, such as 0.0.0.0, not ${JSON.stringify(text)}.`,
  );
}

function readUrl(text: string): URL {
  const url = parseUrl(text);
  if (url && /^https?:$/.test(url.protocol) && url.href === url.origin + url.pathname)
    return new URL(url.href.replace(/\/?$/, "/"));
  throw new Error(
    "--url takes an address that starts with https:// or http:// and has no password, ? or #, " +
      "such as https://desk.example.net/ask/.",
  );
}

/** Throws, with the fix, on a bad value. */
export const readAddress = ({ port, host = DEFAULT_HOST, url }: PageFlags, defaultPorts: number[]): WantedAddress => ({
  ports: port === undefined ? defaultPorts : [readPort(port)],
  host: readHost(host),
  url: url === undefined ? undefined : readUrl(url),
});

function listeningFault(error: unknown, host: string, port: number): string {
  switch (codeOf(error)) {
    case "EADDRINUSE":
      return `Another program has port ${port}. Stop it, or name another port with --port; 0 picks a free one.`;
    case "EACCES":
      return `You may not listen on port ${port}. Name one above 1023 with --port.`;
    case "EADDRNOTAVAIL":
    case "ENOTFOUND":
    case "EAI_AGAIN":
      return `${host} is no address of this machine. Give --host one that is, or put a proxy's address in --url.`;
    default:
      return `The page can't be served on ${host}, port ${port}: ${messageOf(error)}. Check --host and --port.`;
  }
}

/** This machine's address on its network, for a server that listens on all of them. */
function networkAddress(): string {
  const found = Object.entries(networkInterfaces()).flatMap(([name, addresses = []]) =>
    addresses
      .filter(({ internal, family, address }) => !internal && family === "IPv4" && !address.startsWith("169.254."))
      .map(({ address }) => ({ address, isVirtual: VIRTUAL_INTERFACE.test(name) })),
  );
  return (found.find(({ isVirtual }) => !isVirtual) ?? found[0])?.address ?? DEFAULT_HOST;
}

const NAME_THE_PROXY = "If that is your proxy, end `ask-sidecar web` and start it with the proxy's address in `--url`.";

const foreign = (cause: string, request: string): ProxyFault =>
  new ProxyFault(403, `${cause} ${NAME_THE_PROXY}`, `A request ${request} was refused. ${NAME_THE_PROXY}`);

/** The address of a server that is listening. */
export class PageAddress {
  readonly #wanted: WantedAddress;
  readonly #bound: AddressInfo;

  private constructor(wanted: WantedAddress, bound: AddressInfo) {
    this.#wanted = wanted;
    this.#bound = bound;
  }

  static async listen(server: Server, wanted: WantedAddress): Promise<PageAddress> {
    let fault = "";
    for (const port of wanted.ports) {
      try {
        await once(server.listen(port, wanted.host), "listening");
        return new PageAddress(wanted, server.address() as AddressInfo);
      } catch (error) {
        fault = listeningFault(error, wanted.host, port);
      }
    }
    throw new Error(fault);
  }

  /** The URL at which a browser reaches the page. It is worked out each time, since a laptop changes networks. */
  get url(): URL {
    if (this.#wanted.url) return this.#wanted.url;
    const { address, port } = this.#bound;
    const host = address === "0.0.0.0" || address === "::" ? networkAddress() : this.#wanted.host;
    return new URL(`http://${inUrl(host)}:${port}/`);
  }

  /** What the person should know about this address. */
  get notes(): string[] {
    const { host, url } = this.#wanted;
    const isExposed = host !== DEFAULT_HOST || (url?.protocol === "http:" && !isLoopback(url.hostname));
    const isLocal = !url && isLoopback(this.url.hostname);
    return [
      url && `The server listens at http://${inUrl(host)}:${this.#bound.port}/. Lead your proxy there.`,
      isLocal &&
        "The link opens only on this machine. For a phone, end any `ask-sidecar web` and run `ask-sidecar phone`.",
      isExposed &&
        "Warning: this connection is not encrypted. Whoever can watch the network can read it, and answer as you.",
    ].filter((note) => typeof note === "string");
  }

  get port(): number {
    return this.#bound.port;
  }

  /** The path of `--url`, which a proxy may or may not take off. */
  get prefix(): string {
    return this.#wanted.url?.pathname ?? "/";
  }

  /** Throws unless the request is meant for this server, and comes from its own page or from no page. */
  check({ host = "", origin }: IncomingHttpHeaders): void {
    const { url } = this.#wanted;
    const hostname = hostnameIn(host);
    const isDirect = hostname !== undefined && this.#isOwnName(hostname);
    if (!isDirect && (!url || hostname !== url.hostname))
      throw foreign("This server does not go by that name.", `for the name ${quoted(host)}`);
    const own = [url?.origin, ...(isDirect ? [`http://${host}`, `https://${host}`] : [])];
    if (origin !== undefined && !own.includes(origin))
      throw foreign("The server takes this address for another site.", `from the site ${quoted(origin)}`);
  }

  /**
   * Whether the name is safe from DNS rebinding, because no other site can own it. The port is ignored, for `ssh -L`.
   */
  #isOwnName(hostname: string): boolean {
    if (isLoopback(hostname) || hostname === hostnameIn(inUrl(this.#wanted.host))) return true;
    return !isLoopback(inUrl(this.#bound.address)) && isIP(withoutBrackets(hostname)) !== 0;
  }
}
