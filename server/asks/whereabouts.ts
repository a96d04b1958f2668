// Where an asker is, for the lists. The asker names only a process, and the system tells the rest.
import { defined } from "../../protocol/plain-data.ts";
import type { Waiting } from "../../protocol/schemas/waiting.ts";
import { digest } from "../../protocol/state-folder/folders.ts";
import { statusOf } from "../../protocol/state-folder/process-status.ts";
import { ownSystem, type ProcessTerminal, terminalOf } from "../../protocol/state-folder/process-terminal.ts";
import type { Ask } from "./admission.ts";

export type Whereabouts = Pick<Waiting, "pid" | "terminal" | "pane" | "run">;

const RUN_CHARACTERS = 6;

/** An editor with a window of its own keeps the terminal that it was started from, in the background. */
const terminalOfHost = (pid: number): ProcessTerminal | undefined =>
  statusOf(pid)?.isInBackground ? undefined : terminalOf(pid);

/** `host` is the process that shows this sidecar's questions, if one does. On macOS this runs programs. */
export function whereaboutsOf({ side, process: given }: Ask, host: number | undefined): Whereabouts {
  // The id of a process in a container, or behind ssh, would name some other process here.
  const isHere = given?.system === undefined ? side === "host" : given.system === ownSystem();
  const named = isHere ? given?.pid : undefined;
  const asker = named ?? (side === "host" ? host : undefined);
  const own = named ? (side === "host" ? terminalOfHost : terminalOf)(named) : undefined;
  // An asker with no terminal, such as a subagent, is answered in its host's.
  const terminal = own ?? (host ? terminalOfHost(host) : undefined);
  const pid = terminal && !own ? host : asker;
  const identity = [asker ?? [given?.system, given?.pid], given?.session];
  const run = asker || given ? digest(JSON.stringify(identity)).slice(0, RUN_CHARACTERS) : undefined;
  return defined({ pid, terminal: terminal?.path, pane: terminal?.tmux?.pane, run });
}
