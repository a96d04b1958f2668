// What an agent's folder tells `setup`. It yields the changes, their removal, the lines to add by hand, and the state.
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import type { Finding } from "../../findings.ts";
import type { FolderLink } from "./links.ts";
import { exactly, type Rule, type SettingRule } from "./rules.ts";
import type { SetupChoice } from "./server-command.ts";
import type { SettingsFile } from "./settings-file.ts";

interface McpSettings {
  /** Where the agent looks for servers. A new entry goes into the first file that exists, or else into the first. */
  files(): [SettingsFile, ...SettingsFile[]];
  key: string;
  fields(command: [string, ...string[]]): Record<string, Rule>;
  /** What the agent needs outside the server's entry, in the same file. */
  beside?: SettingRule[];
}

interface OtherFile {
  file(): SettingsFile;
  /** Permissions name a server. If another server has our name, they belong to that server and must stay. */
  permissions?: SettingRule[];
  settings(chosen: SetupChoice[], values: Record<string, unknown>): SettingRule[];
}

export interface AgentSetup {
  choices: SetupChoice[];
  /** Absent for pi, which loads an extension. */
  server?: McpSettings;
  /** What the agent needs besides the server's entry. */
  otherFiles?: OtherFile[];
  links?(chosen: SetupChoice[]): FolderLink[];
  /** What else `doctor` says of the agent, once it is set up. */
  findings?(): Finding[];
}

export const DAY_SECONDS = 24 * 60 * 60;
export const DAY_MS = DAY_SECONDS * 1000;

/** An odd time that nobody would pick by hand, so that `--remove` can tell our value from the user's. */
export const toldApart = (milliseconds: number): number => milliseconds + 17;

/** The folder that a variable names, or else one in the home folder. */
export const folderIn = (variable: string, inHome = ""): string =>
  resolve(process.env[variable] || join(homedir(), inHome));

export const commandAndArgs = ([command, ...args]: string[]): Record<string, Rule> => ({
  command: exactly(command),
  args: exactly(args),
});
