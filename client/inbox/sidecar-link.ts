// A screen's connection to one sidecar that is not its own.
import { once } from "node:events";
import { existsSync } from "node:fs";
import type { Params, Result } from "../../protocol/schemas/methods.ts";
import type { ScreenFields } from "../../protocol/schemas/screen.ts";
import {
  announcedNames,
  announcementPath,
  readAnnouncement,
  removeAnnouncement,
  screensDirectory,
} from "../../protocol/state-folder/announcements.ts";
import { FIX_THE_FOLDER } from "../../protocol/state-folder/folders.ts";
import { type Connection, connect, type Handlers } from "../../protocol/wire/connection.ts";
import { isNobodyListening } from "../../protocol/wire/errors.ts";
import { connectPrivately } from "../../protocol/wire/pipe-owner.ts";
import { folderFault, privacyFault } from "../../protocol/wire/socket-paths.ts";
import { shakeHands } from "../sidecar/greeting.ts";

export type ScreenHello = ScreenFields & Pick<Params<"initialize">, "client">;

export interface SidecarLink {
  connection: Connection;
  /** Rejects if the sidecar refuses this screen, or is of another release. */
  initialized: Promise<Result<"initialize">>;
}

/** Throws, with the fix, if what is in the folder can't be trusted. */
export function trustedAnnouncements(): string[] {
  const fault = existsSync(screensDirectory()) && folderFault(screensDirectory());
  if (fault) throw new Error(`${fault}. ${FIX_THE_FOLDER}`);
  return announcedNames();
}

/** Undefined if it has been withdrawn. */
export async function announcedSocket(name: string): Promise<string | undefined> {
  const reading = await readAnnouncement(name);
  if (reading.kind === "found") return reading.stored.socket;
  if (reading.kind === "missing") return undefined;
  throw new Error(`${announcementPath(name)} can't be read: ${reading.cause}`);
}

/** Undefined if nobody listens there. The announcement of this `name` is then swept. */
export async function openLink(
  path: string,
  name: string,
  hello: ScreenHello,
  handlers: Handlers,
): Promise<SidecarLink | undefined> {
  const fault = existsSync(path) && privacyFault(path);
  if (fault) throw new Error(fault);
  const socket = connectPrivately(path);
  try {
    await once(socket, "connect");
  } catch (error) {
    if (!isNobodyListening(error)) throw error;
    removeAnnouncement(name);
    return undefined;
  }
  const connection = connect({ input: socket, output: socket }, handlers);
  // After what was sent last. A sidecar that is frozen would never close its end.
  void connection.closed.then(() => socket.destroySoon());
  return { connection, initialized: shakeHands(connection, hello) };
}

/** For the person. An announcement's name starts with the sidecar's process id. */
export const leftOut = (name: string, cause: string): string =>
  `The questions of the sidecar with process id ${Number.parseInt(name, 10)} are left out: ${cause.replace(/\.$/, "")}.`;
