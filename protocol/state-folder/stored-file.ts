// One private JSON file in the state folder. Only `writeStoredAtOnce` blocks, so a slow disk never freezes the process.
import { mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { mkdir, open, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf, messageOf } from "../wire/errors.ts";

const READ_RETRY_PAUSES_MS = [10, 50, 150];
/** Of any format in the folder. */
const NEWEST_VERSION = 3;
export const PRIVATE_FOLDER = { recursive: true, mode: 0o700 };
export const PRIVATE_FILE = { mode: 0o600 };

export type FileReading<Stored> =
  | { kind: "found"; stored: Stored }
  | { kind: "missing" }
  /** The content is at fault. */
  | { kind: "damaged"; path: string; cause: string }
  /** The system is at fault, and the file may be healthy. */
  | { kind: "unavailable"; path: string; cause: string };

export const isMissing = (error: unknown): boolean => ["ENOENT", "ENOTDIR"].includes(codeOf(error) ?? "");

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
  upgraded = (value: unknown): unknown => value,
): Promise<FileReading<Stored>> {
  try {
    const stored = upgraded(JSON.parse(await readText(path)));
    if (isValid(stored)) return { kind: "found", stored };
    const newer = Number((stored as { version?: unknown } | null)?.version) > NEWEST_VERSION;
    return { kind: "damaged", path, cause: newer ? "a newer version wrote it" : "it is damaged" };
  } catch (error) {
    if (isMissing(error)) return { kind: "missing" };
    if (codeOf(error)) return { kind: "unavailable", path, cause: messageOf(error) };
    return { kind: "damaged", path, cause: "it is damaged" };
  }
}

export const savedAtOf = (path: string): Promise<number | undefined> =>
  stat(path).then(
    ({ mtimeMs }) => mtimeMs,
    () => undefined,
  );

export const temporaryFor = (path: string, ending = "tmp"): string => path.replace(/\w+$/, `${process.pid}.${ending}`);

/** Resolves once the disk itself has the file or folder. Some network file systems can't tell, and say so. */
export async function syncToDisk(path: string, flags: "r" | "r+" = "r+"): Promise<void> {
  const file = await open(path, flags);
  try {
    await file.sync();
  } catch (error) {
    if (!["EINVAL", "ENOTSUP", "ENOSYS"].includes(codeOf(error) ?? "")) throw error;
  } finally {
    await file.close();
  }
}

/** Replaces a file atomically. With `syncs`, the new file outlasts a power cut, which takes the disk longer. */
export async function writeStored(path: string, content: Buffer | string, { syncs = false } = {}): Promise<void> {
  const temporary = temporaryFor(path);
  await mkdir(dirname(path), PRIVATE_FOLDER);
  try {
    await writeFile(temporary, content, PRIVATE_FILE);
    if (syncs) await syncToDisk(temporary);
    await rename(temporary, path);
    // The new name is in the folder. Windows can't sync a folder.
    if (syncs && process.platform !== "win32") await syncToDisk(dirname(path), "r");
  } catch (error) {
    await rm(temporary, { force: true });
    throw error;
  }
}

/** Replaces a small file atomically, before anything else can happen in this process. */
export function writeStoredAtOnce(path: string, stored: object): void {
  const temporary = temporaryFor(path);
  mkdirSync(dirname(path), PRIVATE_FOLDER);
  try {
    writeFileSync(temporary, `${JSON.stringify(stored)}\n`, PRIVATE_FILE);
    renameSync(temporary, path);
  } finally {
    rmSync(temporary, { force: true });
  }
}
