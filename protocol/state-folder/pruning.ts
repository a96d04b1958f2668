// The names and the bounds of the journal's folder. Whoever adds a file there prunes it.
import { readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { formerJournalDirectory, journalDirectory } from "./folders.ts";
import { isRunning } from "./is-running.ts";
import { isMissing, savedAtOf } from "./stored-file.ts";

const KEPT_MS = 14 * 24 * 60 * 60 * 1000;
const KEPT_FILES = 500;
const FILE_NAME = /^[0-9a-f]{32}\.(?:(json|unreadable)|printed|(\d+)(?:\.exit)?\.tmp)$/;

interface File {
  path: string;
  savedAt: number;
  isQuestionnaire: boolean;
  /** The process that was writing it, for a temporary file. */
  writer?: number;
}

/** Newest first. One call at a time, which leaves Node's other threads to the reads and writes that somebody awaits. */
export async function journalFiles(): Promise<File[]> {
  const found: File[] = [];
  for (const folder of [journalDirectory(), formerJournalDirectory() ?? []].flat()) {
    const names = await readdir(folder).catch((error) => (isMissing(error) ? [] : Promise.reject(error)));
    for (const name of names) {
      const [matched, questionnaire, writer] = FILE_NAME.exec(name) ?? [];
      const path = join(folder, name);
      const savedAt = matched === undefined ? undefined : await savedAtOf(path);
      if (savedAt === undefined) continue;
      found.push({ path, savedAt, isQuestionnaire: Boolean(questionnaire), writer: Number(writer) || undefined });
    }
  }
  return found.sort((a, b) => b.savedAt - a.savedAt);
}

/** Never rejects: a folder that can't be pruned can't be written either, and that has its warning. */
export async function prune(): Promise<void> {
  let count = 0;
  for (const { path, savedAt, writer } of await journalFiles().catch(() => [])) {
    const stale = (writer ? !isRunning(writer) : ++count > KEPT_FILES) || Date.now() - savedAt > KEPT_MS;
    // It may have been saved again since it was listed.
    if (stale && (await savedAtOf(path)) === savedAt) await rm(path, { force: true }).catch(() => {});
  }
}
