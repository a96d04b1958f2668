import { createServer, type Server, type Socket } from "node:net";
import { LIMITS } from "../../protocol/constants.ts";
import { type Connection, connect, type Handlers } from "../../protocol/wire/connection.ts";
import { PrivateSocket } from "../../protocol/wire/private-socket.ts";
import type { AskService } from "../asks/ask-service.ts";
import { withDelayedEnd } from "./delayed-end.ts";

const DRAIN_MS = 1000;

type Listening = Omit<ConstructorParameters<typeof PrivateSocket>[1], "warn">;

/** A private socket whose peers each speak the protocol, all in one role. */
export abstract class PeerSocket {
  onPeerLeft: (() => void) | undefined;
  protected readonly service: AskService;
  /** Resolves with the socket's path, or with nothing if it could not be opened. */
  protected opened: Promise<string | undefined> | undefined;
  readonly #server: Server;
  readonly #peers = new Set<Connection>();
  #file: PrivateSocket | undefined;

  constructor(service: AskService, maxPeers: number) {
    this.service = service;
    // A failed accept concerns that one peer, which sees it close.
    this.#server = createServer({ allowHalfOpen: true }, (socket) => this.#accept(socket)).on("error", () => {});
    this.#server.maxConnections = maxPeers;
  }

  get hasPeers(): boolean {
    return this.#peers.size > 0;
  }

  stopListening(): void {
    this.#file?.close();
  }

  disconnectAll(): void {
    for (const connection of this.#peers) connection.close();
  }

  protected abstract handlersFor(connection: () => Connection, socket: Socket): Handlers;

  protected open(options: Listening): Promise<string | undefined> {
    this.#file = new PrivateSocket(this.#server, { ...options, warn: this.service.warn });
    this.opened = this.#file.open();
    return this.opened;
  }

  #accept(socket: Socket): void {
    const input = withDelayedEnd(socket, () => this.service.journal.settled());
    const handlers = this.handlersFor(() => connection, socket);
    const connection: Connection = connect({ input, output: socket, maxFrameBytes: LIMITS.frameBytes }, handlers);
    this.#peers.add(connection);
    void connection.closed.then(() => {
      this.#peers.delete(connection);
      this.onPeerLeft?.();
      if (socket.destroyed) return;
      const unread = setTimeout(() => socket.destroy(), DRAIN_MS);
      socket.once("close", () => clearTimeout(unread));
    });
  }
}
