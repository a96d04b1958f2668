// Tailscale's command, as far as `phone web` needs it: one HTTPS port of this machine that leads to the page.
import { execFile } from "node:child_process";
import { existsSync, realpathSync } from "node:fs";
import { cleanLine } from "../../protocol/clean-text.ts";
import { fieldsIn, stringIn } from "../../protocol/plain-data.ts";
import { pathsOnPath } from "../install/on-path.ts";

/** The app for macOS puts no command on PATH, and crashes if it is started through a symbolic link. */
const MAC_APP = "/Applications/Tailscale.app/Contents/MacOS/Tailscale";
const REPLY_MS = 10_000;
/**
 * Port 443 is left alone even if it is free. A later `tailscale serve` takes that port by default, and its page would
 * inherit our origin, with the pairing token.
 */
const FIRST_HTTPS_PORT = 8276;

const NOT_RUNNING: Record<string, string> = {
  NeedsLogin: "Tailscale is logged out. Run `tailscale up`.",
  Stopped: "Tailscale is stopped. Run `tailscale up`.",
  NeedsMachineAuth: "Your tailnet's admin has yet to approve this machine in Tailscale.",
};
const ENABLE_HTTPS = "Turn on MagicDNS and HTTPS certificates at https://login.tailscale.com/admin/dns.";

export interface Mapping {
  httpsPort: number;
  /** Where the page listens, such as `http://127.0.0.1:8275`. */
  target: string;
}

/** What one port of this machine serves, to the tailnet or, with Funnel, to the internet. */
interface ServedPort {
  port: number;
  isFunnelled: boolean;
  /** `target` is absent for a file or a text. */
  handlers: { name: string; path: string; target: string | undefined }[];
  forwardsTo: string | undefined;
}

function programPath(): string | undefined {
  const [onPath] = pathsOnPath("tailscale");
  const isApp = onPath ? realpathSync(onPath) === MAC_APP : process.platform === "darwin" && existsSync(MAC_APP);
  return isApp ? MAC_APP : onPath;
}

export const hasTailscale = (): boolean => programPath() !== undefined;

export interface RunOptions {
  signal?: AbortSignal;
  /** Gets a link that Tailscale prints and then waits for the person to open. Without this, the link is an error. */
  showLink?(link: string): void;
}

function faultOf(args: string[], stderr: string): string {
  if (/access denied/i.test(stderr))
    return "You may not change what Tailscale serves. Run `sudo tailscale set --operator=$USER` once.";
  if (/failed to connect to local/i.test(stderr)) return "Tailscale is not running. Start its app, or tailscaled.";
  return `\`tailscale ${args.join(" ")}\` failed: ${cleanLine(stderr).replace(/\.$/, "")}.`;
}

/** Resolves with what the command printed. Rejects with the cause and the fix. */
function run(args: string[], { signal, showLink }: RunOptions = {}): Promise<string> {
  const program = programPath();
  if (!program) return Promise.reject(new Error("Tailscale is not installed, or not on your PATH."));
  return new Promise((resolve, reject) => {
    let fault: string | undefined;
    // Without the variable, the app for macOS may open its window instead.
    const options = { signal, env: { ...process.env, TAILSCALE_BE_CLI: "1" }, windowsHide: true };
    const child = execFile(program, args, options, (error, stdout, stderr) => {
      clearTimeout(timer);
      if (fault ?? error) reject(new Error(fault ?? faultOf(args, stderr.trim() || String(error?.message))));
      else resolve(stdout);
    });
    function giveUp(cause: string): void {
      fault = cause;
      child.kill("SIGKILL");
    }
    const timer = setTimeout(giveUp, REPLY_MS, "Tailscale does not reply. Restart it.");
    child.stdin?.end();
    child.stdout?.on("data", (text: string) => {
      // Where HTTPS is off, `serve` prints an indented link to the page that turns it on.
      const link = /^ +(https:\/\/\S+)$/m.exec(text)?.[1];
      if (!link) return;
      clearTimeout(timer);
      if (showLink) showLink(link);
      else giveUp(`HTTPS is not turned on in your tailnet. Turn it on at ${link} and run this again.`);
    });
  });
}

async function runForJson(args: string[]): Promise<Record<string, unknown>> {
  const text = await run(args);
  try {
    return fieldsIn(JSON.parse(text));
  } catch {
    throw new Error(`\`tailscale ${args.join(" ")}\` printed no JSON. Update Tailscale.`);
  }
}

