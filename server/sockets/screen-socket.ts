import { randomUUID } from "node:crypto";
import type { Server, Socket } from "node:net";
import { LIMITS } from "../../protocol/constants.ts";
import type { Params, Result } from "../../protocol/schemas/methods.ts";
import { loadSharedSettings } from "../../protocol/settings/shared.ts";
import {
  announce,
  announcedNames,
  announcementPath,
  newAnnouncementName,
  removeAnnouncement,
  screenSocketPath,
} from "../../protocol/state-folder/announcements.ts";
import { isRunning } from "../../protocol/state-folder/is-running.ts";
import type { Connection } from "../../protocol/wire/connection.ts";
import { isLive } from "../../protocol/wire/is-live.ts";
import { PrivateSocket } from "../../protocol/wire/private-socket.ts";
import type { AskService } from "../asks/ask-service.ts";
import { Handshake } from "../asks/handshake.ts";
import { searchJournal } from "../journal/search.ts";
import type { Screen } from "../screens/screen.ts";
import { screenMethods } from "../screens/screen-methods.ts";
import { connectPeer, socketServer } from "./socket-server.ts";

/** `unlisted` is for a host whose own screen attaches, and that shares with no other. */
export type ScreenSocketAccess = "closed" | "unlisted" | "announced";

/** Apart from any other key of an object, whatever the id. */
const placeNamed = (screenId: string): string => `screen ${screenId}`;

/** For when no inbox runs that would. */
async function sweepAnnouncements(): Promise<void> {
  for (const name of announcedNames()) {
    if (!isRunning(Number.parseInt(name, 10)) && !(await isLive(screenSocketPath(name)))) removeAnnouncement(name);
  }
}

/** The private socket, where other screens attach. They can answer, and can neither ask nor change a setting. */
export class ScreenSocket {
  onPeerLeft: (() => void) | undefined;
  readonly #server: Server;
  readonly #service: AskService;
  readonly #warn: (message: string) => void;
  readonly #peers = new Set<Connection>();
  #open: { reach: ScreenSocketAccess; file: PrivateSocket; opened: Promise<string | undefined> } | undefined;

  constructor(service: AskService, warn: (message: string) => void) {
    this.#service = service;
    this.#warn = warn;
    this.#server = socketServer(LIMITS.screens, (socket) => this.#accept(socket));
  }

  get hasPeers(): boolean {
    return this.#peers.size > 0;
  }

  /** Resolves with the socket's path, or with nothing if there is none. */
  async offer(reach: ScreenSocketAccess): Promise<string | undefined> {
    if (reach === (this.#open?.reach ?? "closed")) return this.#open?.opened;
    this.stopListening();
    this.disconnectAll();
    if (reach === "closed") return undefined;
    const name = newAnnouncementName();
    const write = (): void => announce(name, this.#service.isShared || undefined);
    const file = new PrivateSocket(this.#server, {
      path: screenSocketPath(name),
      announcement: reach === "announced" ? { path: announcementPath(name), write } : undefined,
      warn: this.#warn,
      loss: "no inbox can show the questions asked here",
      // A state folder that can't be written has the journal's warning.
      ignoresDiskFaults: !this.#service.screens.waitsForScreens,
    });
    this.#open = { reach, file, opened: file.open() };
    setImmediate(() => sweepAnnouncements().catch(() => {}));
    return this.#open.opened;
  }

  stopListening(): void {
    this.#open?.file.close();
    this.#open = undefined;
  }

  disconnectAll(): void {
    for (const connection of this.#peers) connection.close();
  }

  #accept(socket: Socket): void {
    const { screens, journal } = this.#service;
    const handshake = new Handshake<Screen>(() => this.#service);
    const initialize = (params: Params<"initialize">): Result<"initialize"> =>
      handshake.accept(params, () => {
        const place = placeNamed(params.screenId ?? randomUUID());
        const isBehind = (): boolean => socket.writableNeedDrain;
        const screen = screens.attach({
          connection,
          output: socket,
          place,
          client: () => params.client.name,
          isBehind,
        });
        screens.usePresenter(screen, params);
        void connection.closed.then(() => screens.detach(screen));
        return screen;
      });
    const connection: Connection = connectPeer(socket, () => journal.settled(), {
      ...screenMethods(
        () => this.#service,
        () => handshake.peer,
      ),
      initialize,
      ping: () => null,
      "journal/search": (params) => handshake.peer && searchJournal(params, !loadSharedSettings().settings.share),
    });
    socket.on("drain", () => screens.update());
    this.#peers.add(connection);
    void connection.closed.then(() => {
      this.#peers.delete(connection);
      this.onPeerLeft?.();
    });
  }
}
