import { uptime } from "node:os";
import { codeOf } from "../wire/errors.ts";
import { hasStart, isZombie } from "./process-status.ts";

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
  return start === undefined || hasStart(pid, start);
}
