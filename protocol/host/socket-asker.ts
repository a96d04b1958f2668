import { createConnection } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { type Connection, connect } from "../connection.ts";
import { Disconnected, nobodyAnswered } from "../errors.ts";
import { PROTOCOL_VERSION, RETRY_MS } from "../limits.ts";
import { privacyFault } from "../paths.ts";
import type { AskResult } from "../schemas/details.ts";
import type { Params } from "../schemas/methods.ts";
import { type Asker, askWithKey } from "./asker.ts";

const RETRY_PAUSE_MS = 50;
const HANDSHAKE_MS = 5000;

/** Asks through another host's sidecar. It connects for each need, so it holds nothing open in between. */
export class SocketAsker implements Asker {
  readonly path: string;
  readonly #client: string;

  constructor(path: string, client: string) {
    this.path = path;
    this.#client = client;
  }

  /** The sidecar's mode, or undefined when none is listening. */
  async probe(): Promise<{ auto: boolean } | undefined> {
    const opened = await this.#open();
    opened?.connection.close();
    return opened && { auto: opened.auto };
  }

  ask(params: Params<"ask">, signal?: AbortSignal): Promise<AskResult> {
    return askWithKey(this, params, signal, async (keyed) => {
      let { reopen } = keyed;
      let deadline = Date.now() + RETRY_MS;
      while (Date.now() < deadline && !signal?.aborted) {
        const connection = (await this.#open())?.connection;
        try {
          if (connection) return await connection.request("ask", { ...keyed, reopen }, signal);
        } catch (error) {
          if (!(error instanceof Disconnected)) throw error;
          deadline = Date.now() + RETRY_MS;
          reopen = undefined;
        } finally {
          connection?.close();
        }
        await sleep(RETRY_PAUSE_MS);
      }
      throw nobodyAnswered();
    });
  }

  async acknowledge(params: Params<"ask/ack">): Promise<void> {
    const connection = (await this.#open())?.connection;
    await connection?.request("ask/ack", params).catch(() => {});
    connection?.close();
  }

  async #open(): Promise<{ connection: Connection; auto: boolean } | undefined> {
    if (privacyFault(this.path)) return undefined;
    const socket = createConnection(this.path);
    const connection = connect({ input: socket, output: socket }, {});
    void connection.closed.then(() => socket.destroy());
    const silent = setTimeout(connection.close, HANDSHAKE_MS);
    try {
      const { auto } = await connection.request("initialize", {
        protocolVersion: PROTOCOL_VERSION,
        client: { name: this.#client },
        presents: "nothing",
      });
      return { connection, auto };
    } catch {
      connection.close();
      return undefined;
    } finally {
      clearTimeout(silent);
    }
  }
}
