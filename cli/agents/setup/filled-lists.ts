// The user's lists and tables that were empty until `setup` filled them. A removal deletes those that `setup` made
// and must leave these, and the settings file itself does not show which is which.
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { isRecord } from "../../../protocol/plain-data.ts";
import { digest, lastingDirectory } from "../../../protocol/state-folder/folders.ts";
import { readStored, writeStored } from "../../../protocol/state-folder/stored-file.ts";

/** The stored format, for one settings file. */
interface FilledLists {
  version: 1;
  paths: string[][];
}

const isFilledLists = (value: unknown): value is FilledLists =>
  isRecord(value) && value.version === 1 && Array.isArray(value.paths) && value.paths.every(Array.isArray);

const recordOf = (settingsPath: string): string => join(lastingDirectory(), "setup", `${digest(settingsPath)}.json`);

export async function readFilledLists(settingsPath: string): Promise<string[][]> {
  const reading = await readStored(recordOf(settingsPath), isFilledLists);
  return reading.kind === "found" ? reading.stored.paths : [];
}

/** Never rejects. Without the record a removal also deletes an empty list, which changes nothing for the agent. */
export async function saveFilledLists(settingsPath: string, paths: string[][]): Promise<void> {
  const record = recordOf(settingsPath);
  const stored: FilledLists = { version: 1, paths };
  await (paths.length > 0 ? writeStored(record, stored) : rm(record)).catch(() => {});
}
