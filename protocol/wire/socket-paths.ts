import { lstatSync, rmdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { digest, stateDirectory } from "../state-folder/folders.ts";

export const SOCKET_VARIABLE = "ASK_SIDECAR_SOCKET";
export const USES_PIPES = process.platform === "win32";
/** macOS allows 104 bytes, Linux 108, each with a closing zero. */
const MAX_SOCKET_PATH_BYTES = 103;

const fits = (path: string): boolean => Buffer.byteLength(path) <= MAX_SOCKET_PATH_BYTES;

/** The path of a socket in this user's private folder, below the first of `parents` that is short enough. */
export function socketPath(name: string, parents = [tmpdir()]): string {
  if (USES_PIPES) return `\\\\.\\pipe\\ask-sidecar-${name}`;
  const below = (parent: string): string => resolve(parent, `ask-sidecar-${process.getuid?.()}`, `${name}.sock`);
  return parents.map(below).find(fits) ?? below("/tmp");
}

/** A socket in `folder`, or where that path would be too long, one named `otherwise` below /tmp. */
export function socketIn(folder: string, name: string, otherwise: string): string {
  const path = join(folder, `${name}.sock`);
  return !USES_PIPES && fits(path) ? path : socketPath(otherwise, []);
}

/** Follows from the state folder alone, because TMPDIR may differ between the inbox and an agent. */
export function inboxPath(): string {
  const folder = join(stateDirectory(), "inbox");
  return socketIn(folder, "inbox", `inbox-${digest(join(folder, "inbox.sock")).slice(0, 16)}`);
}

/** A sidecar names its asking socket for its host's process id. */
export const hostOfSocket = (file: string): number | undefined =>
  Number(/^(\d+)-[0-9a-f]{8}\.sock$/.exec(file)?.[1]) || undefined;

/** Why a socket's folder can't be trusted, if it can't. Both ends check. */
export function privacyFault(socket: string): string | undefined {
  if (USES_PIPES) return undefined;
  return fits(socket) ? folderFault(dirname(socket)) : `${socket} is longer than a socket's path may be`;
}

/** Why a folder is not this user's alone, if it is not. Windows has no such modes. */
export function folderFault(folder: string): string | undefined {
  if (USES_PIPES) return undefined;
  try {
    const stats = lstatSync(folder);
    if (!stats.isDirectory()) return `${folder} is a link or a file, not a folder`;
    if (stats.uid !== process.getuid?.()) return `${folder} belongs to another user`;
    return stats.mode & 0o077 ? `${folder} is open to other users; its mode must be 0700` : undefined;
  } catch {
    return `${folder} can't be read`;
  }
}

/** Removes the folder that `socketPath` chose for a socket, once that is empty. */
export function removeEmptySocketFolder(socket: string): void {
  try {
    if (/^ask-sidecar-\d+$/.test(basename(dirname(socket)))) rmdirSync(dirname(socket));
  } catch {
    // Another sidecar's socket is still there.
  }
}

/** For the socket of a sidecar that could not remove it. */
export function removeSocket(socket: string): void {
  if (USES_PIPES) return;
  try {
    rmSync(socket, { force: true });
  } catch {
    // Askers pass over a dead socket.
  }
  removeEmptySocketFolder(socket);
}
