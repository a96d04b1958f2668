import { createRequire } from "node:module";

/** Loads `node:child_process` on first use, because importing it would add 3 ms to the start of every sidecar. */
export const childProcess = (): typeof import("node:child_process") =>
  createRequire(process.execPath)("node:child_process");
