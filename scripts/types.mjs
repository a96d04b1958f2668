// The declarations of `pi-ask-sidecar/protocol`.
import { spawnSync } from "node:child_process";
import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";

const COMPILER = "node_modules/typescript/bin/tsc";
/** The declarations import these packages, which the package does not depend on. */
const IMPORTED = /^node_modules\/(?:zod|vscode-jsonrpc)(?=\/)/;

/** A build without the test tools has no compiler, and is for a user who runs the package and imports nothing. */
export function emitTypes() {
  if (!existsSync(COMPILER)) return;
  const { status, stdout } = spawnSync(process.execPath, [COMPILER, "-p", "protocol/tsconfig.json", "--listFiles"], {
    encoding: "utf8",
  });
  if (status !== 0) throw new Error(stdout);
  const imported = stdout.match(/node_modules\/.*/g).filter((path) => IMPORTED.test(path));
  const manifests = imported.map((path) => `${path.match(IMPORTED)}/package.json`);
  for (const path of new Set([...imported, ...manifests])) cpSync(path, join("dist/types", path));
}
