import { join } from "node:path";
import { makeScratch, ROOT } from "./scratch.js";

/**
 * A scratch folder whose programs take themselves to be on macOS, and use its default folders. `support` and `logs`
 * stand in for a scratch wherever only its `stateDir` is read.
 */
export function makeMac() {
  const scratch = makeScratch();
  scratch.env.NODE_OPTIONS = `--require ${JSON.stringify(join(ROOT, "test/support/fixtures/macos.cjs"))}`;
  delete scratch.env.ASK_SIDECAR_STATE_DIR;
  const below = (folder) => ({ stateDir: join(scratch.env.HOME, "Library", folder, "ask-sidecar") });
  return { scratch, support: below("Application Support"), logs: below("Logs") };
}

/** The same as one scratch. Its state folder is named, so it holds the journal too, as on Linux. */
export function makeMacScratch() {
  const { scratch } = makeMac();
  scratch.env.ASK_SIDECAR_STATE_DIR = scratch.stateDir;
  return scratch;
}
