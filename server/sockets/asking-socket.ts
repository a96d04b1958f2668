import type { Server } from "node:net";
import { LIMITS } from "../../protocol/constants.ts";
import type { Configuration, Params } from "../../protocol/schemas/methods.ts";
import type { Connection } from "../../protocol/wire/connection.ts";
import type { AskService } from "../asks/ask-service.ts";
import { AskingMethods } from "../asks/asking-methods.ts";
import { PrivateSocket } from "./private-socket.ts";
import { newSocketPath } from "./socket-file.ts";
import { connectPeer, socketServer } from "./socket-server.ts";

/** The private socket, where other processes ask. */
export class AskingSocket {
  readonly #server: Server;
  readonly #askers = new Map<Connection, AskingMethods>();
  readonly #warn: (message: string) => void;
  #socket: { file: PrivateSocket; opened: Promise<string | undefined> } | undefined;
  #mayRestart: boolean | undefined;

  constructor(service: AskService, warn: (message: string) => void) {
    this.#warn = warn;
    this.#server = socketServer(4 * LIMITS.waitingCalls, (socket) => {
      const methods = new AskingMethods(
        () => service,
        "socket",
        () => connection,
      );
      const connection: Connection = connectPeer(socket, () => service.journal.settled(), {
        ...methods.handlers,
        initialize: (params) => ({ ...methods.initialize(params), mayRestart: this.#mayRestart }),
      });
      this.#askers.set(connection, methods);
      void connection.closed.then(() => this.#askers.delete(connection));
    });
  }

  /** The first call opens the socket. Each resolves with its path, or with nothing if it could not be opened. */
  listen({
    socket: path = newSocketPath(),
    waitsForSocket,
    mayRestart,
  }: Pick<Params<"initialize">, "socket" | "waitsForSocket" | "mayRestart">): Promise<string | undefined> {
    this.#mayRestart = mayRestart;
    if (!this.#socket) {
      const options = { path, waitsForSocket, warn: this.#warn, loss: "other agents can't ask here" };
      const file = new PrivateSocket(this.#server, options);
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
