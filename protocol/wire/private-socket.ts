import { existsSync, rmdirSync, rmSync } from "node:fs";
import type { Server } from "node:net";
import { dirname, sep } from "node:path";
import { FileWatch } from "../file-watch.ts";
import { codeOf, messageOf } from "./errors.ts";
import { listenAtPipe } from "./pipe-owner.ts";
import { bind, closeSparing, identityOf, isSetAside, isTaken, sweepBeside } from "./socket-file.ts";
import { removeEmptySocketFolder, USES_PIPES } from "./socket-paths.ts";

interface PrivateSocketOptions {
  path: string;
  warn(message: string): void;
  /** What a failure costs, for its warning. */
  loss: string;
  ignoresDiskFaults?: boolean;
  /** Another process listens there, from the start or since the file was deleted. Without this, that is a failure. */
  taken?(): void;
  /** A file that exists for as long as the socket does. */
  announcement?: { path: string; write(): void };
}

/** Keeps a server reachable at one path, whatever deletes the file. */
export class PrivateSocket {
  readonly #server: Server;
  readonly #path: string;
  readonly #options: PrivateSocketOptions;
  readonly #watch = new FileWatch({
    paths: () => [USES_PIPES ? [] : this.#path, this.#options.announcement?.path ?? []].flat(),
    changed: () => {
      this.#restored = this.#restored.then(() => this.#restore());
    },
    failed: (error) => this.#warnOfNoWatch(error),
  });
  /** Of the file that the server is bound to. Another sidecar's may have taken its place. */
  #identity: string | undefined;
  #releasePipe: (() => void) | undefined;
  /** The highest folder that had to be made again. */
  #remade: string | undefined;
  #restored: Promise<void> = Promise.resolve();
  #lastWarning: string | undefined;
  #isTaken = false;
  #isClosed = false;

  constructor(server: Server, options: PrivateSocketOptions) {
    this.#server = server;
    this.#path = options.path;
    this.#options = options;
  }

  /** Resolves with the path, or warns and resolves with nothing. */
  async open(): Promise<string | undefined> {
    await this.#bind();
    if (!this.#server.listening) return undefined;
    this.#watch.isOn = true;
    // The file may have gone before the watch began.
    if (!this.#isBound) this.#watch.reportSoon();
    setImmediate(() => sweepBeside(this.#path).catch(() => {}));
    return this.#path;
  }

  close(): void {
    this.#isClosed = true;
    this.#watch.isOn = false;
    if (!this.#isTaken) this.#withdrawAnnouncement();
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
    this.#releasePipe?.();
    this.#releasePipe = undefined;
    if (this.#isBound) this.#server.close();
    else if (this.#server.listening) closeSparing(this.#server, this.#path);
  }

  /** Resolves with the highest folder that it made. */
  async #bind(): Promise<string | undefined> {
    try {
      if (USES_PIPES) this.#releasePipe = await listenAtPipe(this.#server, this.#path);
      const made = USES_PIPES ? undefined : await bind(this.#server, this.#path);
      this.#identity = identityOf(this.#path);
      this.#lastWarning = undefined;
      if (this.#isClosed) this.close();
      else this.#announce();
      return made;
    } catch (error) {
      this.#isTaken = this.#options.taken !== undefined && isTaken(error);
      if (this.#isTaken) this.#options.taken?.();
      else this.#warnOfLoss(error);
      return undefined;
    }
  }

  #announce(): void {
    const { announcement } = this.#options;
    try {
      if (announcement && !existsSync(announcement.path)) announcement.write();
    } catch (error) {
      this.#warnOfLoss(error);
    }
  }

  #withdrawAnnouncement(): void {
    const { announcement } = this.#options;
    try {
      if (announcement) rmSync(announcement.path, { force: true });
    } catch {
      // A screen sweeps it.
    }
  }

  /** Askers that are connected stay so. After a failure it watches on, since the obstacle may go. */
  async #restore(): Promise<void> {
    if (this.#isClosed) return;
    if (isSetAside(this.#path)) return this.#watch.reportSoon();
    if (this.#isBound) return this.#announce();
    this.#unbind();
    const made = await this.#bind();
    if (made && made.length < (this.#remade?.length ?? Number.POSITIVE_INFINITY)) this.#remade = made;
  }

  #removeRemadeFolders(): void {
    const top = this.#remade;
    for (let folder = dirname(this.#path); top && `${folder}${sep}`.startsWith(top + sep); folder = dirname(folder)) {
      try {
        rmdirSync(folder);
      } catch {
        // The folder is gone already, or something else has been put in it.
      }
    }
  }

  #warnOfLoss(error: unknown): void {
    const { loss, ignoresDiskFaults } = this.#options;
    if (ignoresDiskFaults && codeOf(error)) return;
    this.#warnOnce(`${loss.replace(/^./, (first) => first.toUpperCase())}: ${messageOf(error)}.`);
  }

  #warnOfNoWatch(error: unknown): void {
    if (!this.#server.listening) return;
    this.#warnOnce(
      `${this.#path} can't be watched (${messageOf(error)}). If it is deleted, ${this.#options.loss} until a ` +
        "restart. Close some programs, or raise the system's limit on watched files.",
    );
  }

  #warnOnce(message: string): void {
    if (message !== this.#lastWarning && !this.#isClosed) this.#options.warn(message);
    this.#lastWarning = message;
  }
}
