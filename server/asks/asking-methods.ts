import { TOOL } from "../../protocol/call/tool.ts";
import { FEATURES, PROTOCOL_VERSION, VERSION } from "../../protocol/constants.ts";
import type { Params, Result } from "../../protocol/schemas/methods.ts";
import type { Handlers } from "../../protocol/wire/connection.ts";
import { failure } from "../../protocol/wire/errors.ts";
import type { AskService } from "./ask-service.ts";
import { type AskerIdentity, idOf, type Side } from "./asker-identity.ts";

const KEYS_REMEMBERED = 1000;

/** The asking half of the protocol, for one connection. It is all that the socket serves. */
export class AskingMethods {
  readonly #service: () => AskService;
  readonly #side: Side;
  /** So that `ask/ack` needs only the key on the connection that asked. */
  readonly #ids = new Map<string, string>();
  #asker: AskerIdentity | undefined;

  constructor(service: () => AskService, side: Side) {
    this.#service = service;
    this.#side = side;
  }

  get initialized(): boolean {
    return this.#asker !== undefined;
  }

  requireInitialized(): AskerIdentity {
    if (!this.#asker) throw failure("notInitialized", "Send `initialize` first.");
    return this.#asker;
  }

  initialize({ protocolVersion, client }: Params<"initialize">): Result<"initialize"> {
    if (this.#asker) throw failure("invalidRequest", "This connection is already initialized. Use `configure`.");
    if (protocolVersion !== PROTOCOL_VERSION) {
      const cause = `This sidecar (${VERSION}) speaks protocol version ${PROTOCOL_VERSION}, not ${protocolVersion}.`;
      throw failure("unsupportedVersion", `${cause} Update whichever end is older.`);
    }
    this.#asker = { side: this.#side, client: client.name };
    return {
      protocolVersion,
      server: { name: "pi-ask-sidecar", version: VERSION },
      tool: TOOL,
      auto: this.#service().configuration.auto,
      features: Object.values(FEATURES),
    };
  }

  readonly handlers: Handlers = {
    initialize: (params) => this.initialize(params),
    ask: (params, signal) => {
      const asker = this.requireInitialized();
      if (params.key !== undefined) this.#ids.set(params.key, idOf(asker, params));
      if (this.#ids.size > KEYS_REMEMBERED) this.#ids.delete(this.#ids.keys().next().value ?? "");
      return this.#service().ask(asker, params, signal);
    },
    "ask/ack": (params) => {
      const asker = this.requireInitialized();
      const remembered = params.origin === undefined ? this.#ids.get(params.key) : undefined;
      this.#ids.delete(params.key);
      return this.#service().acknowledge(remembered ?? idOf(asker, params));
    },
  };
}
