// How a running program starts another of ours, even after an upgrade has deleted its Node.js or its package.

import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { childProcess } from "../child-process.ts";
import { launcherDirectory } from "../state-folder/folders.ts";
import { findCopy } from "./find-copy.ts";
import { findNodeScript } from "./find-node.ts";

function currentNode(): string {
  if (existsSync(process.execPath)) return process.execPath;
  const script = `${findNodeScript(process.execPath)}\nprintf %s "$node"`;
  return childProcess().spawnSync("/bin/sh", ["-c", script], { encoding: "utf8" }).stdout || process.execPath;
}

/** The script itself, or the same script in another copy of the package if this copy is gone. */
export function currentScript(script: string): string {
  if (existsSync(script)) return script;
  const copy = findCopy({ copy: join(script, "../.."), node: process.execPath, at: 0 }, launcherDirectory());
  return copy ? join(copy, "dist", basename(script)) : script;
}

/** The first two arguments of `spawn`, for a script in dist/. */
export const ownCommand = (script: string, ...args: string[]): [string, string[]] => [
  currentNode(),
  [currentScript(script), ...args],
];
