import type { Asker } from "../client/sidecar/asker.ts";
import { findRoute } from "../client/sidecar/route.ts";
import { SCRIPT_NAME } from "../protocol/constants.ts";
import type { Params } from "../protocol/schemas/methods.ts";
import { nobodyToAsk } from "../protocol/wire/errors.ts";
import { complain } from "./exit.ts";
import type { Interruption } from "./interruption.ts";
import { CLIENT } from "./own-sidecar.ts";
import { hasTerminal } from "./terminal/tty.ts";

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

export const findCommandRoute = (): ReturnType<typeof findRoute> =>
  findRoute({ client: CLIENT, screen: hasTerminal(), driver: false });

/** How a script names itself. On its own terminal, it goes without saying who asks and from where. */
export function askingAs({ isHere }: CommandRoute, name: string | undefined): Params<"ask"> {
  const shownAs = { name: name ?? SCRIPT_NAME, cwd: process.cwd() };
  return { origin: isHere ? name : shownAs, shownAs, readByModel: false };
}

export async function openRoute(interruption: Interruption): Promise<CommandRoute> {
  const route = await findCommandRoute();
  if (route.warning) complain(route.warning);
  if ("asker" in route) {
    const print = (text: string): void => void process.stderr.write(`${text}\n`);
    return { asker: route.asker, isHere: false, print, release: async () => {}, close: async () => {} };
  }
  if (route.kind !== "screen") throw nobodyToAsk();
  const { TerminalHost } = await import("./terminal/terminal-host.ts");
  return new TerminalHost(interruption);
}
