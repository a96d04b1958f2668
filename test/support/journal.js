import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { textSoFar } from "./text-so-far.js";
import { until } from "./until.js";

export const journalFolder = (scratch) => join(scratch.stateDir, "journal");

export function journalFiles(scratch, ending = ".json") {
  const folder = journalFolder(scratch);
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names.filter((name) => name.endsWith(ending)).map((name) => join(folder, name));
}

/** Resolves with the path of a journal file that holds this text. */
export const waitUntilSaved = (scratch, text) =>
  until(() => journalFiles(scratch).find((path) => textSoFar(path).includes(text)), `${text} in the journal`);
