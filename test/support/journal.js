import { cpSync, existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { textSoFar } from "./text-so-far.js";
import { until } from "./until.js";

export const journalFolder = (scratch) => join(scratch.stateDir, "journal");

export function journalFiles(scratch, ending = ".json") {
  const folder = journalFolder(scratch);
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names.filter((name) => name.endsWith(ending)).map((name) => join(folder, name));
}

/** Higher than any system's process ids. */
const NO_PROCESS = 2 ** 22 + 1;

/** A sample may name the sidecar that wrote it, and some process of this run may have that id. The copy names none. */
export function copyJournal(sampleFolder, scratch) {
  cpSync(sampleFolder, journalFolder(scratch), { recursive: true });
  for (const path of journalFiles(scratch)) {
    writeFileSync(path, textSoFar(path).replace(/"(openIn|deliversIn)":\d+/g, `"$1":${NO_PROCESS}`));
  }
}

/** Resolves with the path of a journal file that holds this text. */
export const waitUntilSaved = (scratch, text) =>
  until(() => journalFiles(scratch).find((path) => textSoFar(path).includes(text)), `${text} in the journal`);
