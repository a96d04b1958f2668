// Which terminal a process runs in. Only the system is believed, since a variable such as TMUX_PANE is inherited by
// programs that have long left that pane.
import { readFileSync, readlinkSync, statSync } from "node:fs";
import { hostname } from "node:os";
import { psFields, readProc, statOf } from "./process-status.ts";

export interface ProcessTerminal {
  /** Such as `/dev/pts/3`. */
  path: string;
  /** Absent unless the terminal itself is a pane of tmux. */
  tmux?: { pane: string; socket: string };
}

interface Ancestor {
  pid: number;
  parent: number;
  terminal: string | undefined;
}

const MOST_ANCESTORS = 32;

let system: string | undefined;

/** Names this system. Two processes get the same name only if a process id and a terminal mean the same to both. */
export function ownSystem(): string {
  try {
    system ??= [
      readFileSync("/proc/sys/kernel/random/boot_id", "utf8").trim(),
      readlinkSync("/proc/self/ns/pid"),
      statSync("/dev/pts").dev,
    ].join(" ");
    return system;
  } catch {
    // The name is read each time, since a Mac changes it with the network.
    return hostname();
  }
}

/** Reads Linux's number for a device. Terminals other than pseudo-terminals and consoles get no name. */
function terminalNumbered(device: number): string | undefined {
  const [major, minor] = [(device >> 8) & 0xfff, (device & 0xff) | ((device >> 12) & 0xfff00)];
  if (major === 136) return `/dev/pts/${minor}`;
  return major === 4 && minor < 64 ? `/dev/tty${minor}` : undefined;
}

function ancestorAt(pid: number): Ancestor {
  if (process.platform !== "darwin") {
    const [, parent, , , device] = statOf(pid);
    return { pid, parent: Number(parent), terminal: terminalNumbered(Number(device)) };
  }
  const [parent, name = "?"] = psFields(pid, ["ppid", "tty"]);
  return { pid, parent: Number(parent), terminal: name.startsWith("?") ? undefined : `/dev/${name}` };
}

/** The variables that the process was started with, each as `NAME=value`. */
function variablesOf(pid: number): string[] {
  if (process.platform === "darwin") return psFields(pid, ["command"], ["-E", "-ww"]);
  return readProc(`${pid}/environ`)?.split("\0") ?? [];
}

/** The pane that a process's variables name, if they name this server too. */
function paneOf(pid: number, server: number): ProcessTerminal["tmux"] {
  const variables = variablesOf(pid);
  const value = (name: string): string =>
    variables.findLast((variable) => variable.startsWith(`${name}=`))?.slice(name.length + 1) ?? "";
  const [, socket, named] = /^(.+),(\d+),-?\d+$/.exec(value("TMUX")) ?? [];
  const pane = value("TMUX_PANE");
  return socket && Number(named) === server && /^%\d{1,9}$/.test(pane) ? { pane, socket } : undefined;
}

/** Undefined for a process with no terminal, and on Windows. On macOS it runs a program several times. */
export function terminalOf(pid: number): ProcessTerminal | undefined {
  let next = ancestorAt(pid);
  const path = next.terminal;
  if (path === undefined) return undefined;
  const onTerminal: number[] = [];
  for (; next.terminal === path && onTerminal.length < MOST_ANCESTORS; next = ancestorAt(next.parent)) {
    onTerminal.unshift(next.pid);
  }
  // `next` has made the terminal. Its child has the variables as tmux set them, but macOS may hide those of a shell.
  for (const each of onTerminal) {
    const tmux = paneOf(each, next.pid);
    if (tmux) return { path, tmux };
  }
  return { path };
}
