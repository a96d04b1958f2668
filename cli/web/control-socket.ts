// The private socket of the one `ask-sidecar web` of a state folder. A second run speaks HTTP to the first there.

import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer, type IncomingMessage, request } from "node:http";
import { dirname } from "node:path";
import { json } from "node:stream/consumers";
import { isRecord } from "../../protocol/plain-data.ts";
import { digest, FIX_THE_FOLDER } from "../../protocol/state-folder/folders.ts";
import { webAnnouncementPath, webDirectory } from "../../protocol/state-folder/web-announcement.ts";
import { codeOf, isNobodyListening } from "../../protocol/wire/errors.ts";
import { connectPrivately } from "../../protocol/wire/pipe-owner.ts";
import { PrivateSocket } from "../../protocol/wire/private-socket.ts";
import { folderFault, privacyFault, socketIn } from "../../protocol/wire/socket-paths.ts";
import { complain, withFolderFix } from "../exit.ts";
import { HTTP_OPTIONS } from "./limits.ts";
import { failedReply, jsonReply, sendReply } from "./replies.ts";

/** Allows for a server that is still starting. */
const REPLY_MS = 10_000;
const RESTART_IT = "The server that runs is of another release. Restart it.";

const REQUESTS = ["link", "forget", "unpair", "test-push"] as const;
type ControlRequest = (typeof REQUESTS)[number];

const controlPath = (): string => socketIn(webDirectory(), "control", `web-${digest(webDirectory()).slice(0, 16)}`);

function checkPrivacy(): void {
  const path = controlPath();
  const fault =
    (existsSync(webDirectory()) && folderFault(webDirectory())) || (existsSync(dirname(path)) && privacyFault(path));
  if (fault) throw new Error(`${fault}. ${FIX_THE_FOLDER}`);
}

/** Resolves with the running server's reply, or with nothing if none runs. `id` is for `unpair`. */
export async function askRunningServer(
  what: ControlRequest,
  id?: string,
): Promise<Record<string, unknown> | undefined> {
  checkPrivacy();
  const signal = AbortSignal.timeout(REPLY_MS);
  try {
    const createConnection = () => connectPrivately(controlPath());
    const asking = request({ createConnection, method: "POST", path: id ? `/${what}/${id}` : `/${what}`, signal });
    const [response] = (await once(asking.end(), "response")) as [IncomingMessage];
    const reply = await json(response);
    if (response.statusCode === 200 && isRecord(reply)) return reply;
    throw new Error(isRecord(reply) ? `${reply.message}` : RESTART_IT);
  } catch (error) {
    if (signal.aborted) throw new Error("`ask-sidecar web` is running and does not reply. Continue it, or end it.");
    // A server that hangs up is quitting, so it counts as not running.
    if (isNobodyListening(error) || ["ECONNRESET", "EPIPE"].includes(codeOf(error) ?? "")) return undefined;
    throw new Error(withFolderFix(error));
  }
}

interface ControlListener {
  /** Resolves with nothing if this server is not going to run. */
  reply(what: ControlRequest, id: string): Promise<object | undefined>;
  /** The file with the page's address is missing, as after the state folder was deleted. */
  restore(): void;
  /** Another server started while the state folder was gone. */
  displaced(): void;
}

/**
 * Whoever listens here is the server of this state folder, so it resolves with nothing if another does. Closing it also
 * removes the file with the page's address.
 */
export async function openControlSocket(listener: ControlListener): Promise<{ close(): void } | undefined> {
  checkPrivacy();
  const server = createServer(HTTP_OPTIONS, async (asked, response) => {
    const [, name, id = ""] = (asked.url ?? "").split("/");
    const what = REQUESTS.find((each) => each === name);
    const outcome = what ? listener.reply(what, id) : Promise.reject(new Error(RESTART_IT));
    const reply = await outcome.then((value) => value && jsonReply(200, value), failedReply);
    if (reply) sendReply(asked, response, reply);
    else response.destroy();
  }).on("error", () => {});
  let isOpen = false;
  let fault: string | undefined;
  const socket = new PrivateSocket(server, {
    path: controlPath(),
    announcement: { path: webAnnouncementPath(), write: listener.restore },
    loss: `${webDirectory()} can't be used`,
    warn(message) {
      if (server.listening || isOpen) complain(message);
      else fault = message;
    },
    taken: () => isOpen && listener.displaced(),
  });
  isOpen = (await socket.open()) !== undefined;
  if (fault) throw new Error(`${fault} ${FIX_THE_FOLDER}`);
  if (!isOpen) return undefined;
  return {
    close() {
      socket.close();
      server.closeAllConnections();
    },
  };
}
