// Tries a file operation again while its fault may pass.
import { renameSync } from "node:fs";
import { rename } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf } from "../wire/errors.ts";

const RENAME_PAUSES_MS = [10, 20, 40, 80, 150, 300, 400, 500, 500];

export async function withRetries<Value>(
  attempt: () => Promise<Value>,
  mayPass: (error: unknown) => boolean,
  pausesMs: number[],
): Promise<Value> {
  for (const pause of pausesMs) {
    try {
      return await attempt();
    } catch (error) {
      if (!mayPass(error)) throw error;
      await sleep(pause);
    }
  }
  return attempt();
}

/** Windows refuses to replace a file while a reader or a virus scanner has it open. */
const isOpenElsewhere = (error: unknown): boolean =>
  process.platform === "win32" && ["EPERM", "EACCES", "EBUSY"].includes(codeOf(error) ?? "");

/** Waits up to two seconds for other programs to close the files. */
export const renamePatiently = (from: string, to: string): Promise<void> =>
  withRetries(() => rename(from, to), isOpenElsewhere, RENAME_PAUSES_MS);

/** As `renamePatiently`, but it blocks while it waits. */
export function renamePatientlySync(from: string, to: string): void {
  for (const pause of RENAME_PAUSES_MS) {
    try {
      renameSync(from, to);
      return;
    } catch (error) {
      if (!isOpenElsewhere(error)) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pause);
    }
  }
  renameSync(from, to);
}
