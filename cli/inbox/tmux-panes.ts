// The panes of the tmux that the inbox runs in. No other server is spoken to, since only an asker's variables name it.
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { terminalOf } from "../../protocol/state-folder/process-terminal.ts";

const REPLY_MS = 2000;

export async function tmux(...args: string[]): Promise<string[][]> {
  const { stdout } = await promisify(execFile)("tmux", args, { timeout: REPLY_MS });
  return stdout.split("\n").flatMap((line) => (line ? [line.split(" ")] : []));
}

/** Undefined if the inbox is outside tmux, or if its tmux has no other pane on this terminal. */
export async function paneOn(terminal: string): Promise<string | undefined> {
  const { TMUX, TMUX_PANE } = process.env;
  if (!TMUX) return undefined;
  const panes = await tmux("list-panes", "-a", "-F", "#{pane_id} #{pane_dead} #{pane_tty}").catch(() => []);
  const on = (path?: string): string | undefined => panes.find(([, dead, tty]) => dead === "0" && tty === path)?.[0];
  // A popup has no pane. An editor's terminal may have inherited the variables, and is not in tmux.
  const isInTmux = !TMUX_PANE || on(terminalOf(process.pid)?.path) === TMUX_PANE;
  return isInTmux && on(terminal) !== TMUX_PANE ? on(terminal) : undefined;
}

/** Undefined if the person has left the inbox's pane, since they may be typing in another by now. */
export async function commandToShow(pane: string): Promise<string[] | undefined> {
  const { TMUX_PANE } = process.env;
  const clients = await tmux("list-clients", "-F", "#{client_activity} #{pane_id} #{client_name}");
  const atInbox = clients.filter(([, shown]) => !TMUX_PANE || shown === TMUX_PANE);
  const [, , client] = atInbox.toSorted(([a], [b]) => Number(b) - Number(a))[0] ?? [];
  if (client) return ["switch-client", "-c", client, "-t", pane];
  // With no client, the pane is there when the person attaches again.
  return clients.length === 0 ? ["select-window", "-t", pane, ";", "select-pane", "-t", pane] : undefined;
}
