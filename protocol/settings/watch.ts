import { existsSync, type FSWatcher, realpathSync, watch } from "node:fs";
import { basename, dirname } from "node:path";
import { sharedSettingsPath } from "./shared.ts";

/** An editor saves a file in several steps. */
const SETTLE_MS = 200;

/** Tells a process that runs for days when the settings change. The system reports that, so nothing polls. */
export class SettingsWatch {
  readonly #changed: () => void;
  #watcher: FSWatcher | undefined;
  #timer: NodeJS.Timeout | undefined;

  constructor(changed: () => void) {
    this.#changed = changed;
  }

  set isOn(isOn: boolean) {
    if (isOn) this.#watcher ??= this.#watch();
    else this.#stop();
  }

  #stop(): void {
    clearTimeout(this.#timer);
    this.#watcher?.close();
    this.#watcher = undefined;
  }

  /** In the nearest folder that exists, for the file or for the next folder on the way to it. */
  #watch(): FSWatcher | undefined {
    try {
      let path = existsSync(sharedSettingsPath()) ? realpathSync(sharedSettingsPath()) : sharedSettingsPath();
      while (!existsSync(dirname(path)) && dirname(path) !== path) path = dirname(path);
      const listener = (_: unknown, name: string | null): void => {
        if (name && name !== basename(path)) return;
        clearTimeout(this.#timer);
        this.#timer = setTimeout(() => this.#follow(), SETTLE_MS);
      };
      return watch(dirname(path), { persistent: false }, listener).on("error", () => this.#stop());
    } catch {
      // The settings are still read before each question and each push.
      return undefined;
    }
  }

  #follow(): void {
    this.#stop();
    this.isOn = true;
    this.#changed();
  }
}
