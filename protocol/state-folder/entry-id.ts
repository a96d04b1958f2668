// The name of a questionnaire's file. Every release must arrive at the same one.
import { join } from "node:path";
import type { Origin } from "../schemas/call.ts";
import { digest, formerJournalDirectory, journalDirectory } from "./folders.ts";
import { savedAtOf } from "./stored-file.ts";

const SIDES = ["host", "socket"] as const;

export const entryId = (side: (typeof SIDES)[number], key: string, origin: Origin | undefined): string =>
  digest(JSON.stringify([side, key, origin?.name, origin?.cwd]));

/** Whether the journal has a file that reopening would find, given a result's `key` and `origin`. */
export async function hasEntry(key: string, origin: Origin | undefined): Promise<boolean> {
  const folders = [journalDirectory(), formerJournalDirectory() ?? []].flat();
  const paths = folders.flatMap((folder) => SIDES.map((side) => join(folder, `${entryId(side, key, origin)}.json`)));
  return (await Promise.all(paths.map(savedAtOf))).some((savedAt) => savedAt !== undefined);
}
