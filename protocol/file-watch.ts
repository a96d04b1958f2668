// The only use of `fs.watch`. The system reports each change, so a process that watches does not wake while it is idle.
// macOS loses some reports, so there the listener is also told to look again from time to time.
import { existsSync, type FSWatcher, realpathSync, watch } from "node:fs";
import { basename, dirname } from "node:path";
import { stateDirectory } from "./state-folder/folders.ts";
import { isMissing } from "./state-folder/stored-file.ts";

/** As the last part of a path, it stands for every file in that folder. */
export const ANY_FILE = "*";

/** Lets an `rm -r` finish, which would fail on a folder that filled up again. */
const SETTLE_MS = 100;

/**
 * On macOS, libuv serves all folder watches of a process from one stream. Another thread makes that stream anew whenever
 * any watch opens or closes, a host's own included, and changes in the meantime are never reported.
 */
const LOSES_REPORTS = process.platform === "darwin";
/** The pause before each look doubles, because a loss is likeliest just after a watch has opened. */
const LOOK_AGAIN_MS = { first: 50, longest: 2000 };

/** On Windows, watching a folder by its short 8.3 name can abort the process. */
function realNameOf(folder: string): string {
  try {
    return realpathSync.native(folder);
  } catch {
    // The folder is missing, or its drive can't tell real names.
    return folder;
  }
}

interface FileWatchOptions {
  /** Asked again after each change that has settled. Neither the files nor their folders need exist. */
  paths(): string[];
  /** Something may have changed, so the listener must look at the disk. If nothing has, that must be cheap. */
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
  /** Undefined while the watch is off. */
  #watchers: FSWatcher[] | undefined;
  /** The parent of each missing folder is watched in its place. */
  #missingFolders: string[] = [];
  #timer: NodeJS.Timeout | undefined;
  #nextLook: NodeJS.Timeout | undefined;

  constructor(options: FileWatchOptions) {
    this.#options = options;
  }

  /** Turn it on before the first look at the disk, or a change in between is missed. */
  set isOn(isOn: boolean) {
    if (isOn === (this.#watchers !== undefined)) return;
    clearTimeout(this.#timer);
    clearTimeout(this.#nextLook);
    for (const watcher of this.#watchers ?? []) watcher.close();
    this.#watchers = isOn ? [] : undefined;
    this.#missingFolders = [];
    if (isOn && LOSES_REPORTS) this.#lookAgainIn(LOOK_AGAIN_MS.first);
    if (isOn) for (const path of this.#options.paths()) this.#watchFor(path, true);
  }

  /** Reports a change once all is quiet. It then watches afresh, since a folder may be a new one. */
  reportSoon(): void {
    clearTimeout(this.#timer);
    clearTimeout(this.#nextLook);
    if (!this.#watchers) return;
    this.#timer = setTimeout(() => {
      this.isOn = false;
      this.isOn = true;
      this.#options.changed();
    }, this.#options.settleMs ?? SETTLE_MS);
  }

  /** The watches stay open meanwhile, since opening them again would lose more reports. */
  #lookAgainIn(pause: number): void {
    this.#nextLook = setTimeout(() => {
      this.#lookAgainIn(Math.min(2 * pause, LOOK_AGAIN_MS.longest));
      if (this.#missingFolders.some((folder) => existsSync(folder))) this.reportSoon();
      else this.#options.changed();
    }, pause).unref();
  }

  /** Watches the folder that holds `path`. If that folder is missing, it watches for the folder. */
  #watchFor(path: string, isFile: boolean): void {
    const folder = dirname(path);
    const realFolder = realNameOf(folder);
    const follow = (_: unknown, name: string | null): void => {
      const isOfFolder = !name || name === basename(realFolder);
      if (!isOfFolder && ![name, ANY_FILE].includes(basename(path))) return;
      if (isFile && !isOfFolder && this.#options.isUrgent) this.#options.changed();
      else this.reportSoon();
    };
    try {
      this.#watchers?.push(watch(realFolder, { persistent: false }, follow).on("error", () => this.reportSoon()));
      // A folder does not hear that its parent was moved. The temp folder is too busy to watch; the state folder is not.
      if (dirname(folder) === stateDirectory()) this.#watchFor(folder, false);
    } catch (error) {
      if (isMissing(error) && folder !== dirname(folder)) {
        this.#missingFolders.push(folder);
        this.#watchFor(folder, false);
        // The folder may have been made before that watch began.
        if (existsSync(folder)) this.reportSoon();
      } else this.#options.failed?.(error);
    }
  }
}
