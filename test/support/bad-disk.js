import { rmSync } from "node:fs";
import { join } from "node:path";

/** Gives what starts in the scratch a faulty disk: `{calls, delayMs?, code?, times?}`. Returns the function that mends it. */
export function spoilDisk(scratch, fault) {
  const file = scratch.write("disk.json", fault);
  scratch.env.ASK_TEST_DISK = file;
  scratch.env.NODE_OPTIONS = `--require ${JSON.stringify(join(import.meta.dirname, "fixtures/bad-disk.cjs"))}`;
  return () => rmSync(file);
}
