// The only use of `fs.watch`. The system reports each change, so a process that watches does not wake while it is idle.
import { existsSync, type FSWatcher, watch } from "node:fs";
import { basename, dirname } from "node:path";
import { stateDirectory } from "./state-folder/folders.ts";
import { isMissing } from "./state-folder/stored-file.ts";

/** As the last part of a path, it stands for every file in that folder. */
export const ANY_FILE = "*";

/** Lets an `rm -r` finish, which would fail on a folder that filled up again. */
const SETTLE_MS = 100;

interface FileWatchOptions {
  /** Asked again after each change that has settled. Neither the files nor their folders need exist. */
  paths(): string[];
  /** Something may have changed, so the listener must look at the disk. */
  changed(): void;
  /** The system refuses to watch, so changes may go unreported. */
  failed?(error: unknown): void;
  /** A file's change is reported at once. A change of its folder still has to settle. */
  isUrgent?: boolean;
  settleMs?: number;
}

/** Reports when files change, also after their folders were deleted, moved or made. It keeps no process alive. */
export class FileWatch {
  readonly #options: FileWatchOptions;
  /** Undefined while it is off. */
  #watchers: FSWatcher[] | undefined;
  #timer: NodeJS.Timeout | undefined;

  constructor(options: FileWatchOptions) {
    this.#options = options;
  }

  /** Turn it on before the first look at the disk, or a change in between is missed. */
  set isOn(isOn: boolean) {
    if (isOn === (this.#watchers !== undefined)) return;
    clearTimeout(this.#timer);
    for (const watcher of this.#watchers ?? []) watcher.close();
    this.#watchers = isOn ? [] : undefined;
    if (isOn) for (const path of this.#options.paths()) this.#watchFor(path, true);
  }

  /** Reports a change once all is quiet. It then watches afresh, since a folder may be a new one. */
  reportSoon(): void {
    clearTimeout(this.#timer);
    if (!this.#watchers) return;
    this.#timer = setTimeout(() => {
      this.isOn = false;
      this.isOn = true;
      this.#options.changed();
    }, this.#options.settleMs ?? SETTLE_MS);
  }

  /** Watches the folder that holds `path`. If that folder is missing, it watches for the folder. */
  #watchFor(path: string, isFile: boolean): void {
    const folder = dirname(path);
    const follow = (_: unknown, name: string | null): void => {
      const isOfFolder = !name || name === basename(folder);
      if (!isOfFolder && ![name, ANY_FILE].includes(basename(path))) return;
      if (isFile && !isOfFolder && this.#options.isUrgent) this.#options.changed();
      else this.reportSoon();
    };
    try {
      this.#watchers?.push(watch(folder, { persistent: false }, follow).on("error", () => this.reportSoon()));
      // A folder does not hear that its parent was moved. The temp folder is too busy to watch; the state folder is not.
      if (dirname(folder) === stateDirectory()) this.#watchFor(folder, false);
    } catch (error) {
      if (isMissing(error) && folder !== dirname(folder)) {
        this.#watchFor(folder, false);
        // The folder may have been made before that watch began.
        if (existsSync(folder)) this.reportSoon();
      } else this.#options.failed?.(error);
    }
  }
}
