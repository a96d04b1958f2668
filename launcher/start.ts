// dist/start.cjs. `setup` copies it to the launcher's folder, where it runs whichever copy of the package is installed.
// A launcher of any earlier release may call `writeLauncher` here, so its name and arguments stay as they are.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { serveNoTools } from "../cli/install/empty-server.ts";
import { GONE_CODE, LAUNCHER_FILES, readInstalled, removeSpare, writeLauncher } from "../cli/install/launcher-files.ts";
import { cliIn, findCopy, type Installed, installedAt, spareIn } from "../protocol/install/find-copy.ts";

export { writeLauncher };

/** A copy that is new to the launcher writes it anew, so that the launcher and its spare copy are upgraded too. */
function follow(installed: Installed, copy: string): void {
  if (copy === spareIn(__dirname) || (copy === installed.copy && installedAt(copy) <= installed.at)) return;
  const theirs: { writeLauncher: typeof writeLauncher } = require(join(copy, "dist", LAUNCHER_FILES.start));
  theirs.writeLauncher(__dirname, { ...installed, copy, at: installedAt(copy) });
}

/** The package's folder, or undefined if it was uninstalled. The launcher's extension for pi calls this too. */
export function currentCopy(): string | undefined {
  const installed = readInstalled(__dirname);
  if (!installed) return undefined;
  const copy = findCopy(installed, __dirname);
  try {
    if (copy) follow(installed, copy);
    // The package was uninstalled, so it must not come back when its Node.js is removed.
    else removeSpare(__dirname);
  } catch {
    // The launcher works as it is, and the next start tries again.
  }
  return copy;
}

function run([command]: string[]): void {
  const copy = currentCopy();
  if (copy) void import(pathToFileURL(cliIn(copy)).href);
  else if (command === "mcp") void serveNoTools();
  // An agent would show a failed hook at every turn.
  else if (command !== "hook") {
    console.error("ask-sidecar: the npm package pi-ask-sidecar is no longer installed. Install it again.");
    process.exitCode = GONE_CODE;
  }
}

if (require.main === module) run(process.argv.slice(2));
