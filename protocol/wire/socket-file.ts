import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { lstatSync, mkdirSync, readdirSync, renameSync, rmSync } from "node:fs";
import type { Server } from "node:net";
import { basename, dirname, join } from "node:path";
import { whileClaimed } from "../state-folder/claims.ts";
import { digest } from "../state-folder/folders.ts";
import { isRunning } from "../state-folder/is-running.ts";
import { codeOf } from "./errors.ts";
import { isLive } from "./is-live.ts";
import { hostOfSocket, privacyFault, socketPath, USES_PIPES } from "./socket-paths.ts";

/** Named for the host, which outlasts a restart of its sidecar. */
export const newSocketPath = (): string =>
  socketPath(`${process.ppid}-${randomBytes(USES_PIPES ? 16 : 4).toString("hex")}`);

class SocketTaken extends Error {}

export const isTaken = (error: unknown): boolean => error instanceof SocketTaken || codeOf(error) === "EADDRINUSE";

const listen = (server: Server, path: string): Promise<unknown> => once(server.listen(path), "listening");

/** Two processes that both found a dead socket would otherwise each delete the other's new one. */
const replaceDead = (server: Server, path: string): Promise<unknown> =>
  whileClaimed(digest(path), async () => {
    if (await isLive(path)) throw new SocketTaken(`another sidecar is listening at ${path}`);
    rmSync(path, { force: true });
    return listen(server, path);
  });

async function bindOnce(server: Server, path: string): Promise<string | undefined> {
  const made = mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const fault = privacyFault(path);
  if (fault) throw new Error(fault);
  const existing = lstatSync(path, { throwIfNoEntry: false });
  if (existing && !existing.isSocket()) throw new Error(`${path} exists and is not a socket`);
  await (existing ? replaceDead : listen)(server, path);
  return made;
}

/**
 * Listens in a private folder, in place of a dead socket if need be, and resolves with the highest folder that it had
 * to make. Throws the reason why it can't.
 */
export function bind(server: Server, path: string): Promise<string | undefined> {
  // A sidecar that quits removes the folder when it is empty, which may be just after this one made it.
  return bindOnce(server, path).catch(() => bindOnce(server, path));
}

/** Changes when another file takes this path. Undefined when no file is there. */
export function identityOf(path: string): string | undefined {
  if (USES_PIPES) return undefined;
  try {
    const { dev, ino } = lstatSync(path, { bigint: true });
    return `${dev} ${ino}`;
  } catch {
    return undefined;
  }
}

function moved(from: string, to: string): boolean {
  try {
    renameSync(from, to);
    return true;
  } catch {
    return false;
  }
}

/** Closes a server whose file is gone. Node deletes whatever has the path then, even another sidecar's live socket. */
export function closeSparing(server: Server, path: string): void {
  const aside = `${path}.${process.pid}`;
  const wasTaken = moved(path, aside);
  server.close();
  if (wasTaken) moved(aside, path);
}

/** Whether a running process is in the middle of `closeSparing`, and will put the file back. */
export function isSetAside(path: string): boolean {
  try {
    const asides = readdirSync(dirname(path)).filter((name) => name.startsWith(`${basename(path)}.`));
    return asides.some((name) => isRunning(Number(name.split(".").at(-1))));
  } catch {
    return false;
  }
}

/** Removes the sockets of hosts that were killed together with their sidecars. */
export async function sweepBeside(path: string): Promise<void> {
  if (USES_PIPES) return;
  for (const name of readdirSync(dirname(path))) {
    const host = hostOfSocket(name);
    const other = join(dirname(path), name);
    if (host && !isRunning(host) && !(await isLive(other))) rmSync(other, { force: true });
  }
}
