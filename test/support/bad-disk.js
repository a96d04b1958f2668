import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";

/** Gives what starts in the scratch a faulty disk: `{calls, delayMs?, code?, times?}`. Returns the function that mends it. */
export function spoilDisk(scratch, fault) {
  const file = scratch.write("disk.json", fault);
  scratch.env.ASK_TEST_DISK = file;
  scratch.env.NODE_OPTIONS = `--require ${JSON.stringify(join(import.meta.dirname, "fixtures/bad-disk.cjs"))}`;
  return () => rmSync(file);
}

/** The files and folders that were synced on that disk, in order. */
export function syncedPaths({ env }) {
  const log = `${env.ASK_TEST_DISK}.synced`;
  return existsSync(log) ? readFileSync(log, "utf8").trimEnd().split("\n") : [];
}

/** No sync on that disk returns until the function that this returns is called. */
export function stallSyncs(scratch) {
  const file = scratch.write(`${scratch.env.ASK_TEST_DISK}.stuck`, "");
  return () => rmSync(file);
}
