import type { Params, Result } from "../../protocol/schemas/methods.ts";
import type { Connection, Handlers } from "../../protocol/wire/connection.ts";
import type { AskService } from "./ask-service.ts";
import { type AskerIdentity, idOf, type Side } from "./asker-identity.ts";
import { Handshake } from "./handshake.ts";

const KEYS_REMEMBERED = 1000;

/** The asking half of the protocol, for one connection. It is all that the socket serves. */
export class AskingMethods {
  readonly #service: () => AskService;
  readonly #side: Side;
  readonly #connection: () => Connection;
  /** So that `ask/ack` needs only the key on the connection that asked. */
  readonly #ids = new Map<string, string>();
  readonly #handshake: Handshake<AskerIdentity>;

  constructor(service: () => AskService, side: Side, connection: () => Connection) {
    this.#service = service;
    this.#side = side;
    this.#connection = connection;
    this.#handshake = new Handshake(service);
  }

  get initialized(): boolean {
    return this.#handshake.isDone;
  }

  requireInitialized(): AskerIdentity {
    return this.#handshake.peer;
  }

  initialize(params: Params<"initialize">): Result<"initialize"> {
    const side = params.isHeadless ? "socket" : this.#side;
    return this.#handshake.accept(params, () => ({ side, client: params.client.name }));
  }

  /** Its connection has closed. */
  leave(): void {
    if (this.initialized) this.#service().deliveries.askerLeft(this.#handshake.peer);
  }

  readonly handlers: Handlers = {
    initialize: (params) => this.initialize(params),
    ask: (params, signal) => {
      const asker = this.requireInitialized();
      if (params.key !== undefined) this.#ids.set(params.key, idOf(asker, params));
      if (this.#ids.size > KEYS_REMEMBERED) this.#ids.delete(this.#ids.keys().next().value ?? "");
      const tellPending = (pending: Params<"ask/pending">): void => this.#connection().notify("ask/pending", pending);
      return this.#service().ask({ asker, params, signal, tellPending });
    },
    "ask/ack": (params) => {
      const asker = this.requireInitialized();
      const id = (params.origin === undefined ? this.#ids.get(params.key) : undefined) ?? idOf(asker, params);
      if (params.cancelled) return this.#service().markCancelled(id);
      this.#ids.delete(params.key);
      return this.#service().deliveries.acknowledge(id);
    },
  };
}
