// Finds the session that has called our MCP server, at the plugin's socket for the call's arguments.
import { readdir } from "node:fs/promises";
import { connect } from "node:net";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { isRecord } from "../../../protocol/plain-data.ts";
import { isRunning } from "../../../protocol/state-folder/is-running.ts";
import { folderFault } from "../../../protocol/wire/socket-paths.ts";
import type { AskingSession, SessionFinder } from "../asking-session.ts";
import { removeCallSocket, socketPrefix, socketsFolder } from "./call-sockets.ts";
import { MESSAGES_VERSION } from "./plugin-messages.ts";

const isSession = (value: unknown): value is AskingSession =>
  isRecord(value) &&
  value.version === MESSAGES_VERSION &&
  [value.id, value.title, value.lastMessage].every((field) => field === undefined || typeof field === "string");

/** The search also removes the sockets of an opencode that was killed. */
export const findOpencodeSessions: SessionFinder = async (call) => {
  if (folderFault(socketsFolder())) return [];
  const prefix = socketPrefix(process.ppid, call.arguments);
  const found = (await readdir(socketsFolder())).map(async (name) => {
    const path = join(socketsFolder(), name);
    if (!isRunning(Number.parseInt(name, 10))) await removeCallSocket(path);
    if (!name.startsWith(prefix)) return [];
    const told = await json(connect(path).unref()).catch(() => undefined);
    // A socket that tells nothing may still be the caller's, so it counts.
    return isSession(told) ? told : {};
  });
  return (await Promise.all(found)).flat();
};
