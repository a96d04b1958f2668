import type { Server } from "node:net";
import { LIMITS } from "../../protocol/constants.ts";
import type { Audience, Configuration } from "../../protocol/schemas/methods.ts";
import type { Connection } from "../../protocol/wire/connection.ts";
import { PrivateSocket } from "../../protocol/wire/private-socket.ts";
import { newSocketPath } from "../../protocol/wire/socket-file.ts";
import type { AskService } from "../asks/ask-service.ts";
import { AskingMethods } from "../asks/asking-methods.ts";
import { connectPeer, socketServer } from "./socket-server.ts";

/** The private socket, where other processes ask. */
export class AskingSocket {
  readonly #server: Server;
  readonly #askers = new Map<Connection, AskingMethods>();
  readonly #warn: (message: string) => void;
  #socket: { file: PrivateSocket; opened: Promise<string | undefined> } | undefined;

  /** Only the shared sidecar has an `audience` to tell of. */
  constructor(service: AskService, warn: (message: string) => void, audience?: () => Promise<Audience>) {
    this.#warn = warn;
    this.#server = socketServer(4 * LIMITS.waitingCalls, (socket) => {
      const methods = new AskingMethods(
        () => service,
        "socket",
        () => connection,
      );
      const connection: Connection = connectPeer(socket, () => service.journal.settled(), {
        ...methods.handlers,
        initialize: async (params) => ({ ...methods.initialize(params), audience: await audience?.() }),
      });
      this.#askers.set(connection, methods);
      void connection.closed.then(() => {
        this.#askers.delete(connection);
        methods.leave();
        service.screens.onChange?.();
      });
    });
  }

  get hasPeers(): boolean {
    return this.#askers.size > 0;
  }

  /** The first call opens the socket. Each resolves with its path, or with nothing if it could not be opened. */
  listen(path: string = newSocketPath(), taken?: () => void): Promise<string | undefined> {
    if (!this.#socket) {
      const options = { path, taken, warn: this.#warn, loss: "other agents can't ask here" };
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
