import { TOOL } from "../../protocol/call/tool.ts";
import { FEATURES, PROTOCOL_VERSION, VERSION } from "../../protocol/constants.ts";
import { KEY_TIMES } from "../../protocol/key-times.ts";
import type { Params, Result } from "../../protocol/schemas/methods.ts";
import { failure } from "../../protocol/wire/errors.ts";
import type { AskService } from "./ask-service.ts";

/** `initialize`, on one connection of any kind. */
export class Handshake<Peer> {
  readonly #service: () => AskService;
  #peer: Peer | undefined;

  constructor(service: () => AskService) {
    this.#service = service;
  }

  get isDone(): boolean {
    return this.#peer !== undefined;
  }

  /** Throws before `initialize`. */
  get peer(): Peer {
    if (!this.#peer) throw failure("notInitialized", "Send `initialize` first.");
    return this.#peer;
  }

  accept({ protocolVersion }: Params<"initialize">, welcome: () => Peer): Result<"initialize"> {
    if (this.#peer) throw failure("invalidRequest", "This connection is already initialized. Use `configure`.");
    if (protocolVersion !== PROTOCOL_VERSION) {
      const cause = `This sidecar (${VERSION}) speaks protocol version ${PROTOCOL_VERSION}, not ${protocolVersion}.`;
      throw failure("unsupportedVersion", `${cause} Update whichever end is older.`);
    }
    this.#peer = welcome();
    return {
      protocolVersion,
      server: { name: "pi-ask-sidecar", version: VERSION },
      tool: TOOL,
      auto: this.#service().configuration.auto,
      features: Object.values(FEATURES),
      keyTimes: KEY_TIMES,
    };
  }
}
