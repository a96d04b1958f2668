import type { AskResult } from "../../protocol/schemas/details.ts";
import type { Params } from "../../protocol/schemas/methods.ts";
import { isFailure, nobodyToAsk } from "../../protocol/wire/errors.ts";
import type { Asker } from "./asker.ts";
import { Sidecar, type SidecarOptions } from "./sidecar.ts";

/**
 * Where nobody can be asked, a sidecar with no screen notes the question as missed, and fails it. It has the journal, so
 * it also returns a result that waits under the same key, and takes an acknowledgement. `stop` it afterwards.
 */
export class Nobody implements Asker {
  readonly #sidecar: Sidecar;

  constructor({ script, client, serve }: Pick<SidecarOptions, "script" | "client" | "serve">) {
    this.#sidecar = new Sidecar({
      script,
      client,
      serve,
      presenter: { presents: "nothing" },
      hello: { isHeadless: true },
    });
  }

  ask(params: Params<"ask">, signal?: AbortSignal): Promise<AskResult> {
    // A sidecar that can't start changes nothing about who is there.
    return this.#sidecar.ask(params, signal).catch((error) => {
      throw isFailure(error, "refused") ? error : nobodyToAsk();
    });
  }

  acknowledge(params: Params<"ask/ack">): Promise<void> {
    return this.#sidecar.acknowledge(params);
  }

  stop(): Promise<void> {
    return this.#sidecar.stop();
  }
}
