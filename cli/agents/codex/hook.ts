// `ask-sidecar hook codex`: the adapter. It is one more client of Codex's daemon, and serves all of its threads.
import { createServer, type Socket } from "node:net";
import { noteError, noteFault } from "../../../client/waits/adapter-faults.ts";
import { fieldsIn, stringIn } from "../../../protocol/plain-data.ts";
import { PrivateSocket } from "../../../protocol/wire/private-socket.ts";
import { Daemon, type DaemonMessage, DaemonRefusal } from "./daemon.ts";
import { adapterSocketPath } from "./paths.ts";
import { isConversation, readThread, terminalOfThread } from "./threads.ts";
import { WatchedThread } from "./watched-thread.ts";

export default async function runAdapter(): Promise<void> {
  const threads = new Map<string, WatchedThread>();
  /** Each of our MCP servers in the daemon holds a connection, to learn of the adapter's death. */
  const keepers = new Set<Socket>();
  const daemon = new Daemon(hear);

  function failed(error: unknown): void {
    if (!daemon.isOpen) return;
    if (error instanceof DaemonRefusal) noteFault("codex", error.message);
    else noteError("codex", "Its adapter failed", error);
  }

  function endIfUnneeded(): void {
    if (keepers.size === 0 && threads.size === 0) daemon.close();
  }

  function watch(id: string): WatchedThread {
    const thread = threads.get(id) ?? new WatchedThread(daemon, id, failed);
    threads.set(id, thread);
    return thread;
  }

  /** After `/new` or `/resume`, a terminal has left its earlier conversation. The daemon says so only a minute later. */
  async function withdrawEarlier(id: string): Promise<void> {
    const earlier = [...threads.values()].filter(({ idleTerminal }) => idleTerminal);
    const thread = earlier.length > 0 && (await readThread(daemon, id));
    // A side chat is attached to the conversation beside it.
    if (!thread || !isConversation(thread) || thread.attachedToThreadId) return;
    const terminal = await terminalOfThread(daemon, thread);
    for (const each of earlier) if (each.idleTerminal === terminal) each.withdrawEndedTurn();
  }

  function hear(message: DaemonMessage): void {
    const { method, params } = message;
    const id = stringIn(params.threadId ?? fieldsIn(params.thread).id);
    const isLoaded = method === "thread/status/changed" && fieldsIn(params.status).type !== "notLoaded";
    if (id === undefined) return;
    if (!threads.has(id) && (isLoaded || method === "thread/started")) {
      watch(id);
      // The daemon may not be ready to tell of a new thread. An earlier row then leaves when its thread is unloaded.
      withdrawEarlier(id).catch(() => {});
    }
    threads.get(id)?.hear(message);
    if (method === "thread/status/changed" && !isLoaded && threads.delete(id)) endIfUnneeded();
  }

  const server = createServer((keeper) => {
    keepers.add(keeper.resume());
    keeper.on("error", () => {});
    keeper.on("close", () => keepers.delete(keeper) && endIfUnneeded());
  });
  const socket = new PrivateSocket(server, {
    path: adapterSocketPath(),
    loss: "its adapter can't run",
    warn: (message) => noteFault("codex", message),
    taken: () => daemon.close(),
  });

  try {
    await daemon.greet();
    if (!(await socket.open())) return;
    const { data } = await daemon.request("thread/loaded/list", {});
    for (const id of Array.isArray(data) ? data : []) watch(String(id)).catchUp().catch(failed);
    await daemon.closed;
  } catch (error) {
    failed(error);
  } finally {
    socket.close();
    // The shared sidecar withdraws the waits of an asker that has gone.
    process.exit(0);
  }
}
