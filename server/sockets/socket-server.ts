import { createServer, type Server, type Socket } from "node:net";
import { LIMITS } from "../../protocol/constants.ts";
import { type Connection, connect, type Handlers } from "../../protocol/wire/connection.ts";
import { withDelayedEnd } from "./delayed-end.ts";

const DRAIN_MS = 1000;

/** A server whose peers each speak the protocol. A failed accept concerns that one peer, which sees it close. */
export function socketServer(maxConnections: number, accept: (socket: Socket) => void): Server {
  const server = createServer({ allowHalfOpen: true }, accept).on("error", () => {});
  server.maxConnections = maxConnections;
  return server;
}

/** The peer is still owed the replies that wait for `settled` when it has sent its last request. */
export function connectPeer(socket: Socket, settled: () => Promise<void>, handlers: Handlers): Connection {
  const input = withDelayedEnd(socket, settled);
  const connection = connect({ input, output: socket, maxFrameBytes: LIMITS.frameBytes }, handlers);
  void connection.closed.then(() => {
    if (socket.destroyed) return;
    const unread = setTimeout(() => socket.destroy(), DRAIN_MS);
    socket.once("close", () => clearTimeout(unread));
  });
  return connection;
}
