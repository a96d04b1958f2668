// The names and the bounds of the journal's folder. Whoever adds a file there prunes it.

import { readdir, readFile, rm } from "node:fs/promises";
import { basename, join } from "node:path";
import { JOURNAL_KEPT_MS } from "../constants.ts";
import { isRecord } from "../plain-data.ts";
import { indexDirectory, journalDirectories, journalDirectory } from "./folders.ts";
import { isOpenIn, isRunning } from "./is-running.ts";
import { isMissing, readStored, savedAtOf } from "./stored-file.ts";

const KEPT_FILES = 500;
/** Past those bounds, so many stay whose answers a model still expects, or that are recent and hold unsent text. */
const KEPT_PENDING = 500;
/** The newest images stay for a day even if no file names them: their ask may have no key, or be about to be saved. */
const NEW_IMAGES = 100;
const NEW_IMAGE_MS = 24 * 60 * 60 * 1000;
const FILE_NAME = /^[0-9a-f]{32}\.(?:(json|unreadable)|(png|jpeg|gif|webp)|printed|(\d+)(?:\.[a-z]+)?\.tmp)$/;

interface File {
  path: string;
  savedAt: number;
  isQuestionnaire: boolean;
  isImage: boolean;
  /** The process that was writing it, for a temporary file. */
  writer?: number;
}

/** Newest first. One call at a time, which leaves Node's other threads to the reads and writes that somebody awaits. */
export async function journalFiles(): Promise<File[]> {
  const found: File[] = [];
  for (const folder of journalDirectories()) {
    const names = await readdir(folder).catch((error) => (isMissing(error) ? [] : Promise.reject(error)));
    for (const name of names) {
      const [matched, questionnaire, image, writer] = FILE_NAME.exec(name) ?? [];
      const path = join(folder, name);
      const savedAt = matched === undefined ? undefined : await savedAtOf(path);
      if (savedAt === undefined) continue;
      found.push({
        path,
        savedAt,
        isQuestionnaire: Boolean(questionnaire),
        isImage: Boolean(image),
        writer: Number(writer) || undefined,
      });
    }
  }
  return found.sort((a, b) => b.savedAt - a.savedAt);
}

/** Reads only three fields, so that a newer version's entry is kept too. An unreadable entry may be open. */
async function useOf({ path, savedAt }: File): Promise<"open" | "pending" | undefined> {
  if (!path.endsWith(".json")) return undefined;
  const reading = await readStored(path, isRecord);
  if (reading.kind !== "found") return reading.kind === "unavailable" ? "open" : undefined;
  const { openIn, pending, holdsUnsent } = reading.stored;
  if (Number(openIn) > 0 && isOpenIn(Number(openIn), savedAt)) return "open";
  return pending === true || (holdsUnsent === true && Date.now() - savedAt <= JOURNAL_KEPT_MS) ? "pending" : undefined;
}

async function remove({ path, savedAt }: File): Promise<void> {
  // The file may have been saved again since it was listed.
  if ((await savedAtOf(path)) === savedAt) await rm(path, { force: true }).catch(() => {});
}

/** Searches each file as text, so that a damaged file, or a file of a newer version, keeps its images too. */
async function namedByNone(images: File[], questionnaires: File[]): Promise<File[]> {
  let unnamed = images;
  for (const { path } of questionnaires) {
    if (unnamed.length === 0) break;
    const text = await readFile(path).catch((error) => (isMissing(error) ? "" : undefined));
    // A questionnaire that can't be read just now may name any image, so every image stays.
    unnamed = text === undefined ? [] : unnamed.filter((image) => !text.includes(basename(image.path)));
  }
  return unnamed;
}

async function pruneIndex(): Promise<void> {
  // In this order, since an entry is written before the names that lead to it.
  const names = await readdir(indexDirectory());
  const entries = new Set(await readdir(journalDirectory()));
  for (const name of names) if (!entries.has(`${name.split(".")[1]}.json`)) await rm(join(indexDirectory(), name));
}

/** Never rejects: a folder that can't be pruned can't be written either, and that has its warning. */
export async function prune(): Promise<void> {
  const files = await journalFiles().catch(() => []);
  const ageOf = ({ savedAt }: File): number => Date.now() - savedAt;
  let [count, pending] = [0, 0];
  for (const file of files.filter(({ isImage }) => !isImage)) {
    const isDue = (file.writer ? !isRunning(file.writer) : ++count > KEPT_FILES) || ageOf(file) > JOURNAL_KEPT_MS;
    const use = isDue ? await useOf(file) : "open";
    if (use === undefined || (use === "pending" && ++pending > KEPT_PENDING)) await remove(file);
  }
  const old = files
    .filter(({ isImage }) => isImage)
    .filter((image, index) => index >= NEW_IMAGES || ageOf(image) > NEW_IMAGE_MS);
  const questionnaires = files.filter(({ isQuestionnaire }) => isQuestionnaire);
  for (const image of await namedByNone(old, questionnaires)) await remove(image);
  await pruneIndex().catch(() => {});
}
