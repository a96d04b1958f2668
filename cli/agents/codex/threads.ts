// What the daemon tells of a thread: its name, its terminal, its last turn and its sandbox.

import { fieldsIn, isRecord, recordsIn, stringIn } from "../../../protocol/plain-data.ts";
import { withTitle } from "../../../protocol/result/summary.ts";
import { AGENT_TITLES } from "../titles.ts";
import type { Daemon, DaemonFields } from "./daemon.ts";
import { codexProcesses, listenerAt } from "./processes.ts";

export const LAST_TURN = { limit: 1, itemsView: "full" };
/** Each terminal serves its threads some tools of its own, as the MCP server with this name. */
const TERMINALS_SERVER = "codex_tui";

export const readThread = async (daemon: Daemon, threadId: string): Promise<DaemonFields> =>
  fieldsIn((await daemon.request("thread/read", { threadId })).thread);

export const readLastTurn = async (daemon: Daemon, threadId: string): Promise<DaemonFields> =>
  recordsIn((await daemon.request("thread/turns/list", { threadId, ...LAST_TURN })).data)[0] ?? {};

/** Whether the person talks to this thread. Others belong to a subagent, or write a title. */
export const isConversation = (thread: DaemonFields): boolean => !thread.parentThreadId && thread.ephemeral === false;

/** A subagent's terminal is that of the conversation which started it. */
export const conversationOf = (thread: DaemonFields): string =>
  String(thread.parentThreadId ? thread.sessionId : thread.id);

export function waitsForPerson(status: unknown): boolean {
  const { activeFlags } = fieldsIn(status);
  return Array.isArray(activeFlags) && activeFlags.length > 0;
}

export function lastTextOf(turn: DaemonFields, itemType: "agentMessage" | "plan"): string | undefined {
  const texts = recordsIn(turn.items).map(({ type, text }) => (type === itemType ? stringIn(text)?.trim() : ""));
  return texts.findLast(Boolean);
}

export function originOfThread(thread: DaemonFields): { name: string; cwd: string | undefined } {
  const title = [thread.agentNickname, thread.name ?? thread.preview].filter(stringIn).join(": ");
  return { name: withTitle(AGENT_TITLES.codex, title), cwd: stringIn(thread.cwd) };
}

/** Codex's sandbox refuses a command every socket, ours among them, only while it has no network access. */
export const keepsCommandsFromScreens = (sandbox: unknown): boolean =>
  isRecord(sandbox) && ["readOnly", "workspaceWrite"].includes(String(sandbox.type)) && sandbox.networkAccess === false;

/**
 * The process of the terminal that has this thread. The daemon does not say who follows a thread, but the port of the
 * terminal's own server does. A thread that was running when another terminal resumed it keeps the old port.
 */
export async function terminalOfThread(daemon: Daemon, thread: DaemonFields): Promise<number | "gone" | "unknown"> {
  const threadId = conversationOf(thread);
  const params = { threadId, serverName: TERMINALS_SERVER, detail: "toolsAndAuthOnly" };
  const servers = recordsIn((await daemon.request("mcpServerStatus/list", params)).data);
  const origin = stringIn(servers.find(({ name }) => name === TERMINALS_SERVER)?.httpOrigin);
  const port = Number(/^http:\/\/127\.0\.0\.1:(\d+)$/.exec(origin ?? "")?.[1]);
  if (!port) return "unknown";
  const running = await codexProcesses();
  const pids = running.map(({ pid }) => pid);
  const resumer = running.find(({ words }) => words.includes("resume") && words.includes(threadId));
  return (await listenerAt(port, pids)) ?? resumer?.pid ?? "gone";
}
