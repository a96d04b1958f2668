import { type ChildProcess, spawn } from "node:child_process";
import type { Socket } from "node:net";
import { tmpdir } from "node:os";
import { NODE_VARIABLES } from "../../protocol/background/processes.ts";
import { ownCommand } from "../../protocol/install/own-command.ts";
import type { Params, Result } from "../../protocol/schemas/methods.ts";
import { removeAnnouncementsOf } from "../../protocol/state-folder/announcements.ts";
import {
  type Connection,
  connectSupervised,
  type Handlers,
  type SupervisedConnection,
} from "../../protocol/wire/connection.ts";
import { trace, traceFile } from "../../protocol/wire/trace.ts";
import { cluesIn } from "../../protocol/wire/trace-fields.ts";

const EXIT_GRACE_MS = 1000;
const STDERR_KEPT = 600;
const FROZEN_AFTER_CHECKS = { running: 3, starting: 20 };

/** NODE_OPTIONS names a module by a relative path, and the sidecar starts in another folder than its host did. */
let preloadIsMissing = false;

export interface SidecarProcess {
  connection: SupervisedConnection;
  ready: Promise<Result<"initialize">>;
  /** Resolves with the cause, in words for the user. */
  exited: Promise<string>;
  /** The cause goes into the trace, and the detail only to the user. */
  kill(cause: string, detail?: string): void;
  /** Call it about once a second. It kills a sidecar that has stopped replying. */
  checkAlive(): void;
}

/** Counts checks rather than time, so that a host that was suspended does not blame its sidecar. */
function livenessCheck(connection: Connection, ready: Promise<unknown>, kill: SidecarProcess["kill"]): () => void {
  let limit = FROZEN_AFTER_CHECKS.starting;
  let unanswered = 0;
  ready.then(
    () => {
      limit = FROZEN_AFTER_CHECKS.running;
      unanswered = 0;
    },
    () => {},
  );
  return () => {
    if (++unanswered > limit) kill("it stopped responding");
    if (unanswered > 1) return;
    connection.request("ping", {}).then(
      () => {
        unanswered = 0;
      },
      () => {},
    );
  };
}

/** How a host spawns any script of ours. */
export const besideHost = (env?: NodeJS.ProcessEnv) => ({
  env: { ...process.env, ...NODE_VARIABLES, ...env },
  // Bun would load the project's .env from the working directory.
  cwd: process.versions.bun ? tmpdir() : undefined,
  // In a process group of its own, it is spared the host's Ctrl+C, and outlasts a hang-up long enough to save drafts.
  // Windows would otherwise kill it together with its host.
  detached: true,
  windowsHide: true,
});

/** Returns the function that gives the end of what the child has written to stderr. */
export function followStderr(child: ChildProcess, characters: number): () => string {
  let stderr = "";
  child.stderr?.on("data", (chunk: Buffer) => {
    stderr = (stderr + chunk.toString()).slice(-characters);
  });
  return () => stderr.trim();
}

/** Starts one sidecar. It does not keep the host alive, and it exits when the host's end of its stdin closes. */
export function spawnSidecar(script: string, hello: Params<"initialize">, handlers: Handlers): SidecarProcess {
  // First, so that a trace which can't be written is not handed on for a second warning.
  trace("sidecar start", { withoutNodeOptions: preloadIsMissing || undefined });
  const env = { ASK_SIDECAR_LOG: traceFile() ?? "", ...(preloadIsMissing && { NODE_OPTIONS: "" }) };
  const child = spawn(...ownCommand(script), besideHost(env));
  child.unref();
  for (const pipe of child.stdio) (pipe as Socket | null)?.unref?.();

  const lastWords = followStderr(child, STDERR_KEPT);
  let killedFor: { cause: string; detail?: string } | undefined;
  const kill = (cause: string, detail?: string): void => {
    killedFor ??= { cause, detail };
    child.kill("SIGKILL");
  };
  const exited = new Promise<string>((resolve) => {
    function report(cause: string, detail?: string): void {
      const stderr = lastWords();
      trace("sidecar end", { sidecar: child.pid, cause, clues: cluesIn(`${detail} ${stderr}`) });
      preloadIsMissing ||= stderr.includes("MODULE_NOT_FOUND");
      resolve(`${cause}${detail ? ` (${detail})` : ""}${stderr && `: ${stderr}`}`);
    }
    child.on("error", (error) => report("it could not start", error.message));
    child.on("close", (code, signal) => {
      // On Windows, a kill by another process shows only as an exit code.
      if (code !== 0) removeAnnouncementsOf(child.pid);
      const ending = signal ? `it was killed by ${signal}` : `it exited with code ${code}`;
      report(killedFor?.cause ?? ending, killedFor?.detail);
    });
  });

  const connection = connectSupervised({ input: child.stdout, output: child.stdin }, handlers);
  void connection.closed.then(async (cause) => {
    const lingering = setTimeout(kill, EXIT_GRACE_MS, "its connection broke", cause);
    await exited;
    clearTimeout(lingering);
  });
  const ready = connection.request("initialize", hello);
  return { connection, ready, exited, kill, checkAlive: livenessCheck(connection, ready, kill) };
}
