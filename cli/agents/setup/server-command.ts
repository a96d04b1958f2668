// The command line that starts our server, and how to recognise such a line in an agent's settings.
import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { launcherCommand } from "../../install/launcher.ts";
import { SIDECAR_SCRIPT } from "../../own-sidecar.ts";
import { valueAt } from "./rules.ts";

export const SERVER_NAME = "ask-user";
const WINDOWS_LAUNCHER = /[\\/]ask-sidecar[\\/]Data[\\/]start\.cjs$/;

/** What the user can choose. `flag` of `setup` reverses the default, and `mcp` has the flag `on` while it is on. */
export const CHOICES = {
  preferInbox: { isDefault: true, flag: "--no-prefer-inbox", on: "--prefer-inbox" },
  hook: { isDefault: true, flag: "--no-hook", on: "--beside-hook" },
  approvals: { isDefault: false, flag: "--approvals", on: "--approvals" },
};
export type SetupChoice = keyof typeof CHOICES;

export const serverCommand = (chosen: SetupChoice[]): [string, ...string[]] =>
  launcherCommand("mcp", ...chosen.map((choice) => CHOICES[choice].on));

export const commandIn = (entry: unknown): string[] =>
  [valueAt(entry, ["command"]), valueAt(entry, ["args"])].flat().filter((word) => typeof word === "string");

export function isOurProgram(word: string): boolean {
  if (/^(?:pi-)?ask-sidecar\b/.test(basename(word)) || WINDOWS_LAUNCHER.test(word)) return true;
  // Other packages have a dist/cli.js too. If the file is gone, we take it for ours, since the entry can't work anyway.
  const hasSidecar = existsSync(join(dirname(word), basename(SIDECAR_SCRIPT)));
  return /(?:^|[\\/])dist[\\/]cli\.js$/.test(word) && (hasSidecar || !existsSync(word));
}

/** Whether the command starts a copy of this package, also in an entry written by hand. */
export const startsOurServer = (command: string[]): boolean =>
  command.some((word, index) => command[index + 1] === "mcp" && isOurProgram(word));
