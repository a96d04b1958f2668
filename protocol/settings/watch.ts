import { realpathSync } from "node:fs";
import { FileWatch } from "../file-watch.ts";
import { sharedSettingsPath } from "./shared.ts";

/** An editor saves a file in several steps. */
const SETTLE_MS = 200;

/** The file may be a link into a folder of dotfiles. */
function paths(): string[] {
  try {
    return [realpathSync(sharedSettingsPath())];
  } catch {
    return [sharedSettingsPath()];
  }
}

/** For a process that runs for days. If the watch fails, the settings are still read before each question and push. */
export const settingsWatch = (changed: () => void): FileWatch => new FileWatch({ paths, changed, settleMs: SETTLE_MS });
