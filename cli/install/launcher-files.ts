// The launcher: a few files in a folder that never moves. Agents start it, and it finds Node.js and the package.
import { cpSync, existsSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { join } from "node:path";
import { type Installed, spareIn } from "../../protocol/install/find-copy.ts";
import { findNodeScript } from "../../protocol/install/find-node.ts";
import { hasVersion, nodeBeside, PACKAGE_NAME } from "../../protocol/install/places.ts";
import { isRecord } from "../../protocol/plain-data.ts";
import { shellQuoted } from "../../protocol/shell-quoted.ts";
import { renamePatientlySync } from "../../protocol/state-folder/retries.ts";
import { writeStoredAtOnce } from "../../protocol/state-folder/stored-file.ts";
import { claudePluginFiles } from "../agents/claude/plugin-files.ts";
import { pathsOnPath } from "./on-path.ts";

export const LAUNCHER_FILES = {
  command: "ask-sidecar",
  start: "start.cjs",
  pi: "pi",
  opencode: "opencode-plugin.js",
  claude: "claude",
  record: "installed.json",
};
/** As a shell's for a command that it can't find. */
export const GONE_CODE = 127;

/** What runs, of an installed package. */
const SPARE_PATHS = ["package.json", "client-pi", "dist"];

const commandScript = (folder: string, node: string): string => `#!/bin/sh
# Runs ask-sidecar with any Node.js that is installed. \`ask-sidecar setup --all --remove\` deletes this file.
${findNodeScript(node)}
[ -n "$node" ] && exec "$node" ${shellQuoted(join(folder, LAUNCHER_FILES.start))} "$@"
# An agent would show a failed hook at every turn.
[ "$1" = hook ] && exit 0
echo "ask-sidecar: no Node.js 20 or later was found. Install one." >&2
exit ${GONE_CODE}
`;

const PI_EXTENSION = `// Loads pi-ask-sidecar into pi, if it is installed. \`ask-sidecar setup pi --remove\` takes it out.
import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export default async function (pi) {
  const copy = createRequire(import.meta.url)("../${LAUNCHER_FILES.start}").currentCopy();
  if (copy) (await import(join(copy, "client-pi/ask-sidecar.ts"))).default(pi, fileURLToPath(import.meta.url));
}
`;

/** Windows can't start a script without a shell, so there an agent starts a Node.js whose path outlasts upgrades. */
function lastingWindowsNode(): string {
  const { FNM_DIR } = process.env;
  const nodes = [process.execPath, ...pathsOnPath("node.exe"), FNM_DIR && join(FNM_DIR, "aliases/default/node.exe")];
  const lasts = (node: string): boolean => existsSync(node) && !hasVersion(node) && !node.includes("fnm_multishells");
  return nodes.find((node) => node && lasts(node)) ?? process.execPath;
}

/** Absolute, because an agent that the Dock, an editor or a service starts has a short PATH. */
export const commandOfLauncher = (folder: string, args: string[]): [string, ...string[]] =>
  process.platform === "win32"
    ? [lastingWindowsNode(), join(folder, LAUNCHER_FILES.start), ...args]
    : [join(folder, LAUNCHER_FILES.command), ...args];

export function readInstalled(folder: string): Installed | undefined {
  try {
    const stored: unknown = JSON.parse(readFileSync(join(folder, LAUNCHER_FILES.record), "utf8"));
    const isValid = isRecord(stored) && stored.version === 1 && Array.isArray(stored.usedBy);
    return isValid ? (stored as unknown as Installed) : undefined;
  } catch {
    return undefined;
  }
}

export const saveInstalled = (folder: string, installed: Installed): void =>
  writeStoredAtOnce(join(folder, LAUNCHER_FILES.record), installed);

export const removeSpare = (folder: string): void => rmSync(spareIn(folder), { recursive: true, force: true });

/** nvm and fnm keep global packages in the folder of one version of Node.js, and delete them with it. */
export const needsSpare = (copy: string): boolean => hasVersion(copy) && existsSync(nodeBeside(copy));

function keepSpare(folder: string, copy: string): void {
  if (existsSync(spareIn(folder)) && realpathSync(spareIn(folder)) === copy) return;
  if (!needsSpare(copy)) {
    removeSpare(folder);
    return;
  }
  const staged = `${spareIn(folder)}.${process.pid}`;
  try {
    for (const path of SPARE_PATHS) cpSync(join(copy, path), join(staged, path), { recursive: true });
    removeSpare(folder);
    renamePatientlySync(staged, spareIn(folder));
  } finally {
    rmSync(staged, { recursive: true, force: true });
  }
}

/** Each file is replaced in one step, since an agent may be starting. */
export function writeLauncher(folder: string, installed: Installed): void {
  const write = (name: string, content: string | object, mode?: number): void =>
    writeStoredAtOnce(join(folder, name), content, mode);
  const { command, start, pi, opencode, claude } = LAUNCHER_FILES;
  for (const name of [start, opencode]) write(name, readFileSync(join(installed.copy, "dist", name)));
  if (process.platform !== "win32") write(command, commandScript(folder, installed.node), 0o700);
  write(`${pi}/ask-sidecar.ts`, PI_EXTENSION);
  write(`${pi}/package.json`, { name: PACKAGE_NAME, private: true, pi: { extensions: ["./ask-sidecar.ts"] } });
  const plugin = claudePluginFiles(installed.copy, commandOfLauncher(folder, ["hook", "claude"]));
  for (const [name, content] of Object.entries(plugin)) write(`${claude}/${name}`, content);
  keepSpare(folder, installed.copy);
  saveInstalled(folder, installed);
}

/** On macOS the folder also holds the journal, so only these files go. */
export function removeLauncher(folder: string): void {
  for (const name of Object.values(LAUNCHER_FILES)) rmSync(join(folder, name), { recursive: true, force: true });
  removeSpare(folder);
}
