import { type FSWatcher, rmdirSync, watch } from "node:fs";
import type { Server } from "node:net";
import { basename, dirname, sep } from "node:path";
import { stateDirectory } from "../../protocol/state-folder/folders.ts";
import { codeOf, messageOf } from "../../protocol/wire/errors.ts";
import { removeEmptySocketFolder, USES_PIPES } from "../../protocol/wire/socket-paths.ts";
import { bind, closeSparing, identityOf, sweepBeside } from "./socket-file.ts";

/** Lets an `rm -r` finish, which would fail on a folder that filled up again. */
const SETTLE_MS = 100;

/** Keeps a server reachable at one path, whatever deletes the file. The system reports that, so nothing polls. */
export class PrivateSocket {
  readonly #server: Server;
  readonly #path: string;
  readonly #warn: (message: string) => void;
  /** Of the file that the server is bound to. Another sidecar's may have taken its place. */
  #identity: string | undefined;
  /** The highest folder that had to be made again. */
  #remade: string | undefined;
  #watchers: FSWatcher[] = [];
  #timer: NodeJS.Timeout | undefined;
  #restored: Promise<void> = Promise.resolve();
  #lastWarning: string | undefined;
  #isClosed = false;

  constructor(server: Server, path: string, warn: (message: string) => void) {
    this.#server = server;
    this.#path = path;
    this.#warn = warn;
  }

  /** Resolves with the path, or warns and resolves with nothing. */
  async open(): Promise<string | undefined> {
    await this.#bind();
    if (!this.#server.listening) return undefined;
    this.#watch();
    setImmediate(() => sweepBeside(this.#path).catch(() => {}));
    return this.#path;
  }

  close(): void {
    this.#isClosed = true;
    clearTimeout(this.#timer);
    for (const watcher of this.#watchers.splice(0)) watcher.close();
    const wasListening = this.#server.listening;
    this.#unbind();
    if (wasListening) removeEmptySocketFolder(this.#path);
    this.#removeRemadeFolders();
  }

  get #isBound(): boolean {
    if (!this.#server.listening || USES_PIPES) return this.#server.listening;
    // The file may have been deleted even before its identity was read.
    return this.#identity !== undefined && identityOf(this.#path) === this.#identity;
  }

  #unbind(): void {
    if (this.#isBound) this.#server.close();
    else if (this.#server.listening) closeSparing(this.#server, this.#path);
  }

  /** Resolves with the highest folder that it made. */
  async #bind(): Promise<string | undefined> {
    try {
      const made = await bind(this.#server, this.#path);
      this.#identity = identityOf(this.#path);
      this.#lastWarning = undefined;
      if (this.#isClosed) this.close();
      return made;
    } catch (error) {
      this.#warnOnce(`Other agents can't ask here: ${messageOf(error)}.`);
      return undefined;
    }
  }

  /** Askers that are connected stay so. After a failure it watches on, since the obstacle may go. */
  async #restore(): Promise<void> {
    if (this.#isClosed || this.#isBound) return;
    this.#unbind();
    // Before the attempt, so that an obstacle which goes just after it is noticed.
    this.#watch();
    const made = await this.#bind();
    if (made && made.length < (this.#remade?.length ?? Number.POSITIVE_INFINITY)) this.#remade = made;
    if (this.#server.listening) this.#watch();
  }

  #restoreSoon(): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.#restored = this.#restored.then(() => this.#restore());
    }, SETTLE_MS);
  }

  #watch(): void {
    for (const watcher of this.#watchers.splice(0)) watcher.close();
    if (USES_PIPES || this.#isClosed) return;
    const folder = dirname(this.#path);
    // A folder does not hear that its parent was moved. The temp folder is too busy to watch; the state folder is not.
    const folders = dirname(folder) === stateDirectory() ? [folder, dirname(folder)] : [folder];
    const names = [this.#path, ...folders].map((path) => basename(path));
    for (const each of folders) {
      try {
        const watcher = watch(each, { persistent: false }, (_, name) => {
          if (!name || names.includes(name)) this.#restoreSoon();
        });
        this.#watchers.push(watcher.on("error", (error) => this.#warnOfNoWatch(error)));
      } catch (error) {
        if (codeOf(error) !== "ENOENT" && this.#server.listening) this.#warnOfNoWatch(error);
      }
    }
    // It may have gone before the watch began.
    if (this.#server.listening && !this.#isBound) this.#restoreSoon();
  }

  #removeRemadeFolders(): void {
    const top = this.#remade;
    for (let folder = dirname(this.#path); top && `${folder}${sep}`.startsWith(top + sep); folder = dirname(folder)) {
      try {
        rmdirSync(folder);
      } catch {
        // It is gone already, or something else has been put there.
      }
    }
  }

  #warnOfNoWatch(error: unknown): void {
    this.#warnOnce(
      `${this.#path} can't be watched (${messageOf(error)}). If it is deleted, other agents can't ask here until a ` +
        "restart. Close some programs, or raise the system's limit on watched files.",
    );
  }

  #warnOnce(message: string): void {
    if (message !== this.#lastWarning && !this.#isClosed) this.#warn(message);
    this.#lastWarning = message;
  }
}
