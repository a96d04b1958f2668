// The command line by which an agent starts our server, and what one found in its settings says.
import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { SIDECAR_SCRIPT } from "../../own-sidecar.ts";
import { valueAt } from "./rules.ts";

export const SERVER_NAME = "ask-user";
export const CLI_SCRIPT = join(dirname(SIDECAR_SCRIPT), "cli.js");

/** What the user can turn off: the flag of `setup` that does so, and the flag of `mcp` while it is on. */
export const CHOICES = {
  preferInbox: { off: "--no-prefer-inbox", on: "--prefer-inbox" },
  hook: { off: "--no-hook", on: "--beside-hook" },
};
export type SetupChoice = keyof typeof CHOICES;

/** Absolute, because an agent that an editor or a service starts has another PATH. */
export const serverCommand = (chosen: SetupChoice[]): [string, ...string[]] => [
  process.execPath,
  CLI_SCRIPT,
  "mcp",
  ...chosen.map((choice) => CHOICES[choice].on),
];

export const commandIn = (entry: unknown): string[] =>
  [valueAt(entry, ["command"]), valueAt(entry, ["args"])].flat().filter((word) => typeof word === "string");

function isOurProgram(word: string): boolean {
  if (/^(?:pi-)?ask-sidecar\b/.test(basename(word))) return true;
  // Other packages have a dist/cli.js too. One that is gone can only be told by its arguments, and serves nobody.
  const hasSidecar = existsSync(join(dirname(word), basename(SIDECAR_SCRIPT)));
  return /(?:^|[\\/])dist[\\/]cli\.js$/.test(word) && (hasSidecar || !existsSync(word));
}

/** The word that names a copy of this package, also in an entry written by hand. Undefined for another server. */
export const ourProgramIn = (command: string[]): string | undefined =>
  command.find((word, index) => command[index + 1] === "mcp" && isOurProgram(word));
