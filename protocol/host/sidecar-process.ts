import { spawn } from "node:child_process";
import type { Socket } from "node:net";
import { tmpdir } from "node:os";
import { type Connection, connect, type Handlers } from "../connection.ts";

const EXIT_GRACE_MS = 1000;
const STDERR_KEPT = 600;

export interface SidecarProcess {
  connection: Connection;
  /** Resolves with the cause, in words for the user. */
  exited: Promise<string>;
  kill(cause: string): void;
}

/** Starts one sidecar. It does not keep the host alive, and it exits when the host's end of its stdin closes. */
export function spawnSidecar(script: string, handlers: Handlers): SidecarProcess {
  const child = spawn(process.execPath, [script], {
    // Under Bun or Electron, execPath is the host itself; these make it run a script.
    env: { ...process.env, BUN_BE_BUN: "1", ELECTRON_RUN_AS_NODE: "1" },
    // Bun would load the project's .env from the working directory.
    cwd: process.versions.bun ? tmpdir() : undefined,
    // In a process group of its own, it outlasts a hang-up long enough to save drafts and tell its askers.
    detached: process.platform !== "win32",
    windowsHide: true,
  });
  child.unref();
  for (const pipe of child.stdio) (pipe as Socket | null)?.unref?.();

  let stderr = "";
  child.stderr.on("data", (chunk: Buffer) => {
    stderr = (stderr + chunk.toString()).slice(-STDERR_KEPT);
  });
  let killedFor: string | undefined;
  const kill = (cause: string): void => {
    killedFor ??= cause;
    child.kill("SIGKILL");
  };
  const exited = new Promise<string>((resolve) => {
    child.on("error", (error) => resolve(`it could not start (${error.message})`));
    child.on("close", (code, signal) => {
      const ending = killedFor ?? (signal ? `it was killed by ${signal}` : `it exited with code ${code}`);
      resolve(stderr.trim() ? `${ending}: ${stderr.trim()}` : ending);
    });
  });

  const connection = connect({ input: child.stdout, output: child.stdin }, handlers);
  void connection.closed.then(async (cause) => {
    const lingering = setTimeout(kill, EXIT_GRACE_MS, `its connection broke (${cause})`);
    await exited;
    clearTimeout(lingering);
  });
  return { connection, exited, kill };
}
