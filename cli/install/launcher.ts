// This user's launcher, as `setup`, `service` and `doctor` see it.
import { existsSync, readFileSync, rmdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { findCopy } from "../../protocol/install/find-copy.ts";
import { launcherDirectory } from "../../protocol/state-folder/folders.ts";
import { messageOf } from "../../protocol/wire/errors.ts";
import { SIDECAR_SCRIPT } from "../own-sidecar.ts";
import {
  commandOfLauncher,
  LAUNCHER_FILES,
  readInstalled,
  removeLauncher,
  saveInstalled,
  writeLauncher,
} from "./launcher-files.ts";

export const OWN_COPY = dirname(dirname(SIDECAR_SCRIPT));
/** Where npx, pnpm dlx, yarn dlx and bunx keep a package for a while. */
export const IS_IN_RUNNER_CACHE = /[\\/](?:_npx|dlx|dlx-\d+|bunx-[^\\/]+)[\\/]/.test(SIDECAR_SCRIPT);

export const inLauncher = (name: keyof typeof LAUNCHER_FILES): string =>
  join(launcherDirectory(), LAUNCHER_FILES[name]);

export const launcherCommand = (...args: string[]): [string, ...string[]] =>
  commandOfLauncher(launcherDirectory(), args);

/** The copy that the launcher would run. Undefined if there is none, or if the launcher is not whole. */
export function launchedCopy(): string | undefined {
  const installed = readInstalled(launcherDirectory());
  const isWhole = [...launcherCommand(), inLauncher("start"), inLauncher("pi")].every((path) => existsSync(path));
  return installed && isWhole ? findCopy(installed, launcherDirectory()) : undefined;
}

/** Has the launcher run this copy, and records the settings files that are about to name it. */
export function installLauncher(users: string[] = []): void {
  const former = readInstalled(launcherDirectory());
  const usedBy = [...new Set([...(former?.usedBy ?? []), ...users])];
  const isSame = former && launchedCopy() === OWN_COPY && former.copy === OWN_COPY;
  const at = isSame ? former.at : Date.now();
  try {
    writeLauncher(launcherDirectory(), { version: 1, copy: OWN_COPY, node: process.execPath, at, usedBy });
  } catch (error) {
    const fix = "Make that folder writable, and run this again.";
    throw new Error(`The launcher can't be written to ${launcherDirectory()} (${messageOf(error)}). ${fix}`);
  }
}

export function namesLauncher(settingsPath: string): boolean {
  try {
    // A JSON or TOML string doubles each backslash.
    return readFileSync(settingsPath, "utf8").replaceAll("\\\\", "\\").includes(launcherDirectory());
  } catch {
    return false;
  }
}

/** Deletes the launcher unless settings still name it, as those of an agent's second profile may. Returns those. */
export function releaseLauncher(): string[] {
  const folder = launcherDirectory();
  const installed = readInstalled(folder);
  const usedBy = installed?.usedBy.filter(namesLauncher) ?? [];
  if (installed && usedBy.length > 0) {
    saveInstalled(folder, { ...installed, usedBy });
    return usedBy;
  }
  removeLauncher(folder);
  try {
    rmdirSync(folder);
  } catch {
    // It was never made, or holds the journal.
  }
  return [];
}
