// Codex's terminal starts a daemon, which outlives it.
import { lstatSync, mkdirSync, readdirSync, readlinkSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { onCleanUp } from "../../support/cleanup.js";
import { killTrees, processesWithVariable } from "../../support/processes.js";
import { installedProgram } from "./install.js";

function nativePackage() {
  const scope = join(realpathSync(installedProgram("codex")), "../../..");
  const vendor = join(scope, `codex-${process.platform}-${process.arch}`, "vendor");
  return join(vendor, readdirSync(vendor)[0]);
}

/** The processes of this scratch. Codex gives an MCP server few variables, but HOME is among them. */
export const processesIn = (scratch) => processesWithVariable("HOME", scratch.env.HOME);

/** Spares the daemon its copy of 400 MB, and ends it with the test. */
export function prepareCodexDaemon(scratch) {
  const home = join(scratch.env.HOME, ".codex");
  mkdirSync(join(home, "packages/app-server-daemon"), { recursive: true });
  symlinkSync(nativePackage(), join(home, "packages/app-server-daemon/current"));
  onCleanUp(async () => {
    // This is a link to a socket outside the scratch.
    const link = join(home, "app-server-control/app-server-control.sock");
    const socket = lstatSync(link, { throwIfNoEntry: false })?.isSymbolicLink() && readlinkSync(link);
    const gone = killTrees(...processesIn(scratch));
    if (socket) for (const path of [socket, `${socket}.lock`]) rmSync(path, { force: true });
    await gone;
  });
}
