// How screens find sidecars: each names its screen socket in a file of a private folder.
import { randomBytes } from "node:crypto";
import { mkdirSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { isRecord } from "../plain-data.ts";
import { folderFault, removeSocket, socketIn, USES_PIPES } from "../wire/socket-paths.ts";
import { stateDirectory } from "./folders.ts";
import { type FileReading, isMissing, PRIVATE_FOLDER, readStored, writeStoredAtOnce } from "./stored-file.ts";

export interface Announcement {
  version: 1;
  socket: string;
  /** The process ids of the sidecar, and of its host. */
  pid: number;
  host: number;
  /** The sidecar has no host, and takes the headless askers. */
  shared?: true;
}

const FILE_NAME = /^(\d+-[0-9a-f]+)\.json$/;

export const screensDirectory = (): string => join(stateDirectory(), "screens");

/** All users share the names of pipes, so no other must be able to take this one first. */
export const newAnnouncementName = (): string => `${process.pid}-${randomBytes(USES_PIPES ? 16 : 4).toString("hex")}`;
export const announcementPath = (name: string): string => join(screensDirectory(), `${name}.json`);
export const screenSocketPath = (name: string): string => socketIn(screensDirectory(), name, name);

/** Throws if the folder is there and can't be read. */
export function announcedNames(): string[] {
  try {
    return readdirSync(screensDirectory()).flatMap((file) => FILE_NAME.exec(file)?.[1] ?? []);
  } catch (error) {
    if (isMissing(error)) return [];
    throw error;
  }
}

/** Atomically, since screens read it as soon as it appears. */
export function announce(name: string, shared: true | undefined): void {
  const announcement: Announcement = {
    version: 1,
    socket: screenSocketPath(name),
    pid: process.pid,
    host: shared ? process.pid : process.ppid,
    shared,
  };
  mkdirSync(screensDirectory(), PRIVATE_FOLDER);
  const fault = folderFault(screensDirectory());
  if (fault) throw new Error(fault);
  writeStoredAtOnce(announcementPath(name), announcement);
}

const isAnnouncement = (value: unknown): value is Announcement =>
  isRecord(value) &&
  value.version === 1 &&
  typeof value.socket === "string" &&
  [value.pid, value.host].every(Number.isInteger);

export const readAnnouncement = (name: string): Promise<FileReading<Announcement>> =>
  readStored(announcementPath(name), isAnnouncement);

/** For a sidecar that is gone. The socket goes by the name, so that no file's content says what is deleted. */
export function removeAnnouncement(name: string): void {
  try {
    rmSync(announcementPath(name), { force: true });
  } catch {
    // Screens pass over a dead one.
  }
  removeSocket(screenSocketPath(name));
}

/** For a host whose sidecar has ended, and may not have had the chance. */
export function removeAnnouncementsOf(pid: number | undefined): void {
  try {
    for (const name of announcedNames()) if (name.startsWith(`${pid}-`)) removeAnnouncement(name);
  } catch {
    // A folder that can't be read has its warning.
  }
}
