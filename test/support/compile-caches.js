// Every pi compiles the same code as it starts. Within one run they share the result.
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** vitest's `globalSetup`. The benchmark and the install tests run without it, and so start cold. */
export function setup() {
  const folder = mkdtempSync(join(tmpdir(), "ask-caches-"));
  mkdirSync(join(folder, "jiti"));
  process.env.ASK_TEST_CACHES = folder;
  return () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
}
