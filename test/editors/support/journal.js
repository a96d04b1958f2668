import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { until } from "../../support/until.js";

/** The journal is written a moment after each reply, and a test can kill the sidecar sooner than a person could. */
export function waitUntilSaved(scratch, text) {
  const folder = join(scratch.stateDir, "journal");
  const files = () => (existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith(".json")) : []);
  return until(
    () => files().some((name) => readFileSync(join(folder, name), "utf8").includes(text)),
    `${text} in the journal`,
  );
}
