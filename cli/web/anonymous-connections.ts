import type { Duplex } from "node:stream";
import { WEB_LIMITS } from "./limits.ts";

/** Bounds the connections that have shown no token. A new one pushes out the oldest, so a paired browser finds room. */
export class AnonymousConnections {
  readonly #deadlines = new Map<Duplex, NodeJS.Timeout>();

  add(socket: Duplex): void {
    const drop = (dropped: Duplex): void => {
      this.release(dropped);
      dropped.destroy();
    };
    const [oldest] = this.#deadlines.keys();
    if (oldest && this.#deadlines.size >= WEB_LIMITS.anonymousConnections) drop(oldest);
    this.#deadlines.set(socket, setTimeout(drop, WEB_LIMITS.anonymousMs, socket).unref());
    socket.once("close", () => this.release(socket));
  }

  /** Call this once a connection has shown a token. The bounds for pages or uploads then apply to it instead. */
  release(socket: Duplex): void {
    clearTimeout(this.#deadlines.get(socket));
    this.#deadlines.delete(socket);
  }
}
