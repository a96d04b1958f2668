import { PassThrough } from "node:stream";
import type { Params } from "../../protocol/schemas/methods.ts";
import { connectSupervised, type Handlers } from "../../protocol/wire/connection.ts";
import type { Serving, Streams } from "../../protocol/wire/transport.ts";
import type { SidecarProcess } from "./sidecar-process.ts";

export type Serve = (streams: Streams) => Serving;

/** Starts a sidecar inside this process. It speaks the same protocol, and can't freeze or die apart from its host. */
export function startInnerSidecar(serve: Serve, hello: Params<"initialize">, handlers: Handlers): SidecarProcess {
  const [toSidecar, toHost] = [new PassThrough(), new PassThrough()];
  const { finished, cleanUp } = serve({ input: toSidecar, output: toHost });
  const connection = connectSupervised({ input: toHost, output: toSidecar }, handlers);
  process.on("exit", cleanUp);
  // The clean-up runs here too, because a host that ends itself by a signal has no `exit` event.
  const exited = finished.then(() => {
    process.off("exit", cleanUp);
    cleanUp();
    return "its connection closed";
  });
  const ready = connection.request("initialize", hello);
  return { connection, ready, exited, kill: connection.close, checkAlive: () => {} };
}
