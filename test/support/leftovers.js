// What the product leaves on disk and in the process table.

import { readdirSync } from "node:fs";
import { journalFiles } from "./journal.js";
import { until } from "./until.js";

export const leftovers = (scratch) => [
  ...scratch.processes().map((pid) => `process ${pid}`),
  ...readdirSync(scratch.tmp).filter((name) => name.startsWith("ask-sidecar")),
  ...journalFiles(scratch, ".tmp"),
];

/** Fails if a process, a socket or a temporary file stays. */
export const waitUntilNothingIsLeft = (scratch) =>
  until(
    () => leftovers(scratch).length === 0,
    () => `these to go: ${leftovers(scratch).join(", ")}`,
  );
