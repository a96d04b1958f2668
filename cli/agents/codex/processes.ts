// Codex's processes, as the system tells of them. Linux has /proc for that, and macOS has `ps` and `lsof`.
import { execFile } from "node:child_process";
import { readdirSync, readlinkSync } from "node:fs";
import { uptime } from "node:os";
import { readProc, startOf } from "../../../protocol/state-folder/process-status.ts";

export interface CodexProcess {
  pid: number;
  /** `ps` does not keep the arguments apart, so these are split at spaces there. */
  words: string[];
}

const PROGRAM_MS = 5000;
const TICK_MS = 10;
const LISTENING = "0A";
const isCodex = (name: string): boolean => name.startsWith("codex");

/** A process may end while it is read, or belong to another user. */
function unlessGone<Value>(read: () => Value, otherwise: Value): Value {
  try {
    return read();
  } catch {
    return otherwise;
  }
}

const inProc = (path: string): string => readProc(path) ?? "";

const linesFrom = (program: string, args: string[]): Promise<string[]> =>
  new Promise((resolve) => {
    execFile(program, args, { timeout: PROGRAM_MS, maxBuffer: 2 ** 26 }, (_, output) => resolve(output.split("\n")));
  });

export async function codexProcesses(): Promise<CodexProcess[]> {
  if (process.platform === "darwin") {
    const lines = await linesFrom("/bin/ps", ["-xww", "-o", "pid=", "-o", "ucomm=", "-o", "args="]);
    const rows = lines.map((line) => line.trim().split(/\s+/));
    return rows.flatMap(([pid, name = "", ...words]) => (isCodex(name) ? { pid: Number(pid), words } : []));
  }
  return unlessGone(() => readdirSync("/proc"), [])
    .filter((pid) => Number(pid) > 0 && isCodex(inProc(`${pid}/comm`)))
    .map((pid) => ({ pid: Number(pid), words: inProc(`${pid}/cmdline`).split("\0") }));
}

/** The one of these processes that listens at this TCP port. */
export async function listenerAt(port: number, pids: number[]): Promise<number | undefined> {
  if (pids.length === 0) return undefined;
  if (process.platform === "darwin") {
    const args = ["-nPt", "-a", "-p", pids.join(), `-iTCP:${port}`, "-sTCP:LISTEN"];
    return Number((await linesFrom("/usr/sbin/lsof", args))[0]) || undefined;
  }
  const sockets = inProc("net/tcp")
    .split("\n")
    .map((line) => line.trim().split(/\s+/))
    .filter(([, address = "", , state]) => state === LISTENING && Number.parseInt(address.slice(-4), 16) === port)
    .map((columns) => `socket:[${columns[9]}]`);
  const holds = (pid: number, file: string): boolean =>
    sockets.includes(unlessGone(() => readlinkSync(`/proc/${pid}/fd/${file}`), ""));
  return pids.find((pid) => unlessGone(() => readdirSync(`/proc/${pid}/fd`), []).some((file) => holds(pid, file)));
}

/** In milliseconds since 1970. Linux counts a process's start in ticks since the boot. */
export function startedAt(pid: number): number {
  const start = startOf(pid) ?? 0;
  return process.platform === "darwin" ? start : Date.now() - uptime() * 1000 + start * TICK_MS;
}
