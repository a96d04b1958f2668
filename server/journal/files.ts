import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { messageOf } from "../../protocol/errors.ts";
import { journalDirectory } from "../../protocol/paths.ts";
import type { Call } from "../../protocol/schemas/call.ts";
import { isRunning } from "../is-running.ts";
import { isConsistent } from "../questionnaire/state.ts";
import type { Entry } from "./format.ts";
import { isEntry } from "./validators.generated.js";

const KEPT_MS = 14 * 24 * 60 * 60 * 1000;
const KEPT_FILES = 500;
const FILE_NAME = /^[0-9a-f]{32}\.(?:json|unreadable|(\d+)\.tmp)$/;

export const pathOf = (id: string): string => join(journalDirectory(), `${id}.json`);

export type Reading = { kind: "entry"; entry: Entry } | { kind: "missing" } | { kind: "unreadable"; cause: string };

export function readEntry(path: string): Reading {
  try {
    const stored: unknown = JSON.parse(readFileSync(path, "utf8"));
    if (isEntry(stored) && isConsistent(stored)) return { kind: "entry", entry: stored };
    const newer = Number((stored as { version?: unknown } | null)?.version) > 1;
    return { kind: "unreadable", cause: newer ? "a newer version wrote it" : "it is damaged" };
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "ENOENT" || code === "ENOTDIR") return { kind: "missing" };
    return { kind: "unreadable", cause: code ? messageOf(error) : "it is damaged" };
  }
}

/** Keeps an unreadable file from being overwritten, since it may hold typed text. Returns where it is now. */
export function setAside(path: string): string {
  const aside = path.replace(/json$/, "unreadable");
  try {
    renameSync(path, aside);
    return aside;
  } catch {
    return path;
  }
}

// A call may be a megabyte and never changes, so it is serialised once.
const serialisedCalls = new WeakMap<Call, Buffer>();

export function writeEntry(path: string, { call, ...progress }: Entry): void {
  const tail = serialisedCalls.get(call) ?? Buffer.from(`,"call":${JSON.stringify(call)}}\n`);
  serialisedCalls.set(call, tail);
  const temporary = path.replace(/json$/, `${process.pid}.tmp`);
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  try {
    writeFileSync(temporary, JSON.stringify(progress).slice(0, -1), { mode: 0o600 });
    writeFileSync(temporary, tail, { flag: "a" });
    renameSync(temporary, path);
  } catch (error) {
    rmSync(temporary, { force: true });
    throw error;
  }
}

interface File {
  path: string;
  savedAt: number;
  /** The process that was writing it, for a temporary file. */
  writer?: number;
}

/** Newest first. */
function files(): File[] {
  const directory = journalDirectory();
  if (!statSync(directory, { throwIfNoEntry: false })?.isDirectory()) return [];
  return readdirSync(directory)
    .flatMap((name) => {
      const match = FILE_NAME.exec(name);
      const path = join(directory, name);
      const stats = match && statSync(path, { throwIfNoEntry: false });
      return stats ? [{ path, savedAt: stats.mtimeMs, writer: match[1] ? Number(match[1]) : undefined }] : [];
    })
    .sort((a, b) => b.savedAt - a.savedAt);
}

export function prune(): void {
  let count = 0;
  for (const { path, savedAt, writer } of files()) {
    const stale = writer ? !isRunning(writer) : ++count > KEPT_FILES;
    if (stale || Date.now() - savedAt > KEPT_MS) rmSync(path, { force: true });
  }
}

/** For `ask-sidecar doctor`. Newest first. */
export const savedQuestionnaires = (): { path: string; savedAt: number; reading: Reading }[] =>
  files().flatMap(({ path, savedAt, writer }) => (writer ? [] : [{ path, savedAt, reading: readEntry(path) }]));
