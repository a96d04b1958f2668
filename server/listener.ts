import { createServer } from "node:net";
import { type Connection, connect } from "../protocol/connection.ts";
import { LIMITS } from "../protocol/limits.ts";
import { removeSocket } from "../protocol/paths.ts";
import type { Configuration } from "../protocol/schemas/methods.ts";
import { AskingMethods } from "./asking-methods.ts";
import type { Desk } from "./desk.ts";
import { bind, newSocketPath, sweepBeside } from "./socket-file.ts";

const LAST_WORDS_MS = 1000;

/** The private socket, where other processes ask. */
export class Listener {
  readonly #server = createServer({ allowHalfOpen: true });
  readonly #askers = new Map<Connection, AskingMethods>();
  #path: string | undefined;

  constructor(desk: Desk) {
    this.#server.maxConnections = 4 * LIMITS.waitingCalls;
    // A failed accept concerns that one asker, which sees its connection close.
    this.#server.on("error", () => {});
    this.#server.on("connection", (socket) => {
      const methods = new AskingMethods(() => desk, "socket");
      const connection = connect({ input: socket, output: socket, maxFrameBytes: LIMITS.frameBytes }, methods.handlers);
      this.#askers.set(connection, methods);
      void connection.closed.then(() => {
        this.#askers.delete(connection);
        if (socket.destroyed) return;
        const unread = setTimeout(() => socket.destroy(), LAST_WORDS_MS);
        socket.once("close", () => clearTimeout(unread));
      });
    });
  }

  async listen(path: string = newSocketPath()): Promise<string> {
    await bind(this.#server, path);
    this.#path = path;
    setImmediate(() => sweepBeside(path).catch(() => {}));
    return path;
  }

  announce(configuration: Configuration): void {
    for (const [connection, methods] of this.#askers) {
      if (methods.initialized) connection.notify("configured", configuration);
    }
  }

  stopListening(): void {
    this.#server.close();
    if (this.#path) removeSocket(this.#path);
    this.#path = undefined;
  }

  disconnectAll(): void {
    for (const connection of this.#askers.keys()) connection.close();
  }
}
