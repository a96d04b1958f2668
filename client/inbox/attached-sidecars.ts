import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { ANY_FILE, FileWatch } from "../../protocol/file-watch.ts";
import { screensDirectory } from "../../protocol/state-folder/announcements.ts";
import { PRIVATE_FOLDER } from "../../protocol/state-folder/stored-file.ts";
import type { Connection, Handlers } from "../../protocol/wire/connection.ts";
import { Disconnected, messageOf } from "../../protocol/wire/errors.ts";
import { announcedSocket, leftOut, openLink, type ScreenHello, trustedAnnouncements } from "./sidecar-link.ts";

const SILENCE_MS = 5000;
const ATTEMPTS = 3;

export interface AttachmentListener {
  handlersFor(sidecar: () => Connection): Handlers;
  attached(): void;
  detached(sidecar: Connection): void;
  warn(message: string): void;
  /** The problem that an earlier warning reported with this `message` is over. */
  recovered?(message: string): void;
}

/** Keeps a screen attached to every sidecar of this user. */
export class AttachedSidecars {
  readonly #hello: ScreenHello;
  readonly #listener: AttachmentListener;
  /** The connection to each sidecar, by its socket. The value is undefined while it connects. */
  readonly #connections = new Map<string, Connection | undefined>();
  /** The names of the announcements whose sidecars are attached, being attached, or given up on. */
  readonly #taken = new Set<string>();
  readonly #failures = new Map<string, number>();
  readonly #watch = new FileWatch({
    paths: () => [join(screensDirectory(), ANY_FILE)],
    isUrgent: true,
    changed: () => void this.#scan().catch((error) => this.#warnOfFolder(error)),
    failed: (error) => this.#warnOfFolder(error),
  });
  #lastWarning: string | undefined;
  #isClosed = false;

  constructor(hello: ScreenHello, listener: AttachmentListener) {
    this.#hello = hello;
    this.#listener = listener;
  }

  get connections(): Connection[] {
    return [...this.#connections.values()].flatMap((connection) => connection ?? []);
  }

  /** Throws if the folder can't be used. Resolves once each sidecar that runs now has said what waits there. */
  async start(): Promise<void> {
    if (this.#isClosed) return;
    mkdirSync(screensDirectory(), PRIVATE_FOLDER);
    this.#watch.isOn = true;
    await this.#scan();
  }

  /** Resolves once it has said what waits there, or failed. */
  async #attach(socket: string, name: string): Promise<void> {
    if (this.#connections.has(socket) || this.#isClosed) return;
    this.#connections.set(socket, undefined);
    let connection: Connection;
    const handlers = this.#listener.handlersFor(() => connection);
    const link = await openLink(socket, name, this.#hello, handlers).finally(() => this.#connections.delete(socket));
    if (!link) return;
    connection = link.connection;
    this.#connections.set(socket, connection);
    if (this.#isClosed) connection.close();
    void connection.closed.then(() => {
      this.#connections.delete(socket);
      this.#listener.detached(connection);
    });
    try {
      // Its first list comes before the reply.
      await link.initialized;
    } catch (error) {
      connection.close();
      throw error;
    }
    this.#listener.attached();
    // A closed connection does not prove that the sidecar died. The retry attaches again, or removes a dead sidecar's
    // announcement.
    void connection.closed.then(() => this.#retry(name));
  }

  close(): void {
    this.#isClosed = true;
    this.#watch.isOn = false;
    for (const connection of this.connections) connection.close();
  }

  async #scan(): Promise<void> {
    const names = trustedAnnouncements();
    for (const name of this.#taken) if (!names.includes(name)) this.#forget(name);
    await Promise.all(names.filter((name) => !this.#taken.has(name)).map((name) => this.#take(name)));
  }

  #forget(name: string): void {
    this.#taken.delete(name);
    this.#failures.delete(name);
  }

  async #take(name: string): Promise<void> {
    this.#taken.add(name);
    let warning: string | undefined;
    const silence = setTimeout(() => {
      warning = leftOut(name, "it does not reply");
      this.#warn(warning);
    }, SILENCE_MS).unref();
    try {
      const socket = await announcedSocket(name);
      if (socket) await this.#attach(socket, name);
      // It may be announced again, once its sidecar has made its socket anew.
      if (!socket || !this.#connections.has(socket)) this.#forget(name);
    } catch (error) {
      const failures = (this.#failures.get(name) ?? 0) + 1;
      this.#failures.set(name, failures);
      if (error instanceof Disconnected && failures < ATTEMPTS) this.#retry(name);
      else this.#warn(leftOut(name, messageOf(error)));
    } finally {
      clearTimeout(silence);
      if (warning) this.#listener.recovered?.(warning);
    }
  }

  /** The retry comes after a delay, or a sidecar that hangs up on every screen would cause a busy loop. */
  #retry(name: string): void {
    this.#taken.delete(name);
    this.#watch.reportSoon();
  }

  #warnOfFolder(error: unknown): void {
    this.#warn(`New agents can't be found: ${messageOf(error)}`);
  }

  #warn(message: string): void {
    if (message !== this.#lastWarning && !this.#isClosed) this.#listener.warn(message);
    this.#lastWarning = message;
  }
}
