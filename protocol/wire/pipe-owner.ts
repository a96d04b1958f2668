// Any user of a Windows machine can list its pipes, and take the name of one that has closed. So a listener of ours holds
// a file named for its pipe, and no program of ours speaks on a pipe whose file is not held.
import { once } from "node:events";
import { createConnection, type Server, type Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { hold, isHeld } from "../state-folder/held-files.ts";
import { codeOf } from "./errors.ts";
import { USES_PIPES } from "./socket-paths.ts";

/** A listener of ours takes its file just after its pipe. */
const HOLDING_MS = 500;
const LOOK_MS = 10;

const nameOf = (pipe: string): string => pipe.replace(/^\\\\[.?]\\pipe\\/i, "");

const notOurs = (pipe: string): Error =>
  new Error(`${pipe} is taken by a program that is not this user's ask-sidecar, which is sent nothing`);

/** As `createConnection`. A stranger's pipe fails as a socket does at which nobody listens. */
export function connectPrivately(path: string): Socket {
  const socket = createConnection(path);
  if (!USES_PIPES) return socket;
  // Checked once connected, since we can't hold a pipe's name while a stranger has it. Queued writes come after this.
  return socket.once("connect", () => {
    if (isHeld(nameOf(path))) return;
    // `destroy(error)` would emit the error only after the caller has heard of the connection.
    socket.destroy().emit("error", Object.assign(notOurs(path), { code: "ECONNREFUSED" }));
  });
}

async function isSoonHeld(pipe: string): Promise<boolean> {
  for (let waited = 0; waited < HOLDING_MS && !isHeld(nameOf(pipe)); waited += LOOK_MS) await sleep(LOOK_MS);
  return isHeld(nameOf(pipe));
}

/**
 * Resolves with the function that lets go of the file, to be called before the server closes. Throws `EADDRINUSE` only if
 * another listener of ours has the pipe.
 */
export async function listenAtPipe(server: Server, pipe: string): Promise<() => void> {
  try {
    await once(server.listen(pipe), "listening");
  } catch (error) {
    throw codeOf(error) === "EADDRINUSE" && !(await isSoonHeld(pipe)) ? notOurs(pipe) : error;
  }
  try {
    return hold(nameOf(pipe));
  } catch (error) {
    server.close();
    throw error;
  }
}
