import { readFileSync } from "node:fs";
import { uptime } from "node:os";
import { codeOf } from "../wire/errors.ts";

/** The fields of `/proc/PID/stat` after the name, which may hold spaces. Only Linux has them. */
export function statOf(pid: number | "self"): string[] {
  try {
    return readFileSync(`/proc/${pid}/stat`, "utf8").split(") ").at(-1)?.split(" ") ?? [];
  } catch {
    return [];
  }
}

/** A process that has ended keeps its id until it is reaped, and a container may never do that. */
const isZombie = (pid: number): boolean => statOf(pid)[0] === "Z";

/** In ticks since the boot, which no change of the clock moves. It tells a process from a later one with its id. */
export const startOf = (pid: number): number | undefined => Number(statOf(pid)[19]) || undefined;

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0) && !isZombie(pid);
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}

export const isSinceBoot = (time: number): boolean => time > Date.now() - uptime() * 1000;

/** Whether the process that a file names still runs. After a reboot, or with another start, the id is another's. */
export function isOpenIn(pid: number | undefined, savedAt: number, start?: number): boolean {
  if (pid === undefined || !isSinceBoot(savedAt) || !isRunning(pid)) return false;
  return start === undefined || start === (startOf(pid) ?? start);
}
