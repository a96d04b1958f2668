// The folders that every sidecar and command of one user shares, whichever release each is.
import { createHash } from "node:crypto";
import { homedir } from "node:os";
import { join, resolve, sep } from "node:path";
import envPaths, { type Paths } from "env-paths";

const systemFolders = (): Paths => envPaths("ask-sidecar", { suffix: "" });

/** For what running programs share, such as sockets. They make it again if it is deleted. */
export const stateDirectory = (): string => resolve(process.env.ASK_SIDECAR_STATE_DIR || systemFolders().log);

export const configDirectory = (): string => systemFolders().config;

/** Agents' settings name this folder, so no variable of ours moves it. */
export const launcherDirectory = (): string => systemFolders().data;

/** On macOS the state folder is in ~/Library/Logs, which cleaners empty. */
const isStateDisposable = (): boolean => process.platform === "darwin" && !process.env.ASK_SIDECAR_STATE_DIR;

/** For what must outlast a cleaner. */
export const lastingDirectory = (): string => (isStateDisposable() ? systemFolders().data : stateDirectory());

/** Where a lasting file or folder belongs. On macOS, its place in the state folder follows, where release 0.1 kept it. */
export const lastingPaths = (...names: string[]): [string, ...string[]] => [
  join(lastingDirectory(), ...names),
  ...(isStateDisposable() ? [join(stateDirectory(), ...names)] : []),
];

/** Each is read and pruned. */
export const journalDirectories = (): [string, ...string[]] => lastingPaths("journal");

export const journalDirectory = (): string => journalDirectories()[0];

/** Its files are empty. Each is named `TOPIC.ID.NUMBER`, and leads to the journal's entry with that id. */
export const indexDirectory = (): string => join(lastingDirectory(), "index");

/** For held-files.ts. It is not in the state folder, since an asker may have another state folder than its parent. */
export const heldDirectory = (): string => join(systemFolders().cache, "held");

export const FIX_THE_FOLDER = "Fix that, or name another folder in ASK_SIDECAR_STATE_DIR.";

/** A short, stable file name for any content. */
export const digest = (content: string | Buffer): string =>
  createHash("sha256").update(content).digest("hex").slice(0, 32);

export function withTilde(path: string): string {
  const home = `${homedir()}${sep}`;
  return path.startsWith(home) ? `~${sep}${path.slice(home.length)}` : path;
}
