// The journal's files. Only `writeEntryAtExit` blocks, so a slow disk never freezes the process.
import { rm } from "node:fs/promises";
import { allTexts } from "../../protocol/answers/sheet.ts";
import { isPassing } from "../../protocol/call/queries.ts";
import type { Call } from "../../protocol/schemas/call.ts";
import { entryPath, entryPaths } from "../../protocol/state-folder/entry-id.ts";
import { renamePatiently } from "../../protocol/state-folder/retries.ts";
import {
  type FileReading,
  readStored,
  savedAtOf,
  syncToDisk,
  writeStored,
  writeStoredAtOnce,
} from "../../protocol/state-folder/stored-file.ts";
import { HOST, seenFrom } from "../questionnaire/places.ts";
import { isConsistent } from "../questionnaire/state.ts";
import type { Entry } from "./format.ts";
import { missedCause, missedTexts, withoutFilters } from "./missed.ts";
import { updateIndex, updateIndexAtExit } from "./same-questions.ts";
import { upgraded } from "./upgrade.ts";
import { isEntry } from "./validators.generated.js";

const isUsableEntry = (value: unknown): value is Entry =>
  isEntry(value) && [HOST, ...Object.keys(value.places)].every((screen) => isConsistent(seenFrom(value, screen)));

export const readEntryAt = (path: string): Promise<FileReading<Entry>> => readStored(path, isUsableEntry, upgraded);

export async function readEntry(id: string): Promise<FileReading<Entry>> {
  for (const path of entryPaths(id)) {
    const reading = await readEntryAt(path);
    if (reading.kind !== "missing") return reading;
  }
  return { kind: "missing" };
}

export async function savedAtOfEntry(id: string): Promise<number> {
  const times = await Promise.all(entryPaths(id).map(savedAtOf));
  return Math.max(...times.map((time) => time ?? 0));
}

/** Keeps a damaged file from being overwritten, since it may hold typed text. Returns where it is now. */
export function setAside(path: string): Promise<string> {
  const aside = path.replace(/json$/, "unreadable");
  return renamePatiently(path, aside).then(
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

/** A passing wait that is over, and that holds nothing of the person's. It would push real answers out of the journal. */
const isSpent = (entry: Entry): boolean =>
  isPassing(entry.call) &&
  isClosed(entry) &&
  entry.deliversIn === undefined &&
  !missedCause(entry) &&
  withoutFilters(allTexts(entry)).length === 0;

/** An ending is synced, with its images. A draft is not, since the next key replaces it. */
export async function writeEntry(id: string, entry: Entry): Promise<void> {
  if (isSpent(entry)) return rm(entryPath(id), { force: true });
  const syncs = isClosed(entry);
  const images = syncs ? [entry.answers, ...entry.answers.replies].flatMap(({ images = [] }) => images) : [];
  // An image that is gone must not cost the answers.
  for (const { path } of images) await syncToDisk(path).catch(() => {});
  await writeStored(entryPath(id), serialised(entry), { syncs });
  // Without the index, the entry is still listed.
  await updateIndex(id, entry).catch(() => {});
  // A copy that stays in the former folder is no longer read, and is pruned in time.
  for (const former of entryPaths(id).slice(1)) await rm(former, { force: true }).catch(() => {});
}

/** For when the event loop will not run again. */
export function writeEntryAtExit(id: string, entry: Entry): void {
  writeStoredAtOnce(entryPath(id), serialised(entry));
  updateIndexAtExit(id, entry);
}
