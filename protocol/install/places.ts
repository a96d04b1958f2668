// Where Node.js and this package may be after an upgrade. A place is a path in which `*` stands for part of one name.
import { existsSync, readdirSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve, sep } from "node:path";

export const PACKAGE_NAME = "pi-ask-sidecar";

/** The last version in a path. Homebrew may add a revision to it, as in `22.1.0_1`. */
const LAST_VERSION = /^(.*[^\d.])\d+\.\d+\.\d+(?:_\d+)?/;
const STICKY = 0o1000;

/** Where each installer keeps Node.js, from the home folder. */
const NODE_PLACES = [
  "/opt/homebrew/bin/node",
  "/opt/homebrew/opt/node@*/bin/node",
  "/usr/local/bin/node",
  "/usr/local/opt/node@*/bin/node",
  "/home/linuxbrew/.linuxbrew/bin/node",
  ".nvm/versions/node/*/bin/node",
  ".config/nvm/versions/node/*/bin/node",
  ".local/share/fnm/node-versions/*/installation/bin/node",
  "Library/Application Support/fnm/node-versions/*/installation/bin/node",
  ".fnm/node-versions/*/installation/bin/node",
  ".volta/tools/image/node/*/bin/node",
  ".local/share/mise/installs/node/*/bin/node",
  ".asdf/installs/nodejs/*/bin/node",
  "/usr/bin/node",
];
const VOLTA_PLACE = `.volta/tools/image/packages/${PACKAGE_NAME}/lib/node_modules/${PACKAGE_NAME}`;

const isWindows = (): boolean => process.platform === "win32";

export const hasVersion = (path: string): boolean => LAST_VERSION.test(path);

/** The same path in any other version's folder. Not in a folder such as /tmp, where another user could make one. */
export function anyVersionOf(path: string): string {
  const [, before] = LAST_VERSION.exec(path) ?? [];
  const parent = before && statSync(dirname(`${before}*`), { throwIfNoEntry: false });
  if (parent && parent.mode & STICKY) return path;
  return path.replace(LAST_VERSION, "$1*").replace(/(?<=\/Cellar\/node)(?:@\d+)?(?=\/)/, "*");
}

export const usualNodePlaces = (): string[] => (isWindows() ? [] : NODE_PLACES.map((it) => resolve(homedir(), it)));

/** Where `npm install -g` puts the package for this Node.js, unless npm's prefix was changed. */
const copyBeside = (node: string): string =>
  join(node, isWindows() ? "../node_modules" : "../../lib/node_modules", PACKAGE_NAME);

export const nodeBeside = (copy: string): string => join(copy, isWindows() ? "../../node.exe" : "../../../bin/node");

/** Where the package may be, given where it and Node.js were. */
export const copyPlaces = (copy: string, node: string): string[] => [
  anyVersionOf(copy),
  ...[anyVersionOf(node), process.execPath, ...usualNodePlaces()].map(copyBeside),
  join(homedir(), VOLTA_PLACE),
];

/** The paths that exist. Node.js 20 has no glob of its own. */
export function pathsAt(place: string): string[] {
  const names = place.split(sep);
  const at = names.findIndex((name) => name.includes("*"));
  if (at < 0) return existsSync(place) ? [place] : [];
  const [start = "", end = ""] = names[at]?.split("*") ?? [];
  try {
    return readdirSync(names.slice(0, at).join(sep) + sep)
      .filter((name) => name.startsWith(start) && name.endsWith(end) && !name.includes("*"))
      .flatMap((name) => pathsAt(names.with(at, name).join(sep)));
  } catch {
    return [];
  }
}
