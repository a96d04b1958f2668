// The name of a questionnaire's file. Every release must arrive at the same one.
import { join } from "node:path";
import type { Origin } from "../schemas/call.ts";
import { digest, journalDirectories, journalDirectory } from "./folders.ts";
import { savedAtOf } from "./stored-file.ts";

const SIDES = ["host", "socket"] as const;

export const entryId = (side: (typeof SIDES)[number], key: string, origin: Origin | undefined): string =>
  digest(JSON.stringify([side, key, origin?.name, origin?.cwd]));

export const entryPath = (id: string, folder = journalDirectory()): string => join(folder, `${id}.json`);

/** Wherever an entry's file may be. The first path is the one that it is saved to. */
export const entryPaths = (id: string): string[] => journalDirectories().map((folder) => entryPath(id, folder));

/** Whether the journal has a file that reopening would find, given a result's `key` and `origin`. */
export async function hasEntry(key: string, origin: Origin | undefined): Promise<boolean> {
  const paths = SIDES.flatMap((side) => entryPaths(entryId(side, key, origin)));
  return (await Promise.all(paths.map(savedAtOf))).some((savedAt) => savedAt !== undefined);
}
