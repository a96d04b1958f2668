import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { SocketAsker } from "../../client/sidecar/socket-asker.ts";
import { until } from "./until.js";

/** Waits for the one socket in the scratch's private folder. */
export async function socketIn({ tmp }) {
  const folder = join(tmp, `ask-sidecar-${process.getuid()}`);
  return join(folder, await until(() => existsSync(folder) && readdirSync(folder)[0], `a socket in ${folder}`));
}

/** The names of the sockets, each of which starts with its host's pid. */
export function sockets(scratch) {
  try {
    return readdirSync(join(scratch.tmp, `ask-sidecar-${process.getuid()}`));
  } catch {
    return [];
  }
}

export const listensAgain = (socket) => until(() => new SocketAsker(socket, "test").probe(), `a sidecar at ${socket}`);
