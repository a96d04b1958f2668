// What keeps the running service from Telegram right now. `doctor` can't try that itself: its poll would end the service's.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { fieldsIn } from "../../protocol/plain-data.ts";
import { isOpenIn } from "../../protocol/state-folder/is-running.ts";
import { readStored, savedAtOf, writeStoredAtOnce } from "../../protocol/state-folder/stored-file.ts";
import { telegramDirectory } from "./stored-chat.ts";

type Activity = "listening" | "sending";

interface StoredFaults {
  version: 1;
  pid: number;
  faults: string[];
}

const faultsPath = (): string => join(telegramDirectory(), "faults.json");

function isStoredFaults(value: unknown): value is StoredFaults {
  const { version, pid, faults } = fieldsIn(value);
  return version === 1 && typeof pid === "number" && Array.isArray(faults);
}

export async function readCurrentFaults(): Promise<string[]> {
  const [reading, savedAt] = await Promise.all([readStored(faultsPath(), isStoredFaults), savedAtOf(faultsPath())]);
  return reading.kind === "found" && isOpenIn(reading.stored.pid, savedAt ?? 0) ? reading.stored.faults : [];
}

export class CurrentFaults {
  readonly #faults = new Map<Activity, string>();

  /** Without a message, the activity works again. */
  set(activity: Activity, message?: string): void {
    if (this.#faults.get(activity) === message) return;
    if (message) this.#faults.set(activity, message);
    else this.#faults.delete(activity);
    const stored: StoredFaults = { version: 1, pid: process.pid, faults: [...new Set(this.#faults.values())] };
    try {
      if (stored.faults.length > 0) writeStoredAtOnce(faultsPath(), stored);
      else rmSync(faultsPath(), { force: true });
    } catch {
      // The chat goes on without the file, and `doctor` reports a state folder that can't be written.
    }
  }
}
