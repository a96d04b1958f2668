import { setImmediate as nextTurn } from "node:timers/promises";
import { LIMITS } from "../protocol/constants.ts";
import type { Params, Result } from "../protocol/schemas/methods.ts";
import type { Presenter } from "../protocol/schemas/screen.ts";
import { loadSharedSettings } from "../protocol/settings/shared.ts";
import { type Connection, connect } from "../protocol/wire/connection.ts";
import type { Serving, Streams } from "../protocol/wire/transport.ts";
import { AskService } from "./asks/ask-service.ts";
import { listJournal } from "./journal/listing.ts";
import { HOST } from "./questionnaire/places.ts";
import { askerMethods, ServedAsker } from "./roles/asker.ts";
import { Handshake, type Methods } from "./roles/handshake.ts";
import { screenMethods } from "./roles/screen.ts";
import { AskingSocket } from "./sockets/asking-socket.ts";
import { withDelayedEnd } from "./sockets/delayed-end.ts";
import { ScreenSocket, type ScreenSocketAccess } from "./sockets/screen-socket.ts";
import { warmUp } from "./warm-up.ts";

/** A sidecar inside its host opens the socket for other screens this late, so that the host's own paints first. */
const PAINT_FIRST_MS = 40;

interface ServeOptions {
  /** The sidecar runs inside a command that asks one call and starts no other asker. A kill ends both at once. */
  isInHost?: boolean;
}

/** Serves one host, and the askers and screens on the sockets that it opens for that host. */
export function serve(streams: Streams, { isInHost = false }: ServeOptions = {}): Serving {
  const warn = (message: string): void => host.notify("warning", { message });
  const service = new AskService({
    host: { connection: () => host, output: streams.output, place: HOST, client: () => hello?.client.name ?? "" },
    warn,
    followSettings,
    // A kill ends the host too, so nobody could resend its keys. Each key is therefore saved at once.
    writeDelayMs: isInHost ? 0 : undefined,
  });
  const { screens, journal } = service;
  screens.hostPid = isInHost ? process.pid : process.ppid;
  const [askingSocket, screenSocket] = [new AskingSocket(service), new ScreenSocket(service)];
  const handshake = new Handshake(service, ({ client, isHeadless }) => ({
    asker: new ServedAsker(service, host, isHeadless ? "socket" : "host", client.name),
    screen: screens.host,
  }));
  let requestShutdown = (): void => {};
  const shutdownRequested = new Promise<void>((resolve) => {
    requestShutdown = resolve;
  });

  let hello: Params<"initialize"> | undefined;
  let laterOffer: NodeJS.Timeout | undefined;
  let hasPainted = false;
  let settingsWarning: string | undefined;

  /** Reads the settings again, and warns of a fault that is new. */
  function reach(): ScreenSocketAccess {
    const { settings, warning } = loadSharedSettings();
    if (warning && warning !== settingsWarning) warn(warning);
    settingsWarning = warning;
    const shares = settings.share && hello?.share !== false;
    service.useNotifySettings(shares ? settings.notify : undefined);
    if (shares) return "announced";
    return screens.waitsForScreens ? "unlisted" : "closed";
  }

  /** Each question goes by the settings as they are when it is asked. */
  function followSettings(): void {
    // Until its first paint, a command that runs its sidecar inside itself has only just read the settings.
    if ((isInHost && !hasPainted) || !screens.takesAsks) return;
    const access = reach();
    // A host that waits for screens keeps its socket: its only screens are there, and it would not learn a new path.
    if (!screens.waitsForScreens) void screenSocket.offer(access);
  }

  /** A sidecar listens from when it first takes asks. */
  async function usePresenter(presenter: Presenter): Promise<Pick<Result<"initialize">, "socket" | "screenSocket">> {
    screens.usePresenter(screens.host, presenter);
    if (!screens.takesAsks) return {};
    if (isInHost) {
      const access = reach();
      laterOffer ??= setTimeout(() => {
        hasPainted = true;
        void screenSocket.offer(access);
      }, PAINT_FIRST_MS);
      return {};
    }
    // A new presenter has not shown the warning.
    settingsWarning = undefined;
    const [socket, offered] = await Promise.all([askingSocket.listen(hello?.socket), screenSocket.offer(reach())]);
    return { socket, screenSocket: screens.waitsForScreens ? offered : undefined };
  }

  async function initialize(params: Params<"initialize">): Promise<Result<"initialize">> {
    const result = handshake.accept(params);
    hello = params;
    screens.waitsForScreens = params.waitsForScreens ?? false;
    const sockets = usePresenter(params);
    if (params.showing) service.expectBack(params.showing);
    if (screens.takesAsks && !isInHost) setImmediate(warmUp);
    return { ...result, ...(await sockets) };
  }

  function configure({
    presenter,
    ...changes
  }: Params<"configure">): Result<"configure"> | Promise<Result<"configure">> {
    if (service.configure(changes)) askingSocket.announceConfiguration();
    const { configuration } = service;
    return presenter ? usePresenter(presenter).then(({ socket }) => ({ ...configuration, socket })) : configuration;
  }

  /** Runs a step after the earlier asks, which may be waiting for the journal. Intents do not go through here. */
  const afterEarlierAsks = <T>(step: () => T | Promise<T>): T | Promise<T> => journal.inOrder([], step);

  const methods: Methods<"host"> = {
    ...askerMethods(() => handshake.peer.asker),
    ...screenMethods(service, () => handshake.peer.screen),
    configure: (params) => handshake.peer && afterEarlierAsks(() => configure(params)),
    "journal/list": ({ limit }) => handshake.peer && listJournal(limit),
    "notify/test": () => handshake.peer && service.pushes.test(loadSharedSettings().settings.notify),
    "explain/progress"({ id, text }) {
      for (const { explainer } of service.queue.asks) explainer.progress(id, text);
    },
    ping: () => afterEarlierAsks(() => null),
    shutdown: () => requestShutdown(),
  };
  const input = withDelayedEnd(streams.input, () => journal.settled());
  const host: Connection = connect({ ...streams, input, maxFrameBytes: LIMITS.frameBytes }, { ...methods, initialize });

  function cleanUp(): void {
    // The sockets first: the disk may be slow, and the host's patience short.
    for (const socket of [screenSocket, askingSocket]) socket.stopListening();
    service.pushes.stop();
    journal.flushAtExit();
  }

  const finished = Promise.race([host.closed, shutdownRequested]).then(async () => {
    clearTimeout(laterOffer);
    journal.close();
    await afterEarlierAsks(() => service.close());
    for (const socket of [screenSocket, askingSocket]) socket.stopListening();
    await journal.saved();
    // The replies to the asks that just ended go out first.
    await nextTurn();
    for (const socket of [screenSocket, askingSocket]) socket.disconnectAll();
    host.close();
  });
  return { finished, cleanUp };
}
