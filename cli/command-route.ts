import type { Asker } from "../client/sidecar/asker.ts";
import { findRoute, type Route } from "../client/sidecar/route.ts";
import { SCRIPT_NAME } from "../protocol/constants.ts";
import type { Params } from "../protocol/schemas/methods.ts";
import { nobodyToAsk } from "../protocol/wire/errors.ts";
import { complain } from "./exit.ts";
import type { Interruption } from "./interruption.ts";
import { CLIENT } from "./own-sidecar.ts";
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

/** With stderr redirected, an agent or a service may have started the command, so its terminal is the last resort. */
export async function findCommandRoute(): Promise<Route> {
  const route = await findRoute({ client: CLIENT, screen: hasTerminal(), driver: false });
  return route.kind === "nobody" && hasTerminalOnStdin() ? { kind: "screen" } : route;
}

/** How a script names itself. On its own terminal, it goes without saying who asks and from where. */
export function askingAs({ isHere }: CommandRoute, name: string | undefined): Params<"ask"> {
  const shownAs = { name: name ?? SCRIPT_NAME, cwd: process.cwd() };
  return { origin: isHere ? name : shownAs, shownAs, readByModel: false };
}

async function hostOnTerminal(interruption: Interruption): Promise<CommandRoute> {
  if (isDumbTerminal()) return new (await import("./terminal/plain-host.ts")).PlainHost(interruption);
  const { TerminalHost } = await import("./terminal/terminal-host.ts");
  return new TerminalHost(interruption);
}

function routeThrough(asker: Asker): CommandRoute {
  const print = (text: string): void => void process.stderr.write(`${text}\n`);
  const close = async (): Promise<void> => {
    // A command that gave up on a frozen sidecar still has a connection to it, which would keep the process alive.
    if (process.exitCode) setTimeout(() => process.exit(), LINGER_MS).unref();
  };
  return { asker, isHere: false, print, release: async () => {}, close };
}

export async function openRoute(interruption: Interruption): Promise<CommandRoute> {
  const found = await findCommandRoute();
  if (found.warning) complain(found.warning);
  if (!("asker" in found) && found.kind !== "screen") throw nobodyToAsk();
  const route = "asker" in found ? routeThrough(found.asker) : await hostOnTerminal(interruption);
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
