// What the system tells of a process. Linux has /proc for that, and macOS has `ps`. Windows tells nothing.
import { readFileSync } from "node:fs";
import { childProcess } from "../child-process.ts";
import { hold, isHeld } from "./held-files.ts";

interface ProcessStatus {
  group: string;
  /** Another group has the foreground of its terminal. */
  isInBackground: boolean;
  /** Tells the process from a later one with the same id. A change of the clock does not move this number. */
  start: number;
}

const PS_MS = 2000;

/** A file below /proc. Undefined if its process has ended or is another user's, or the system has no /proc. */
export function readProc(path: string): string | undefined {
  try {
    return readFileSync(`/proc/${path}`, "utf8");
  } catch {
    return undefined;
  }
}

/** The fields of `/proc/PID/stat` after the name, which may hold spaces. */
export const statOf = (pid: number): string[] => readProc(`${pid}/stat`)?.split(") ").at(-1)?.split(" ") ?? [];

/** A process that has ended keeps its id until it is reaped, and a container may never do that. */
export const isZombie = (pid: number): boolean => statOf(pid)[0] === "Z";

function statusFrom(group?: string, foreground?: string, start?: number): ProcessStatus | undefined {
  return group && start ? { group, isInBackground: Number(foreground) > 0 && foreground !== group, start } : undefined;
}

function statusFromProc(pid: number): ProcessStatus | undefined {
  const fields = statOf(pid);
  return statusFrom(fields[2], fields[5], Number(fields[19]));
}

/** The words that `ps` prints for these fields. There are none if the process is gone, or a sandbox forbids `ps`. */
export function psFields(pid: number, fields: string[], flags: string[] = []): string[] {
  // BSD's `ps` takes all that follows a `=` as the heading, so each field has a flag of its own.
  const args = [...flags, ...fields.flatMap((field) => ["-o", `${field}=`]), "-p", `${pid}`];
  try {
    const options = { encoding: "utf8", env: { TZ: "UTC0", LC_ALL: "C" }, stdio: "pipe", timeout: PS_MS } as const;
    return childProcess().execFileSync("/bin/ps", args, options).trim().split(/\s+/);
  } catch {
    return [];
  }
}

function statusFromPs(pid: number): ProcessStatus | undefined {
  const [group, foreground, ...date] = psFields(pid, ["pgid", "tpgid", "lstart"]);
  return statusFrom(group, foreground, Date.parse(`${date.join(" ")} UTC`));
}

let ownStart: number | undefined;

/** Undefined where the system does not tell. On macOS each call runs a program. */
export function statusOf(pid: number): ProcessStatus | undefined {
  const status = process.platform === "darwin" ? statusFromPs(pid) : statusFromProc(pid);
  if (pid === process.pid) ownStart ??= status?.start;
  return status;
}

/** On Windows a process shows its own start, by holding a file that is named for it. */
function holdOwnStart(): number | undefined {
  const start = Math.round(performance.timeOrigin);
  try {
    hold(`${process.pid}-${start}`);
    return start;
  } catch {
    return undefined;
  }
}

/** On Windows it is known only of this process. */
export function startOf(pid: number): number | undefined {
  if (pid === process.pid && process.platform === "win32") ownStart ??= holdOwnStart();
  return (pid === process.pid && ownStart) || statusOf(pid)?.start;
}

/** Whether the process with this id is the one that gave `start` as its own. True where the system does not tell. */
export const hasStart = (pid: number, start: number): boolean =>
  process.platform === "win32" ? isHeld(`${pid}-${start}`) : start === (startOf(pid) ?? start);
