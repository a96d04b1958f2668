import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { olderSidecars } from "../../client/inbox/older-sidecars.ts";
import { trustedAnnouncements } from "../../client/inbox/sidecar-link.ts";
import { Sidecar } from "../../client/sidecar/sidecar.ts";
import { SocketAsker } from "../../client/sidecar/socket-asker.ts";
import { loadSharedSettings } from "../../protocol/settings/shared.ts";
import { messageOf } from "../../protocol/wire/errors.ts";
import { inboxPath } from "../../protocol/wire/socket-paths.ts";
import { Interruption } from "../exit.ts";
import { CLIENT, SIDECAR_SCRIPT } from "../own-sidecar.ts";
import { theme } from "../terminal/themes.ts";
import { hasTerminal } from "../terminal/tty.ts";
import type { InboxScreen } from "./inbox-screen.ts";

/** A frozen sidecar must not keep the others' questions off the screen. */
const FIRST_LIST_MS = 700;

async function refuseToOpen(socket: string): Promise<void> {
  const presence = await new SocketAsker(socket, CLIENT).inspect();
  if (presence.kind === "faulty") throw new Error(`The inbox can't open. ${presence.fault}`);
  try {
    trustedAnnouncements();
  } catch (error) {
    throw new Error(`The inbox can't open: ${messageOf(error)}`);
  }
  if (!hasTerminal()) throw new Error("The inbox needs a terminal. Run it in one, without redirecting stderr.");
}

export async function runInbox(): Promise<void> {
  const socket = inboxPath();
  await refuseToOpen(socket);
  const interruption = new Interruption();
  const quit = once(interruption.signal, "abort");
  const screenId = randomUUID();
  let ownSocket: string | undefined;
  // The panel takes as long to load as a sidecar takes to start, so they do that side by side.
  const loading: Promise<InboxScreen> = import("./inbox-screen.ts").then(({ InboxScreen }) => {
    const follow = (): void => own.watch(ownSocket !== undefined && loaded.waiting.isOpenAt(ownSocket));
    const loaded: InboxScreen = new InboxScreen(interruption, screenId, follow);
    return loaded;
  });
  let attached: Promise<void> | undefined;
  // For the headless askers. The inbox is a screen of it as of any other.
  const own = new Sidecar({
    script: SIDECAR_SCRIPT,
    client: CLIENT,
    presenter: { presents: "nothing" },
    socket,
    hello: { screenId, waitsForScreens: true, waitsForSocket: true },
    started: ({ screenSocket }) => {
      ownSocket = screenSocket;
      if (screenSocket) attached = loading.then(({ waiting }) => waiting.sidecars.attach(screenSocket)).catch(() => {});
    },
    handlers: { warning: ({ message }) => void loading.then(({ screen }) => screen.warn(message)) },
  });
  const starting = own.start();
  // It is reported below, once the terminal can be given back.
  starting.catch(() => {});
  const inbox = await loading;
  const { screen, waiting } = inbox;
  try {
    const [started] = await Promise.all([starting, Promise.race([waiting.sidecars.start(), sleep(FIRST_LIST_MS)])]);
    if (!started.socket || !started.screenSocket) {
      const fix = "Fix that, or name another folder in ASK_SIDECAR_STATE_DIR.";
      throw new Error(`The inbox can't listen${started.socket ? " for screens" : ` at ${socket}`}. ${fix}`);
    }
    await attached;
    const whose = loadSharedSettings().settings.share ? "Every agent's" : "Sharing is off, so only headless agents'";
    screen.print(`${theme.bold("The inbox is open.")} ${whose} questions appear here. Ctrl+C quits.\n`);
    inbox.ready();
    void olderSidecars(CLIENT).then(
      (sentences) => sentences.map((sentence) => screen.warn(sentence)),
      () => {},
    );
    await quit;
  } finally {
    await inbox.close();
    await own.stop();
  }
}
