import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { lstatSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { createConnection, type Server } from "node:net";
import { dirname, join } from "node:path";
import { privacyFault, socketPath, USES_PIPES } from "../protocol/paths.ts";
import { isRunning } from "./is-running.ts";

/** Named for the host, which outlasts a restart of its sidecar. */
export const newSocketPath = (): string =>
  socketPath(`${process.ppid}-${randomBytes(USES_PIPES ? 16 : 4).toString("hex")}`);

async function isLive(path: string): Promise<boolean> {
  const probe = createConnection(path);
  try {
    await once(probe, "connect");
    return true;
  } catch (error) {
    return !["ECONNREFUSED", "ENOENT"].includes((error as NodeJS.ErrnoException).code ?? "");
  } finally {
    probe.destroy();
  }
}

async function bindOnce(server: Server, path: string): Promise<void> {
  if (!USES_PIPES) {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    const fault = privacyFault(path);
    if (fault) throw new Error(fault);
    const existing = lstatSync(path, { throwIfNoEntry: false });
    if (existing && !existing.isSocket()) throw new Error(`${path} exists and is not a socket`);
    if (existing && (await isLive(path))) throw new Error(`another sidecar is listening at ${path}`);
    if (existing) rmSync(path, { force: true });
  }
  await once(server.listen(path), "listening");
}

/** Listens in a private folder, in place of a dead socket if need be. Throws the reason why it can't. */
export function bind(server: Server, path: string): Promise<void> {
  // A sidecar that quits removes the folder when it is empty, which may be just after this one made it.
  return bindOnce(server, path).catch(() => bindOnce(server, path));
}

/** Removes the sockets of hosts that were killed together with their sidecars. */
export async function sweepBeside(path: string): Promise<void> {
  if (USES_PIPES) return;
  for (const name of readdirSync(dirname(path))) {
    const host = /^(\d+)-[0-9a-f]{8}\.sock$/.exec(name)?.[1];
    const other = join(dirname(path), name);
    if (host && !isRunning(Number(host)) && !(await isLive(other))) rmSync(other, { force: true });
  }
}
