// Starts and ends the processes that belong to no host: the shared sidecar and the service.
import { closeSync, mkdirSync, openSync, readdirSync, readFileSync } from "node:fs";
import { devNull } from "node:os";
import { dirname, join, parse } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ownCommand } from "../install/own-command.ts";
import { sharedSettingsPath } from "../settings/shared.ts";
import { FIX_THE_FOLDER, stateDirectory } from "../state-folder/folders.ts";
import { isRunning } from "../state-folder/is-running.ts";
import { PRIVATE_FILE, PRIVATE_FOLDER } from "../state-folder/stored-file.ts";
import { messageOf } from "../wire/errors.ts";
import { SOCKET_VARIABLE } from "../wire/socket-paths.ts";
import { readServiceState } from "./service-state.ts";

const LOOK_MS = 10;
/** Just after a boot, a machine can be very busy. */
const START_MS = 30_000;
const EXIT_MS = 2000;
const LOG_CHARACTERS = 600;
const OF_THE_STARTER = [SOCKET_VARIABLE, "ASK_SIDECAR_LOG", "NODE_CHANNEL_FD", "CI", "PWD", "OLDPWD"];

type BackgroundName = "shared" | "service" | "codex";

/** For any process of ours that a host starts with its own `process.execPath`. */
export const NODE_VARIABLES = {
  // Under Bun or Electron, execPath is the host itself; these make it run a script.
  BUN_BE_BUN: "1",
  ELECTRON_RUN_AS_NODE: "1",
  // V8 parses in blocks of 32 KiB. glibc gives back a freed block only from this size on, and would keep 1.5 MB of them.
  MALLOC_MMAP_THRESHOLD_: "32768",
  // Otherwise each of V8's helper threads keeps freed memory of its own.
  MALLOC_ARENA_MAX: "1",
};

/** A process that was given a socket may be in a sandbox, which nothing that it starts could leave. */
export const mayStartInBackground = (): boolean => !process.env[SOCKET_VARIABLE];

const logPath = (name: BackgroundName): string => join(stateDirectory(), "logs", `${name}.log`);

/** The end of what that process last wrote to stderr. */
export function lastWordsOf(name: BackgroundName): string {
  try {
    return readFileSync(logPath(name), "utf8").trim().slice(-LOG_CHARACTERS);
  } catch {
    return "";
  }
}

/** The paths are made absolute, since a background process runs in another folder. */
function environment(): NodeJS.ProcessEnv {
  return {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !OF_THE_STARTER.includes(name))),
    ...NODE_VARIABLES,
    ...(process.env.ASK_SIDECAR_STATE_DIR && { ASK_SIDECAR_STATE_DIR: stateDirectory() }),
    ASK_SIDECAR_CONFIG: readServiceState()?.settings ?? sharedSettingsPath(),
  };
}

/** A child inherits what a shell left open, such as the lock of `flock`, unless something else takes that number. */
function covering(nothing: number): (number | "ignore")[] {
  // On Windows and macOS, libuv passes on only the files that it is given.
  const open = ["win32", "darwin"].includes(process.platform) ? [] : readdirSync("/dev/fd").map(Number);
  return Array.from({ length: Math.max(...open) - 2 }, (_, at) => (open.includes(at + 3) ? nothing : "ignore"));
}

function openLog(name: BackgroundName): number {
  try {
    mkdirSync(dirname(logPath(name)), PRIVATE_FOLDER);
    return openSync(logPath(name), "w", PRIVATE_FILE.mode);
  } catch (error) {
    throw new Error(`The state folder ${stateDirectory()} can't be written (${messageOf(error)}). ${FIX_THE_FOLDER}`);
  }
}

/** Runs a script of ours, apart from this process. Resolves once `isUp`, or throws the reason why it is not. */
export async function startInBackground(
  name: BackgroundName,
  args: [script: string, ...string[]],
  isUp: () => Promise<boolean>,
  env: NodeJS.ProcessEnv = environment(),
): Promise<void> {
  const { spawn } = await import("node:child_process");
  const [log, nothing] = [openLog(name), openSync(devNull, "r")];
  const child = spawn(...ownCommand(...args), {
    cwd: parse(stateDirectory()).root,
    env,
    stdio: ["ignore", "ignore", log, ...covering(nothing)],
    detached: true,
    windowsHide: true,
  });
  for (const file of [log, nothing]) closeSync(file);
  let ending: string | undefined;
  child.on("error", ({ message }) => (ending = `It could not be started: ${message}.`)).unref();
  child.on(
    "exit",
    (code, signal) => (ending = signal ? `It was killed by ${signal}.` : `It exited with code ${code}.`),
  );
  for (const deadline = Date.now() + START_MS; ; await sleep(LOOK_MS)) {
    // Note the failure before asking `isUp`, because our process also exits when it finds another one running.
    const failure = ending ?? (Date.now() > deadline ? `It was not ready after ${START_MS / 1000} s.` : undefined);
    if (await isUp()) return;
    if (failure === undefined) continue;
    child.kill("SIGKILL");
    // NODE_OPTIONS may name a module by a path from the starter's folder.
    if (env.NODE_OPTIONS) return startInBackground(name, args, isUp, { ...env, NODE_OPTIONS: undefined });
    throw new Error(lastWordsOf(name).replace(/^ask-sidecar: /gm, "") || failure);
  }
}

/** Resolves once the process is gone, even if it was frozen. */
export async function endProcess(pid: number): Promise<void> {
  for (const signal of ["SIGTERM", "SIGKILL"]) {
    try {
      process.kill(pid, signal);
    } catch {
      return;
    }
    for (const deadline = Date.now() + EXIT_MS; Date.now() < deadline; await sleep(LOOK_MS))
      if (!isRunning(pid)) return;
  }
}
