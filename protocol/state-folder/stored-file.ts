// Reads and replaces one file. Only `writeStoredAtOnce` blocks, so a slow disk never freezes the process.
// Libraries such as `atomically` install signal handlers when they are loaded, which must not happen inside a host.
import { mkdirSync, rmSync, type Stats, writeFileSync } from "node:fs";
import { chmod, chown, mkdir, open, readFile, rm, stat, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { codeOf, messageOf } from "../wire/errors.ts";
import { renamePatiently, renamePatientlySync, withRetries } from "./retries.ts";

const READ_PAUSES_MS = [10, 50, 150];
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

export async function readStored<Stored>(
  path: string,
  isValid: (value: unknown) => value is Stored,
  upgraded = (value: unknown): unknown => value,
): Promise<FileReading<Stored>> {
  try {
    const text = await withRetries(
      () => readFile(path, "utf8"),
      (error) => !isMissing(error),
      READ_PAUSES_MS,
    );
    const stored = upgraded(JSON.parse(text));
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

/** An object that is not a buffer is stored as one line of JSON. */
type Content = string | object;

const bytesOf = (content: Content): string | Buffer =>
  typeof content === "string" || Buffer.isBuffer(content) ? content : `${JSON.stringify(content)}\n`;

const temporaryFor = (path: string, ending = "tmp"): string => path.replace(/\w*$/, `${process.pid}.${ending}`);

interface WriteOptions {
  /** The new file outlasts a power cut, which takes the disk longer. */
  syncs?: boolean;
  /** The new file gets this mode and owner. Without them it is private. */
  access?: Pick<Stats, "mode" | "uid" | "gid">;
}

/** Replaces a file atomically. */
export async function writeStored(path: string, content: Content, { syncs, access }: WriteOptions = {}): Promise<void> {
  const temporary = temporaryFor(path);
  await mkdir(dirname(path), PRIVATE_FOLDER);
  try {
    await writeFile(temporary, bytesOf(content), PRIVATE_FILE);
    if (syncs) await syncToDisk(temporary);
    if (access) {
      // Only root may give a file away, and some file systems have neither owners nor modes.
      await chown(temporary, access.uid, access.gid).catch(() => {});
      await chmod(temporary, access.mode).catch(() => {});
    }
    await renamePatiently(temporary, path);
    // The new name is in the folder. Windows can't sync a folder.
    if (syncs && process.platform !== "win32") await syncToDisk(dirname(path), "r");
  } catch (error) {
    await rm(temporary, { force: true });
    throw error;
  }
}

/** Replaces a file atomically before anything else can happen in this process, even if a `writeStored` is halfway. */
export function writeStoredAtOnce(path: string, content: Content, mode = PRIVATE_FILE.mode): void {
  const [halfway, temporary] = [temporaryFor(path), temporaryFor(path, "now.tmp")];
  mkdirSync(dirname(path), PRIVATE_FOLDER);
  try {
    writeFileSync(temporary, bytesOf(content), { mode });
    // Without its file, a rename that is still under way can't put an older state over this one.
    rmSync(halfway, { force: true });
    renamePatientlySync(temporary, path);
  } finally {
    for (const leftover of [temporary, halfway]) rmSync(leftover, { force: true });
  }
}
