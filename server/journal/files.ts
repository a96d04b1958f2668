// The journal's files. Only `writeEntryAtExit` blocks, so a slow disk never freezes the process.
import { mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { mkdir, readdir, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf, messageOf } from "../../protocol/errors.ts";
import { formerJournalDirectory, journalDirectory } from "../../protocol/paths.ts";
import type { Call } from "../../protocol/schemas/call.ts";
import { isRunning } from "../is-running.ts";
import { isConsistent } from "../questionnaire/state.ts";
import type { Entry } from "./format.ts";
import { isEntry } from "./validators.generated.js";

const KEPT_MS = 14 * 24 * 60 * 60 * 1000;
const KEPT_FILES = 500;
const FILE_NAME = /^[0-9a-f]{32}\.(?:(json|unreadable)|printed|(\d+)(?:\.exit)?\.tmp)$/;
const READ_RETRY_PAUSES_MS = [10, 50, 150];
const PRIVATE_FOLDER = { recursive: true, mode: 0o700 };
const PRIVATE_FILE = { mode: 0o600 };

export const pathOf = (id: string): string => join(journalDirectory(), `${id}.json`);

function formerPathOf(id: string): string | undefined {
  const folder = formerJournalDirectory();
  return folder && join(folder, `${id}.json`);
}

export type Reading<Stored = Entry> =
  | { kind: "found"; stored: Stored }
  | { kind: "missing" }
  /** The content is at fault. */
  | { kind: "damaged"; path: string; cause: string }
  /** The system is at fault, and the file may be healthy. */
  | { kind: "unavailable"; path: string; cause: string };

const isMissing = (error: unknown): boolean => ["ENOENT", "ENOTDIR"].includes(codeOf(error) ?? "");

async function readText(path: string): Promise<string> {
  for (const pause of READ_RETRY_PAUSES_MS) {
    try {
      return await readFile(path, "utf8");
    } catch (error) {
      if (isMissing(error)) throw error;
      await sleep(pause);
    }
  }
  return readFile(path, "utf8");
}

export async function readStored<Stored>(
  path: string,
  isValid: (value: unknown) => value is Stored,
): Promise<Reading<Stored>> {
  try {
    const stored: unknown = JSON.parse(await readText(path));
    if (isValid(stored)) return { kind: "found", stored };
    const newer = Number((stored as { version?: unknown } | null)?.version) > 1;
    return { kind: "damaged", path, cause: newer ? "a newer version wrote it" : "it is damaged" };
  } catch (error) {
    if (isMissing(error)) return { kind: "missing" };
    if (codeOf(error)) return { kind: "unavailable", path, cause: messageOf(error) };
    return { kind: "damaged", path, cause: "it is damaged" };
  }
}

const isUsableEntry = (value: unknown): value is Entry => isEntry(value) && isConsistent(value);

const savedAtOf = (path: string): Promise<number | undefined> =>
  stat(path).then(
    ({ mtimeMs }) => mtimeMs,
    () => undefined,
  );

/** An older release may still be running and writing to the former folder, so the newer of two files counts. */
export async function readEntry(id: string): Promise<Reading> {
  const [path, former] = [pathOf(id), formerPathOf(id)];
  const current = await readStored(path, isUsableEntry);
  if (!former) return current;
  const formerCounts = current.kind === "missing" || ((await savedAtOf(former)) ?? 0) > ((await savedAtOf(path)) ?? 0);
  return formerCounts ? readStored(former, isUsableEntry) : current;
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

function serialised({ call, ...progress }: Entry): Buffer {
  const tail = serialisedCalls.get(call) ?? Buffer.from(`,"call":${JSON.stringify(call)}}\n`);
  serialisedCalls.set(call, tail);
  return Buffer.concat([Buffer.from(JSON.stringify(progress).slice(0, -1)), tail]);
}

const temporaryFor = (path: string, ending = "tmp"): string => path.replace(/\w+$/, `${process.pid}.${ending}`);

/** Replaces a file atomically. */
export async function writeStored(path: string, content: Buffer | string): Promise<void> {
  const temporary = temporaryFor(path);
  await mkdir(dirname(path), PRIVATE_FOLDER);
  try {
    await writeFile(temporary, content, PRIVATE_FILE);
    await rename(temporary, path);
  } catch (error) {
    await rm(temporary, { force: true });
    throw error;
  }
}

export async function writeEntry(id: string, entry: Entry): Promise<void> {
  await writeStored(pathOf(id), serialised(entry));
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
  } finally {
    for (const leftover of [temporary, halfway]) rmSync(leftover, { force: true });
  }
}

interface File {
  path: string;
  savedAt: number;
  isQuestionnaire: boolean;
  /** The process that was writing it, for a temporary file. */
  writer?: number;
}

/** Newest first. One call at a time, which leaves Node's other threads to the reads and writes that somebody awaits. */
async function files(): Promise<File[]> {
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
  for (const { path, savedAt, writer } of await files().catch(() => [])) {
    const stale = (writer ? !isRunning(writer) : ++count > KEPT_FILES) || Date.now() - savedAt > KEPT_MS;
    // It may have been saved again since it was listed.
    if (stale && (await savedAtOf(path)) === savedAt) await rm(path, { force: true }).catch(() => {});
  }
}

/** For `ask-sidecar doctor`. Newest first. */
export async function savedQuestionnaires(): Promise<{ savedAt: number; read(): Promise<Reading> }[]> {
  const saved = (await files()).filter(({ isQuestionnaire }) => isQuestionnaire);
  return saved.map(({ path, savedAt }) => ({ savedAt, read: () => readStored(path, isUsableEntry) }));
}
