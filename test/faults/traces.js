// What the product leaves on disk and in the process table.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { until } from "../support/until.js";

export const journalFolder = (scratch) => join(scratch.stateDir, "journal");

export function journalFiles(scratch, ending = ".json") {
  const folder = journalFolder(scratch);
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names.filter((name) => name.endsWith(ending)).map((name) => join(folder, name));
}

/** Resolves with the path of a journal file that holds this text. */
export const waitUntilSaved = (scratch, text) =>
  until(
    () => journalFiles(scratch).find((path) => readFileSync(path, "utf8").includes(text)),
    `${text} in the journal`,
  );

/** The names of the sockets, each of which starts with its host's pid. */
export function sockets(scratch) {
  try {
    return readdirSync(join(scratch.tmp, `ask-sidecar-${process.getuid()}`));
  } catch {
    return [];
  }
}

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
