import { nobodyToAsk } from "../protocol/errors.ts";
import type { Asker } from "../protocol/host/asker.ts";
import { findRung } from "../protocol/host/ladder.ts";
import { complain, type Interruption } from "./exit.ts";
import { hasTerminal } from "./terminal/keyboard.ts";

export const CLIENT = "ask-sidecar";

/** The way to whoever answers for this command. */
export interface Person {
  asker: Asker;
  isHere: boolean;
  /** Writes to stderr, clear of any panel. */
  print(text: string): void;
  /** Gives the terminal back, once no more keys are on their way to a question. */
  release(): Promise<void>;
  close(): Promise<void>;
}

export const commandRung = (): ReturnType<typeof findRung> =>
  findRung({ client: CLIENT, screen: hasTerminal(), driver: false });

export async function reachPerson(interruption: Interruption): Promise<Person> {
  const rung = await commandRung();
  if (rung.warning) complain(rung.warning);
  if ("asker" in rung) {
    const print = (text: string): void => void process.stderr.write(`${text}\n`);
    return { asker: rung.asker, isHere: false, print, release: async () => {}, close: async () => {} };
  }
  if (rung.kind !== "screen") throw nobodyToAsk();
  const { TerminalHost } = await import("./terminal/terminal-host.ts");
  return new TerminalHost(interruption);
}