/** This machine's name in the tailnet. Throws unless Tailscale is connected. */
export async function machineName(): Promise<string> {
  const { BackendState: state, Self: self } = await runForJson(["status", "--json", "--peers=false"]);
  if (state !== "Running")
    throw new Error(NOT_RUNNING[`${state}`] ?? `Tailscale is not connected yet (${state}). See \`tailscale status\`.`);
  const name = stringIn(fieldsIn(self).DNSName)?.replace(/\.$/, "");
  if (!name) throw new Error(`This machine has no name in your tailnet. ${ENABLE_HTTPS}`);
  return name;
}

function portsIn(config: Record<string, unknown>): ServedPort[] {
  const [tcp, web, funnels] = [fieldsIn(config.TCP), fieldsIn(config.Web), fieldsIn(config.AllowFunnel)];
  // A key is `PORT` or `NAME:PORT`.
  const portOf = (key: string): number => Number(key.split(":").at(-1));
  return [...new Set(Object.keys({ ...tcp, ...web, ...funnels }).map(portOf))].map((port) => ({
    port,
    isFunnelled: Object.keys(funnels).some((key) => portOf(key) === port && funnels[key]),
    handlers: Object.keys(web)
      .filter((key) => portOf(key) === port)
      .flatMap((key) =>
        Object.entries(fieldsIn(fieldsIn(web[key]).Handlers)).map(([path, handler]) => ({
          name: key.replace(/:\d+$/, ""),
          path,
          target: stringIn(fieldsIn(handler).Proxy),
        })),
      ),
    forwardsTo: stringIn(fieldsIn(tcp[port]).TCPForward),
  }));
}

/** Includes the ports of each `tailscale serve` that runs in the foreground of some terminal. */
export async function servedPorts(): Promise<ServedPort[]> {
  const config = await runForJson(["serve", "status", "--json"]);
  return [config, ...Object.values(fieldsIn(config.Foreground)).map(fieldsIn)].flatMap(portsIn);
}

/** `shared` means that something else is served at its port, or that Funnel opens the port to the internet. */
export function stateOf(
  { httpsPort, target }: Mapping,
  name: string,
  served: ServedPort[],
): "alone" | "free" | "shared" | "taken" {
  const here = served.filter(({ port }) => port === httpsPort);
  if (here.length === 0) return "free";
  const handlers = here.flatMap((each) => each.handlers);
  if (!handlers.some((each) => each.name === name && each.path === "/" && each.target === target)) return "taken";
  return handlers.length > 1 || here.some(({ isFunnelled }) => isFunnelled) ? "shared" : "alone";
}

export function freeHttpsPort(served: ServedPort[], pagePort: number): number {
  let free = FIRST_HTTPS_PORT;
  // Tailscale listens at its port too, which would be in the way of a page on all addresses.
  while (free === pagePort || served.some(({ port }) => port === free)) free++;
  return free;
}

/** Says so if a Funnel leads from the internet to this port of this machine. */
export function funnelFault(served: ServedPort[], pagePort: number): string | undefined {
  const isPage = (target = ""): boolean =>
    new RegExp(`^(https?://)?(127\\.0\\.0\\.1|localhost|\\[::1\\]):${pagePort}(/|$)`).test(target);
  const funnel = served.find(
    ({ isFunnelled, handlers, forwardsTo }) =>
      isFunnelled && (isPage(forwardsTo) || handlers.some(({ target }) => isPage(target))),
  );
  return funnel && `Tailscale's Funnel at port ${funnel.port} opens port ${pagePort} of this machine to the internet.`;
}

export async function addMapping(mapping: Mapping, name: string, options?: RunOptions): Promise<void> {
  await run(["serve", "--bg", `--https=${mapping.httpsPort}`, mapping.target], options);
  // Where the person may not turn HTTPS on, `serve` changes nothing and still exits with 0.
  if (stateOf(mapping, name, await servedPorts()) !== "alone")
    throw new Error(`Tailscale did not start to serve the page. ${ENABLE_HTTPS}`);
}

/** Removes the mapping if it is still there, and nothing else at its port. Throws if the mapping has to stay. */
export async function removeMapping(mapping: Mapping): Promise<void> {
  const [name, served] = [await machineName(), await servedPorts()];
  if (["free", "taken"].includes(stateOf(mapping, name, served))) return;
  const { httpsPort } = mapping;
  if (served.some(({ port, isFunnelled, handlers }) => port === httpsPort && isFunnelled && handlers.length === 1))
    throw new Error("You have turned on a Funnel there, which would end with it.");
  await run(["serve", `--https=${httpsPort}`, "--set-path=/", "off"]);
}
