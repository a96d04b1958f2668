import { TOOL } from "../../protocol/call/tool.ts";
import { FEATURES, PROTOCOL_VERSION, VERSION } from "../../protocol/constants.ts";
import { KEY_TIMES } from "../../protocol/key-times.ts";
import type { Params, Result, Role, SentBy } from "../../protocol/schemas/methods.ts";
import type { Handlers } from "../../protocol/wire/connection.ts";
import { failure } from "../../protocol/wire/errors.ts";
import type { AskService } from "../asks/ask-service.ts";

/** A handler for each method that a peer in this role may send after `initialize`. */
export type Methods<Peer extends Role> = Required<Pick<Handlers, SentBy<Peer>>>;

/** `initialize`, on a connection of any role. */
export class Handshake<Peer> {
  readonly #service: AskService;
  readonly #welcome: (hello: Params<"initialize">) => Peer;
  #peer: Peer | undefined;

  constructor(service: AskService, welcome: (hello: Params<"initialize">) => Peer) {
    this.#service = service;
    this.#welcome = welcome;
  }

  /** Throws before `initialize`. */
  get peer(): Peer {
    if (!this.#peer) throw failure("notInitialized", "Send `initialize` first.");
    return this.#peer;
  }

  accept(hello: Params<"initialize">): Result<"initialize"> {
    const { protocolVersion } = hello;
    if (this.#peer) throw failure("invalidRequest", "This connection is already initialized. Use `configure`.");
    if (protocolVersion !== PROTOCOL_VERSION) {
      const cause = `This sidecar (${VERSION}) speaks protocol version ${PROTOCOL_VERSION}, not ${protocolVersion}.`;
      throw failure("unsupportedVersion", `${cause} Update whichever end is older.`);
    }
    this.#peer = this.#welcome(hello);
    return {
      protocolVersion,
      server: { name: "pi-ask-sidecar", version: VERSION },
      tool: TOOL,
      auto: this.#service.configuration.auto,
      features: FEATURES,
      keyTimes: KEY_TIMES,
    };
  }
}
