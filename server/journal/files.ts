// The journal's files. Only `writeEntryAtExit` blocks, so a slow disk never freezes the process.
import { mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Call } from "../../protocol/schemas/call.ts";
import { formerJournalDirectory, journalDirectory } from "../../protocol/state-folder/folders.ts";
import {
  type FileReading,
  PRIVATE_FILE,
  PRIVATE_FOLDER,
  readStored,
  savedAtOf,
  syncToDisk,
  temporaryFor,
  writeStored,
} from "../../protocol/state-folder/stored-file.ts";
import { HOST, seenFrom } from "../questionnaire/places.ts";
import { isConsistent } from "../questionnaire/state.ts";
import type { Entry } from "./format.ts";
import { missedCause, missedTexts } from "./missed.ts";
import { updateIndex, updateIndexAtExit } from "./same-questions.ts";
import { upgraded } from "./upgrade.ts";
import { isEntry } from "./validators.generated.js";

const pathOf = (id: string): string => join(journalDirectory(), `${id}.json`);

function formerPathOf(id: string): string | undefined {
  const folder = formerJournalDirectory();
  return folder && join(folder, `${id}.json`);
}

const isUsableEntry = (value: unknown): value is Entry =>
  isEntry(value) && [HOST, ...Object.keys(value.places)].every((screen) => isConsistent(seenFrom(value, screen)));

export const readEntryAt = (path: string): Promise<FileReading<Entry>> => readStored(path, isUsableEntry, upgraded);

/** An older release may still be running and writing to the former folder, so the newer of two files counts. */
export async function readEntry(id: string): Promise<FileReading<Entry>> {
  const [path, former] = [pathOf(id), formerPathOf(id)];
  const current = await readEntryAt(path);
  if (!former) return current;
  const formerCounts = current.kind === "missing" || ((await savedAtOf(former)) ?? 0) > ((await savedAtOf(path)) ?? 0);
  return formerCounts ? readEntryAt(former) : current;
}

export async function savedAtOfEntry(id: string): Promise<number> {
  const times = await Promise.all([pathOf(id), formerPathOf(id) ?? []].flat().map(savedAtOf));
  return Math.max(...times.map((time) => time ?? 0));
}

/** Keeps a damaged file from being overwritten, since it may hold typed text. Returns where it is now. */
export function setAside(path: string): Promise<string> {
  const aside = path.replace(/json$/, "unreadable");
  return rename(path, aside).then(
    () => aside,
    () => path,
  );
}

// A call may be a megabyte and never changes, so it is serialised once.
const serialisedCalls = new WeakMap<Call, Buffer>();

function serialised(entry: Entry): Buffer {
  const holdsUnsent = (missedCause(entry) && missedTexts(entry).length > 0) || undefined;
  const { call, ...progress } = { ...entry, holdsUnsent };
  const tail = serialisedCalls.get(call) ?? Buffer.from(`,"call":${JSON.stringify(call)}}\n`);
  serialisedCalls.set(call, tail);
  return Buffer.concat([Buffer.from(JSON.stringify(progress).slice(0, -1)), tail]);
}

/** No asker waits for it any more, so it has ended in one way or another. */
export const isClosed = ({ openIn }: Entry): boolean => openIn === undefined;

/** An ending is synced, with its images. A draft is not, since the next key replaces it. */
export async function writeEntry(id: string, entry: Entry): Promise<void> {
  const syncs = isClosed(entry);
  const images = syncs ? [entry.answers, ...entry.answers.replies].flatMap(({ images = [] }) => images) : [];
  // An image that is gone must not cost the answers.
  for (const { path } of images) await syncToDisk(path).catch(() => {});
  await writeStored(pathOf(id), serialised(entry), { syncs });
  // Without the index, the entry is still listed.
  await updateIndex(id, entry).catch(() => {});
  const former = formerPathOf(id);
  // One that stays is the older of the two, and is pruned in time.
  if (former) await rm(former, { force: true }).catch(() => {});
}

/** For when the event loop will not run again. A `writeEntry` may be halfway. */
export function writeEntryAtExit(id: string, entry: Entry): void {
  const path = pathOf(id);
  const [halfway, temporary] = [temporaryFor(path), temporaryFor(path, "exit.tmp")];
  mkdirSync(dirname(path), PRIVATE_FOLDER);
  try {
    writeFileSync(temporary, serialised(entry), PRIVATE_FILE);
    // Without its file, a rename that is still under way can't put an older state over this one.
    rmSync(halfway, { force: true });
    renameSync(temporary, path);
    updateIndexAtExit(id, entry);
  } finally {
    for (const leftover of [temporary, halfway]) rmSync(leftover, { force: true });
  }
}
