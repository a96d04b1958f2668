// What the product leaves on disk and in the process table.

import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { journalFiles } from "./journal.js";
import { until } from "./until.js";

export const leftovers = (scratch) => [
  ...scratch.processes().map((pid) => `process ${pid}`),
  ...readdirSync(scratch.tmp).filter((name) => name.startsWith("ask-sidecar")),
  ...journalFiles(scratch, ".tmp"),
  ...(existsSync(join(scratch.stateDir, "screens")) ? readdirSync(join(scratch.stateDir, "screens")) : []),
];

/** Fails if a process, a socket, an announcement or a temporary file stays. */
export const waitUntilNothingIsLeft = (scratch) =>
  until(
    () => leftovers(scratch).length === 0,
    () => `these to go: ${leftovers(scratch).join(", ")}`,
  );
