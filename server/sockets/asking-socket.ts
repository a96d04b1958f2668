import { createServer } from "node:net";
import { LIMITS } from "../../protocol/constants.ts";
import type { Configuration } from "../../protocol/schemas/methods.ts";
import { type Connection, connect } from "../../protocol/wire/connection.ts";
import type { AskService } from "../asks/ask-service.ts";
import { AskingMethods } from "../asks/asking-methods.ts";
import { withDelayedEnd } from "./delayed-end.ts";
import { PrivateSocket } from "./private-socket.ts";
import { newSocketPath } from "./socket-file.ts";

const DRAIN_MS = 1000;

/** The private socket, where other processes ask. */
export class AskingSocket {
  readonly #server = createServer({ allowHalfOpen: true });
  readonly #askers = new Map<Connection, AskingMethods>();
  readonly #warn: (message: string) => void;
  #socket: { file: PrivateSocket; opened: Promise<string | undefined> } | undefined;

  constructor(service: AskService, warn: (message: string) => void) {
    this.#warn = warn;
    this.#server.maxConnections = 4 * LIMITS.waitingCalls;
    // A failed accept concerns that one asker, which sees its connection close.
    this.#server.on("error", () => {});
    this.#server.on("connection", (socket) => {
      const methods = new AskingMethods(() => service, "socket");
      const input = withDelayedEnd(socket, () => service.journal.settled());
      const connection = connect({ input, output: socket, maxFrameBytes: LIMITS.frameBytes }, methods.handlers);
      this.#askers.set(connection, methods);
      void connection.closed.then(() => {
        this.#askers.delete(connection);
        if (socket.destroyed) return;
        const unread = setTimeout(() => socket.destroy(), DRAIN_MS);
        socket.once("close", () => clearTimeout(unread));
      });
    });
  }

  /** The first call opens the socket. Each resolves with its path, or with nothing if it could not be opened. */
  listen(path: string = newSocketPath()): Promise<string | undefined> {
    if (!this.#socket) {
      const file = new PrivateSocket(this.#server, path, this.#warn);
      this.#socket = { file, opened: file.open() };
    }
    return this.#socket.opened;
  }

  announce(configuration: Configuration): void {
    for (const [connection, methods] of this.#askers) {
      if (methods.initialized) connection.notify("configured", configuration);
    }
  }

  stopListening(): void {
    this.#socket?.file.close();
  }

  disconnectAll(): void {
    for (const connection of this.#askers.keys()) connection.close();
  }
}
