import type { Asker } from "../client/sidecar/asker.ts";
import { Nobody } from "../client/sidecar/nobody.ts";
import { findRoute, type Route } from "../client/sidecar/route.ts";
import { SCRIPT_NAME } from "../protocol/constants.ts";
import type { Params } from "../protocol/schemas/methods.ts";
import { complain } from "./exit.ts";
import type { Interruption } from "./interruption.ts";
import { innerSidecar, STARTER } from "./own-sidecar.ts";
import { takeRepeats } from "./terminal/held-enter.ts";
import { hasTerminal, hasTerminalOnStdin, isDumbTerminal } from "./terminal/tty.ts";

const LINGER_MS = 500;

/** The way to whoever answers for this command. */
export interface CommandRoute {
  asker: Asker;
  isHere: boolean;
  /** Writes to stderr, clear of any panel. */
  print(text: string): void;
  /** Gives the terminal back, once no more keys are on their way to a question. */
  release(): Promise<void>;
  close(): Promise<void>;
}

/** With stderr redirected, an agent or a service may have started the command, so its terminal comes after the inbox. */
export async function findCommandRoute(): Promise<Route> {
  const route = await findRoute({ ...STARTER, screen: hasTerminal(), driver: false });
  const isUnattended = route.kind === "nobody" || route.kind === "service";
  return isUnattended && hasTerminalOnStdin() ? { kind: "screen" } : route;
}

/** How a script names itself. On its own terminal, it goes without saying who asks and from where. */
export function askingAs({ isHere }: CommandRoute, name: string | undefined, scope?: string): Params<"ask"> {
  const shownAs = { name: name ?? SCRIPT_NAME, cwd: process.cwd() };
  const findsDrafts = { pid: process.pid, scope };
  const howToGoOn = "Run the script again in that folder.";
  return { origin: isHere ? name : shownAs, shownAs, readByModel: false, findsDrafts, howToGoOn };
}

async function hostOnTerminal(interruption: Interruption): Promise<CommandRoute> {
  if (isDumbTerminal()) return new (await import("./terminal/plain-host.ts")).PlainHost(interruption);
  const { TerminalHost } = await import("./terminal/terminal-host.ts");
  return new TerminalHost(interruption);
}

function routeThrough(asker: Asker): CommandRoute {
  const print = (text: string): void => void process.stderr.write(`${text}\n`);
  const close = async (): Promise<void> => {
    if (asker instanceof Nobody) await asker.stop();
    // A command that gave up on a frozen sidecar still has a connection to it, which would keep the process alive.
    if (process.exitCode) setTimeout(() => process.exit(), LINGER_MS).unref();
  };
  return { asker, isHere: false, print, release: async () => {}, close };
}

export async function openRoute(interruption: Interruption, given?: Route): Promise<CommandRoute> {
  const found = given ?? (await findCommandRoute());
  if (found.warning) complain(found.warning);
  const route =
    found.kind === "screen"
      ? await hostOnTerminal(interruption)
      : routeThrough("asker" in found ? found.asker : new Nobody({ ...STARTER, serve: innerSidecar.serve }));
  return {
    asker: route.asker,
    isHere: route.isHere,
    print: (text) => route.print(text),
    release: () => route.release(),
    async close() {
      await route.release();
      await Promise.all([takeRepeats(interruption.signal), route.close()]);
      interruption.passOnCtrlCAtExit();
    },
  };
}
