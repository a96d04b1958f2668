// Where `ask-sidecar web` can be reached while it runs, so that a notification can lead there.
import { join } from "node:path";
import { isRecord } from "../plain-data.ts";
import { stateDirectory } from "./folders.ts";
import { isOpenIn } from "./is-running.ts";
import { readStored, savedAtOf, writeStoredAtOnce } from "./stored-file.ts";

interface WebAnnouncement {
  version: 1;
  /** Of the page, as a browser reaches it. It ends in a slash. */
  url: string;
  pid: number;
}

export const webDirectory = (): string => join(stateDirectory(), "web");
export const webAnnouncementPath = (): string => join(webDirectory(), "address.json");

const isWebAnnouncement = (value: unknown): value is WebAnnouncement =>
  isRecord(value) && value.version === 1 && typeof value.url === "string" && Number.isInteger(value.pid);

/** Undefined unless the process that announced it still runs. */
export async function announcedWebUrl(): Promise<string | undefined> {
  const path = webAnnouncementPath();
  const [reading, savedAt = 0] = await Promise.all([readStored(path, isWebAnnouncement), savedAtOf(path)]);
  return reading.kind === "found" && isOpenIn(reading.stored.pid, savedAt) ? reading.stored.url : undefined;
}

/** On any other device, such a name leads to that device itself. */
export const isLoopback = (hostname: string): boolean => /^(localhost|\[::1\]|127(\.\d+){3})$/.test(hostname);

/** The page's address, unless only this machine can open it. */
export async function urlForPhones(): Promise<string | undefined> {
  const url = await announcedWebUrl();
  return url && URL.canParse(url) && !isLoopback(new URL(url).hostname) ? url : undefined;
}

export function announceWeb(url: string): void {
  const announcement: WebAnnouncement = { version: 1, url, pid: process.pid };
  writeStoredAtOnce(webAnnouncementPath(), announcement);
}
