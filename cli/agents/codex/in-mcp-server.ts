// What our MCP server does for Codex. The daemon starts that server with a session, so the server keeps the adapter
// running.
import { once } from "node:events";
import { connect, type Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { noteError, noteFault } from "../../../client/waits/adapter-faults.ts";
import { startInBackground } from "../../../protocol/background/processes.ts";
import { MINUTE_MS } from "../../../protocol/result/waiting-words.ts";
import type { Params } from "../../../protocol/schemas/methods.ts";
import { whileClaimed } from "../../../protocol/state-folder/claims.ts";
import { isLive } from "../../../protocol/wire/is-live.ts";
import { CLI_SCRIPT } from "../../own-sidecar.ts";
import { Daemon } from "./daemon.ts";
import { adapterSocketPath, daemonSocketPath } from "./paths.ts";
import { codexProcesses } from "./processes.ts";
import { lastTextOf, originOfThread, readLastTurn, readThread, terminalOfThread } from "./threads.ts";

/** An adapter that dies this often within a minute is in a crash loop. */
const DEATHS = 5;
/** A daemon that is stopping closes the adapter's connection before it ends our server. */
const RESTART_MS = 250;
const ABOUT_MS = 1000;
/** A Codex that has one of these words on its command line has no terminal of its own. */
const NO_TERMINAL = ["exec", "e", "review", "app-server", "mcp"];
const NO_DAEMON =
  "A terminal ran without Codex's daemon, as it does with -c or --no-daemon. Only its ask_user could reach the inbox.";

let hasBegun = false;
let isInDaemon = false;

async function connected(): Promise<Socket | undefined> {
  const socket = connect(adapterSocketPath()).on("error", () => {});
  return once(socket, "connect").then(
    () => socket.resume().unref(),
    () => undefined,
  );
}

/** Resolves when the adapter has ended. */
async function holdAdapter(): Promise<void> {
  let ended: Promise<unknown> | undefined;
  async function isHeld(): Promise<boolean> {
    const socket = await connected();
    ended = socket && new Promise((resolve) => socket.on("close", resolve));
    return ended !== undefined;
  }
  await whileClaimed("codex-adapter", async () => {
    if (!(await isHeld())) await startInBackground("codex", [CLI_SCRIPT, "hook", "codex"], isHeld);
  });
  await ended;
}

async function keep(): Promise<void> {
  const parent = (await codexProcesses()).find(({ pid }) => pid === process.ppid)?.words;
  if (parent && !parent.some((word) => NO_TERMINAL.includes(word))) return noteFault("codex", NO_DAEMON);
  if (!parent?.includes("app-server") || !parent.some((word) => word.includes("unix://"))) return;
  isInDaemon = true;
  let deaths: number[] = [];
  while (await isLive(daemonSocketPath())) {
    if (deaths.length >= DEATHS) return noteFault("codex", `Its adapter ended ${DEATHS} times within a minute.`);
    await holdAdapter();
    deaths = [...deaths.filter((at) => performance.now() - at < MINUTE_MS), performance.now()];
    await sleep(RESTART_MS, undefined, { ref: false });
  }
}

export function keepAdapter(): void {
  // Node.js can't reach the daemon's socket on Windows.
  if (hasBegun || process.platform === "win32") return;
  hasBegun = true;
  keep().catch((error) => noteError("codex", "Its adapter could not be started", error));
}

/** The session's title, last message and terminal, for a question of our own tool. */
export async function aboutSession(
  threadId: string,
): Promise<Pick<Params<"ask">, "shownAs" | "background" | "process">> {
  if (!isInDaemon) return {};
  const daemon = new Daemon();
  const timer = setTimeout(() => daemon.close(), ABOUT_MS);
  try {
    await daemon.greet();
    const [thread, turn] = await Promise.all([readThread(daemon, threadId), readLastTurn(daemon, threadId)]);
    const pid = await terminalOfThread(daemon, thread);
    const background = lastTextOf(turn, "agentMessage");
    return { shownAs: originOfThread(thread), background, process: typeof pid === "number" ? { pid } : undefined };
  } catch {
    // The question is asked without these facts.
    return {};
  } finally {
    clearTimeout(timer);
    daemon.close();
  }
}
