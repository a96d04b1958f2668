// What is stored of the service: that it is turned on, and which process runs it.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { isRecord } from "../plain-data.ts";
import { digest, lastingDirectory, stateDirectory } from "../state-folder/folders.ts";
import { isSinceBoot } from "../state-folder/is-running.ts";
import { socketIn } from "../wire/socket-paths.ts";

/** The flags for the service's page. */
export interface PageWish {
  port?: string;
  host?: string;
  url?: string;
}

/** This file exists from `service start` until `service stop`. */
export interface ServiceState {
  version: 1;
  /** The `dist/cli.js` that turned it on, its release, and the settings file that it would read. */
  cli: string;
  release: string;
  settings: string;
  /** Absent if no page is wanted. */
  web?: PageWish;
  /** Only `phone` turned it on, so `phone --off` turns it off. */
  isForPhone?: true;
  /** The port that the page last had, so that paired browsers find it again. */
  lastPort?: number;
  /** When it was last started again, in milliseconds since 1970. */
  restarts: number[];
  gaveUp?: { at: number; cause: string };
}

/** Written once the service is ready. It is true only while somebody listens at the service's socket. */
export interface RunningService {
  version: 1;
  pid: number;
  release: string;
  page?: { url: string; port: number };
  /** Why the page is not served, though it is wanted. */
  pageFault?: string;
  /** Why the paired Telegram chat is not served. */
  telegramFault?: string;
  lastWarning?: string;
}

const serviceDirectory = (): string => join(stateDirectory(), "service");
export const serviceStatePath = (): string => join(lastingDirectory(), "service", "service.json");
export const runningServicePath = (): string => join(serviceDirectory(), "running.json");

/** The socket carries no messages. Only one process can listen there, and that process is the service. */
export const serviceSocketPath = (): string =>
  socketIn(serviceDirectory(), "service", `service-${digest(serviceDirectory()).slice(0, 16)}`);

function read(path: string): Record<string, unknown> {
  try {
    const stored: unknown = JSON.parse(readFileSync(path, "utf8"));
    return isRecord(stored) && stored.version === 1 && typeof stored.release === "string" ? stored : {};
  } catch {
    return {};
  }
}

export function readServiceState(): ServiceState | undefined {
  const stored = read(serviceStatePath());
  const isValid = [stored.cli, stored.settings].every((path) => typeof path === "string");
  return isValid && Array.isArray(stored.restarts) ? (stored as unknown as ServiceState) : undefined;
}

export function readRunningService(): RunningService | undefined {
  const stored = read(runningServicePath());
  return Number(stored.pid) > 0 ? (stored as unknown as RunningService) : undefined;
}

/** Why the service is no longer restarted. A reboot gives it another chance. */
export const crashLoopOf = ({ gaveUp }: ServiceState): string | undefined =>
  gaveUp && isSinceBoot(gaveUp.at) ? gaveUp.cause : undefined;

export const isServiceOn = (state = readServiceState()): boolean => state !== undefined && !crashLoopOf(state);

/** A build server must never wait for a person, so the service does not count there. */
export const isBuildServer = (): boolean => !["", "0", "false"].includes(process.env.CI?.toLowerCase() ?? "");
