// Runs `notify.command`. No error quotes it, since it may hold a token.
import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import type { Socket } from "node:net";
import { setImmediate as nextTurn } from "node:timers/promises";
import { NODE_VARIABLES } from "../../protocol/background/processes.ts";
import { sharedSettingsFolder, withoutTilde } from "../../protocol/settings/shared.ts";
import { codeOf } from "../../protocol/wire/errors.ts";
import type { PushEvent } from "./event.ts";

const STDERR_KEPT = 300;
/** The command gets its own process group, so that its children can be killed with it. */
const hasOwnGroup = process.platform !== "win32";

export class CommandFailed extends Error {
  /** The end of its stderr, which may quote a token too. */
  output = "";
}

function kill(child: ChildProcess): void {
  try {
    if (hasOwnGroup && child.pid) process.kill(-child.pid, "SIGKILL");
    else child.kill("SIGKILL");
  } catch {
    // It has just ended.
  }
}

function cannotStart(error: unknown): never {
  const fix = "Give the full path of an executable file first, and each argument as an item of its own.";
  throw new Error(`Its program can't be started (${codeOf(error)}). ${fix}`);
}

export async function runCommand(command: string[], event: PushEvent, signal: AbortSignal): Promise<void> {
  // Node's own `spawn` can't start a .cmd file on Windows, which is what npm installs a command as.
  const { spawn } = await import("cross-spawn");
  signal.throwIfAborted();
  const [program = "", ...args] = command.map(withoutTilde);
  // These are for the sidecar's own start. Two of them would make a Bun or Electron program run a script.
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !(name in NODE_VARIABLES)));
  const options = { cwd: sharedSettingsFolder(), env, detached: hasOwnGroup, windowsHide: true };
  let stderr = "";
  let stop = (): void => {};
  // `spawn` throws for some causes, and emits the others.
  async function run(): Promise<unknown[]> {
    const child = spawn(program, args, { ...options, stdio: ["pipe", "ignore", "pipe"] });
    const exit = once(child, "exit");
    stop = () => kill(child);
    signal.addEventListener("abort", stop);
    // What it leaves running may hold the pipes open for good.
    for (const pipe of [child.stdin, child.stderr]) (pipe as Socket | null)?.on("error", () => {}).unref();
    child.stderr?.setEncoding("utf8").on("data", (text: string) => {
      stderr = (stderr + text).slice(-STDERR_KEPT);
    });
    child.stdin?.end(`${JSON.stringify(event)}\n`);
    return exit;
  }
  const [code, killedBy] = await run()
    .catch(cannotStart)
    .finally(() => signal.removeEventListener("abort", stop));
  if (code === 0) return;
  // Its last words may be read after its exit.
  await nextTurn();
  const ending = killedBy ? `was killed by ${killedBy}` : `exited with code ${code}`;
  throw Object.assign(new CommandFailed(`It ${ending}. Make it exit with 0 once it has read the event.`), {
    output: stderr.trim(),
  });
}
