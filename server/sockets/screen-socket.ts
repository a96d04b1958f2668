import { randomUUID } from "node:crypto";
import type { Socket } from "node:net";
import { LIMITS } from "../../protocol/constants.ts";
import {
  announce,
  announcedNames,
  announcementPath,
  newAnnouncementName,
  removeAnnouncement,
  screenSocketPath,
} from "../../protocol/state-folder/announcements.ts";
import { isRunning } from "../../protocol/state-folder/is-running.ts";
import type { Connection, Handlers } from "../../protocol/wire/connection.ts";
import { isLive } from "../../protocol/wire/is-live.ts";
import type { AskService } from "../asks/ask-service.ts";
import { Handshake } from "../roles/handshake.ts";
import { screenMethods } from "../roles/screen.ts";
import { PeerSocket } from "./peer-socket.ts";

/** `unlisted` is for a host whose own screen attaches, and that shares with no other. */
export type ScreenSocketAccess = "closed" | "unlisted" | "announced";

/**
 * The prefix keeps a screen's id from clashing with the host's place, or with a built-in property such as `__proto__`.
 */
const placeNamed = (screenId: string): string => `screen ${screenId}`;

/** Removes the announcements of dead sidecars. An inbox does the same, but none may be running. */
async function sweepAnnouncements(): Promise<void> {
  for (const name of announcedNames()) {
    if (!isRunning(Number.parseInt(name, 10)) && !(await isLive(screenSocketPath(name)))) removeAnnouncement(name);
  }
}

/** The private socket where other screens attach. */
export class ScreenSocket extends PeerSocket {
  #access: ScreenSocketAccess = "closed";

  constructor(service: AskService) {
    super(service, LIMITS.screens);
  }

  /** Resolves with the socket's path, or with nothing if there is none. */
  async offer(access: ScreenSocketAccess): Promise<string | undefined> {
    if (access === this.#access) return access === "closed" ? undefined : this.opened;
    this.#access = access;
    this.stopListening();
    this.disconnectAll();
    if (access === "closed") return undefined;
    const name = newAnnouncementName();
    const write = (): void => {
      announce(name, this.service.isShared || undefined);
      // If the announcement went with the state folder, so did the journal.
      for (const { id, entry } of this.service.queue.asks) this.service.journal.saveSoon(id, entry);
    };
    setImmediate(() => sweepAnnouncements().catch(() => {}));
    return this.open({
      path: screenSocketPath(name),
      announcement: access === "announced" ? { path: announcementPath(name), write } : undefined,
      loss: "no inbox can show the questions asked here",
      // A state folder that can't be written has the journal's warning.
      ignoresDiskFaults: !this.service.screens.waitsForScreens,
    });
  }

  protected handlersFor(connection: () => Connection, socket: Socket): Handlers {
    const { screens } = this.service;
    const handshake = new Handshake(this.service, (hello) => {
      const screen = screens.attach({
        connection,
        output: socket,
        place: placeNamed(hello.screenId ?? randomUUID()),
        client: () => hello.client.name,
        isBehind: () => socket.writableNeedDrain,
      });
      screens.usePresenter(screen, hello);
      void connection().closed.then(() => screens.detach(screen));
      return screen;
    });
    socket.on("drain", () => screens.update());
    return { ...screenMethods(this.service, () => handshake.peer), initialize: (hello) => handshake.accept(hello) };
  }
}
