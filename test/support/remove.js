import { rmSync } from "node:fs";

const TRIES = 20;

/**
 * Deletes a file or folder that a running program may be writing to. `maxRetries` does not help with that: it only
 * tries to remove the folder again, and leaves the file that has appeared in it.
 */
export function remove(path, { force = false } = {}) {
  for (let tries = 1; ; tries++) {
    try {
      return rmSync(path, { recursive: true, force: force || tries > 1 });
    } catch (error) {
      if (error.code !== "ENOTEMPTY" || tries === TRIES) throw error;
    }
  }
}
