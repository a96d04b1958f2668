import { setImmediate as nextTurn } from "node:timers/promises";
import { connect } from "../protocol/connection.ts";
import { failure, messageOf } from "../protocol/errors.ts";
import { LIMITS } from "../protocol/limits.ts";
import type { Configuration, Params, Result } from "../protocol/schemas/methods.ts";
import type { Streams } from "../protocol/transport.ts";
import { AskingMethods } from "./asking-methods.ts";
import { Desk } from "./desk.ts";
import { Listener } from "./listener.ts";
import { rehearse } from "./rehearse.ts";

interface Serving {
  /** Resolves once the host has left and every asker has been told. */
  finished: Promise<void>;
  /** Saves drafts and removes the socket, at once. For the process's exit, whatever caused it. */
  cleanUp(): void;
}

/** Serves one host, and the askers on the socket that it opens for that host. */
export function serve(streams: Streams): Serving {
  const asking = new AskingMethods(() => desk, "host");
  let requestShutdown = (): void => {};
  const shutdownRequested = new Promise<void>((resolve) => {
    requestShutdown = resolve;
  });

  async function initialize(params: Params<"initialize">): Promise<Result<"initialize">> {
    const result = asking.initialize(params);
    desk.queue.present(params);
    if (!desk.queue.canPresent) return result;
    setImmediate(rehearse);
    if (params.showing) desk.queue.hold(params.showing);
    try {
      return { ...result, socket: await listener.listen(params.socket) };
    } catch (error) {
      host.notify("warning", { message: `Other agents can't ask here: ${messageOf(error)}.` });
      return result;
    }
  }

  function configure({ auto, timeouts, presenter }: Params<"configure">): Configuration {
    asking.requireInitialized();
    const { queue } = desk;
    const next = { auto: auto ?? desk.auto, timeouts: timeouts ?? queue.timeouts };
    if (next.auto !== desk.auto || next.timeouts !== queue.timeouts) listener.announce(next);
    desk.auto = next.auto;
    queue.allowTimeouts(next.timeouts);
    if (presenter) queue.present(presenter);
    return next;
  }

  function viewed(id: string) {
    asking.requireInitialized();
    const { showing } = desk.queue;
    const sync = showing?.presentation?.sync;
    if (showing?.id !== id || !sync) throw failure("refused", "No view with this id is open. It may have just closed.");
    return { showing, sync };
  }

  function receive({ id, intent, sequence, late }: Params<"intent">): void {
    asking.requireInitialized();
    if (late && intent.kind === "draft") {
      desk.keepLateDraft(id, intent.editor, intent.text);
      return;
    }
    const { showing } = desk.queue;
    // These concern only the countdown, which dialogs have too.
    const needsNoView = showing?.id === id && (intent.kind === "touch" || intent.kind === "collapse");
    (needsNoView ? showing : viewed(id).showing).receive(intent, sequence);
  }

  const host = connect(
    { ...streams, maxFrameBytes: LIMITS.frameBytes },
    {
      ...asking.handlers,
      initialize,
      configure,
      intent: receive,
      "view/sync": ({ id }) => viewed(id).sync(),
      "explain/progress": ({ id, text }) => desk.queue.showing?.explainer.progress(id, text),
      ping: () => null,
      shutdown: () => requestShutdown(),
    },
  );
  const desk: Desk = new Desk(host);
  const listener = new Listener(desk);

  function cleanUp(): void {
    desk.journal.flush();
    listener.stopListening();
  }

  const finished = Promise.race([host.closed, shutdownRequested]).then(async () => {
    desk.queue.close();
    cleanUp();
    // The replies to the asks that just ended go out first.
    await nextTurn();
    listener.disconnectAll();
    host.close();
  });
  return { finished, cleanUp };
}
