import { readFileSync } from "node:fs";
import { uptime } from "node:os";
import { codeOf } from "../wire/errors.ts";

/** A process that has ended keeps its id until it is reaped, and a container may never do that. Only Linux tells. */
function isZombie(pid: number): boolean {
  try {
    return /\) Z [^)]*$/.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0) && !isZombie(pid);
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}

export const isSinceBoot = (time: number): boolean => time > Date.now() - uptime() * 1000;

/** Whether the process that a file names still runs. After a reboot, the id is another process's. */
export const isOpenIn = (openIn: number | undefined, savedAt: number): boolean =>
  openIn !== undefined && isSinceBoot(savedAt) && isRunning(openIn);
