import { setImmediate as nextTurn } from "node:timers/promises";
import { LIMITS } from "../protocol/constants.ts";
import type { Params, Presenter, Result } from "../protocol/schemas/methods.ts";
import { connect } from "../protocol/wire/connection.ts";
import type { Streams } from "../protocol/wire/transport.ts";
import { AskService } from "./asks/ask-service.ts";
import { AskingMethods } from "./asks/asking-methods.ts";
import { Journal } from "./journal/journal.ts";
import { listJournal } from "./journal/listing.ts";
import { searchJournal } from "./journal/search.ts";
import { AskingSocket } from "./sockets/asking-socket.ts";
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
  async function usePresenter(presenter: Presenter): Promise<string | undefined> {
    service.usePresenter(presenter);
    return service.screen.canPresent ? askingSocket.listen(namedSocket) : undefined;
  }

  async function initialize(params: Params<"initialize">): Promise<Result<"initialize">> {
    const result = asking.initialize(params);
    namedSocket = params.socket;
    const socket = usePresenter(params);
    if (params.showing) service.expectBack(params.showing);
    if (service.screen.canPresent) setImmediate(warmUp);
    return { ...result, socket: await socket };
  }

  function configure({
    presenter,
    ...changes
  }: Params<"configure">): Result<"configure"> | Promise<Result<"configure">> {
    if (service.configure(changes)) askingSocket.announce(service.configuration);
    const { configuration } = service;
    return presenter ? usePresenter(presenter).then((socket) => ({ ...configuration, socket })) : configuration;
  }

  function receive(params: Params<"intent">): void | Promise<void> {
    const { id, intent, late } = params;
    if (late && intent.kind === "draft") return service.keepLateDraft(id, intent.editor, intent.text);
    service.screen.receive(params);
  }

  const afterInitialize =
    <Given, Reply>(handler: (params: Given) => Reply) =>
    (params: Given): Reply => {
      asking.requireInitialized();
      return handler(params);
    };

  /** Behind the asks that came first, and that wait for the journal. Keys never wait for it. */
  const afterEarlierAsks = <T>(step: () => T | Promise<T>): T | Promise<T> => journal.inOrder([], step);

  const host = connect(
    { ...streams, input: withDelayedEnd(streams.input, () => journal.settled()), maxFrameBytes: LIMITS.frameBytes },
    {
      ...asking.handlers,
      initialize,
      configure: afterInitialize((params) => afterEarlierAsks(() => configure(params))),
      intent: afterInitialize(receive),
      "image/attach": afterInitialize((params) => service.attachImage(params)),
      "view/sync": afterInitialize(({ id }) => service.screen.sync(id)),
      "journal/list": afterInitialize(({ limit }) => listJournal(limit)),
      "journal/search": afterInitialize(searchJournal),
      "explain/progress": ({ id, text }) => service.queue.find(service.screen.shownId)?.explainer.progress(id, text),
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
  const askingSocket = new AskingSocket(service, warn);

  function cleanUp(): void {
    // The socket first: the disk may be slow, and the host's patience short.
    askingSocket.stopListening();
    journal.flushAtExit();
  }

  const finished = Promise.race([host.closed, shutdownRequested]).then(async () => {
    journal.close();
    await afterEarlierAsks(() => service.close());
    askingSocket.stopListening();
    await journal.saved();
    // The replies to the asks that just ended go out first.
    await nextTurn();
    askingSocket.disconnectAll();
    host.close();
  });
  return { finished, cleanUp };
}
