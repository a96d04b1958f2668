import { setImmediate as nextTurn } from "node:timers/promises";
import { LIMITS } from "../protocol/constants.ts";
import type { Params, Presenter, Result } from "../protocol/schemas/methods.ts";
import { connect } from "../protocol/wire/connection.ts";
import { failure } from "../protocol/wire/errors.ts";
import type { Streams } from "../protocol/wire/transport.ts";
import { AskService } from "./asks/ask-service.ts";
import { AskingMethods } from "./asks/asking-methods.ts";
import { Journal } from "./journal/journal.ts";
import { listJournal } from "./journal/listing.ts";
import { Listener } from "./sockets/asking-socket.ts";
import { withDelayedEnd } from "./sockets/delayed-end.ts";
import { warmUp } from "./warm-up.ts";

interface Serving {
  /** Resolves once the host has left and every asker has been told. */
  finished: Promise<void>;
  /** Saves drafts and removes the socket, at once. For the process's exit, whatever caused it. */
  cleanUp(): void;
}

/** Serves one host, and the askers on the socket that it opens for that host. */
export function serve(streams: Streams): Serving {
  const asking = new AskingMethods(() => service, "host");
  let requestShutdown = (): void => {};
  const shutdownRequested = new Promise<void>((resolve) => {
    requestShutdown = resolve;
  });

  /** Where `initialize` said to listen. */
  let namedSocket: string | undefined;

  /** Resolves with the socket's path. A sidecar listens from when it first has a presenter. */
  async function present(presenter: Presenter): Promise<string | undefined> {
    service.queue.present(presenter);
    return service.queue.canPresent ? listener.listen(namedSocket) : undefined;
  }

  async function initialize(params: Params<"initialize">): Promise<Result<"initialize">> {
    const result = asking.initialize(params);
    namedSocket = params.socket;
    service.shownBeforeRestart = params.showing;
    const socket = present(params);
    if (service.queue.canPresent) {
      setImmediate(warmUp);
      if (params.showing) service.queue.hold(params.showing);
    }
    return { ...result, socket: await socket };
  }

  function configure({
    auto,
    timeouts,
    presenter,
  }: Params<"configure">): Result<"configure"> | Promise<Result<"configure">> {
    const { queue } = service;
    const next = { auto: auto ?? service.auto, timeouts: timeouts ?? queue.timeouts };
    if (next.auto !== service.auto || next.timeouts !== queue.timeouts) listener.announce(next);
    service.auto = next.auto;
    queue.allowTimeouts(next.timeouts);
    return presenter ? present(presenter).then((socket) => ({ ...next, socket })) : next;
  }

  /** Behind the asks that came first, and that wait for the journal. Keys never wait for it. */
  const afterEarlierAsks = <T>(step: () => T | Promise<T>): T | Promise<T> => journal.inOrder([], step);

  function viewed(id: string) {
    asking.requireInitialized();
    const { showing } = service.queue;
    const sync = showing?.presentation?.sync;
    if (showing?.id !== id || !sync) throw failure("refused", "No view with this id is open. It may have just closed.");
    return { showing, sync };
  }

  function receive({ id, intent, sequence, late }: Params<"intent">): void | Promise<void> {
    asking.requireInitialized();
    if (late && intent.kind === "draft") return service.keepLateDraft(id, intent.editor, intent.text);
    const { showing } = service.queue;
    // These concern only the countdown, which dialogs have too.
    const needsNoView = showing?.id === id && (intent.kind === "touch" || intent.kind === "collapse");
    (needsNoView ? showing : viewed(id).showing).receive(intent, sequence);
  }

  const host = connect(
    { ...streams, input: withDelayedEnd(streams.input, () => journal.settled()), maxFrameBytes: LIMITS.frameBytes },
    {
      ...asking.handlers,
      initialize,
      configure(params) {
        asking.requireInitialized();
        return afterEarlierAsks(() => configure(params));
      },
      intent: receive,
      "view/sync": ({ id }) => viewed(id).sync(),
      "explain/progress": ({ id, text }) => service.queue.showing?.explainer.progress(id, text),
      "journal/list"({ limit }) {
        asking.requireInitialized();
        return listJournal(limit);
      },
      ping: () => afterEarlierAsks(() => null),
      shutdown: () => requestShutdown(),
    },
  );
  const warn = (message: string): void => host.notify("warning", { message });
  const journal: Journal = new Journal({
    warn,
    // A host forgets its keys when their view closes, so it hears nothing until the journal has them.
    waiting(saved) {
      streams.output.cork();
      void saved.then(() => streams.output.uncork());
    },
  });
  const service: AskService = new AskService(host, journal);
  const listener = new Listener(service, warn);

  function cleanUp(): void {
    // The socket first: the disk may be slow, and the host's patience short.
    listener.stopListening();
    journal.flushAtExit();
  }

  const finished = Promise.race([host.closed, shutdownRequested]).then(async () => {
    journal.close();
    await afterEarlierAsks(() => service.queue.close());
    listener.stopListening();
    await journal.saved();
    // The replies to the asks that just ended go out first.
    await nextTurn();
    listener.disconnectAll();
    host.close();
  });
  return { finished, cleanUp };
}
