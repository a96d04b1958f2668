// Which installed copy of the package to run.
import { existsSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { copyPlaces, nodeBeside, pathsAt } from "./places.ts";

/** The stored format of the launcher's `installed.json`. */
export interface Installed {
  version: 1;
  /** The package's folder. */
  copy: string;
  node: string;
  /** When that copy was chosen, in milliseconds since 1970. A copy that is installed later takes its place. */
  at: number;
  /** The agents' settings files that name the launcher. */
  usedBy: string[];
}

export const cliIn = (copy: string): string => join(copy, "dist", "cli.js");
export const spareIn = (launcherFolder: string): string => join(launcherFolder, "spare");

/** Each install makes the folder anew, so its time tells. Two installs from git can have the same version. */
export const installedAt = (copy: string): number => statSync(copy).mtimeMs;

/** The copy that was installed last. Undefined if the package was uninstalled. */
export function findCopy(
  { copy, node, at }: Pick<Installed, "copy" | "node" | "at">,
  launcherFolder: string,
): string | undefined {
  const isWhole = (folder: string): boolean => existsSync(cliIn(folder));
  const timeOf = (folder: string): number => Math.max(installedAt(folder), folder === copy ? at : 0);
  const [latest] = [copy, ...copyPlaces(copy, node).flatMap(pathsAt)]
    .filter(isWhole)
    .map((folder) => realpathSync(folder))
    .toSorted((a, b) => timeOf(b) - timeOf(a));
  // To remove a version of Node.js deletes its global packages too, which the user has not asked for.
  const spare = spareIn(launcherFolder);
  return latest ?? (!existsSync(nodeBeside(copy)) && isWhole(spare) ? spare : undefined);
}
