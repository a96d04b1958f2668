// opencode tells an MCP server nothing of the session that calls. So the plugin opens a socket for each running call of
// our tool, and tells the first who connects. A file would be simpler, but we never write a last message to disk.
import { mkdirSync } from "node:fs";
import { rm } from "node:fs/promises";
import { createServer } from "node:net";
import { join } from "node:path";
import { digest, stateDirectory } from "../../../protocol/state-folder/folders.ts";
import { privacyFault, USES_PIPES } from "../../../protocol/wire/socket-paths.ts";
import type { AskingSession } from "../asking-session.ts";
import { MESSAGES_VERSION } from "./plugin-messages.ts";

const ignore = (): void => {};

export const socketsFolder = (): string => join(stateDirectory(), "opencode");
export const removeCallSocket = (path: string): Promise<void> => rm(path).catch(ignore);

/** A socket's name is `PID_ARGUMENTS_PART`. Its digests are short, because its path has a limit. */
export const socketPrefix = (pid: number, args: unknown): string =>
  `${pid}_${digest(JSON.stringify(args)).slice(0, 12)}_`;

/** Runs inside opencode. Returns the function that closes the socket. */
export function offerSession(partID: string, args: unknown, session: AskingSession): () => void {
  if (USES_PIPES) return ignore;
  const path = join(socketsFolder(), `${socketPrefix(process.pid, args)}${digest(partID).slice(0, 6)}`);
  try {
    mkdirSync(socketsFolder(), { recursive: true, mode: 0o700 });
  } catch {
    return ignore;
  }
  if (privacyFault(path)) return ignore;
  const server = createServer((socket) => {
    socket.on("error", ignore).end(JSON.stringify({ version: MESSAGES_VERSION, ...session }));
    close();
  });
  function close(): void {
    server.close(ignore);
    void removeCallSocket(path);
  }
  server.on("error", ignore).listen(path).unref();
  return close;
}
