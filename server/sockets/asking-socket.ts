import { LIMITS } from "../../protocol/constants.ts";
import type { Audience } from "../../protocol/schemas/asker.ts";
import type { Connection, Handlers } from "../../protocol/wire/connection.ts";
import { newSocketPath } from "../../protocol/wire/socket-file.ts";
import type { AskService } from "../asks/ask-service.ts";
import { askerMethods, ServedAsker } from "../roles/asker.ts";
import { Handshake } from "../roles/handshake.ts";
import { PeerSocket } from "./peer-socket.ts";

/** The private socket where other processes ask. */
export class AskingSocket extends PeerSocket {
  readonly #askers = new Set<ServedAsker>();
  readonly #audience: (() => Promise<Audience>) | undefined;

  /** Only the shared sidecar passes `audience`, which it reports in its reply to `initialize`. */
  constructor(service: AskService, audience?: () => Promise<Audience>) {
    super(service, 4 * LIMITS.waitingCalls);
    this.#audience = audience;
  }

  /** The first call opens the socket. */
  listen(path: string = newSocketPath(), taken?: () => void): Promise<string | undefined> {
    return this.opened ?? this.open({ path, taken, loss: "other agents can't ask here" });
  }

  announceConfiguration(): void {
    for (const { connection } of this.#askers) connection.notify("configured", this.service.configuration);
  }

  protected handlersFor(connection: () => Connection): Handlers {
    const handshake = new Handshake(this.service, ({ client }) => {
      const asker = new ServedAsker(this.service, connection(), "socket", client.name);
      this.#askers.add(asker);
      void asker.connection.closed.then(() => {
        this.#askers.delete(asker);
        this.service.deliveries.askerLeft(asker);
      });
      return asker;
    });
    return {
      ...askerMethods(() => handshake.peer),
      initialize: async (hello) => ({ ...handshake.accept(hello), audience: await this.#audience?.() }),
    };
  }
}
