import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { until } from "./until.js";

const HAS_PROC = existsSync("/proc/self/stat");

/** Empty once the process is gone. */
export function readProc(pid, file) {
  try {
    return readFileSync(`/proc/${pid}/${file}`, "utf8");
  } catch {
    return "";
  }
}

/** The fields of /proc/PID/stat after the name, which may hold spaces. */
export const statOf = (pid) => readProc(pid, "stat").split(") ").at(-1).split(" ");

export const pidsInProc = () => readdirSync("/proc").map(Number).filter(Number.isInteger);

function ps(...args) {
  return execFileSync("ps", args, { encoding: "utf8", maxBuffer: 2 ** 26 });
}

/** Every living process. A zombie counts as gone, since a container may have nothing that reaps it. */
function processTable() {
  const rows = HAS_PROC
    ? pidsInProc().map((pid) => [pid, ...statOf(pid)])
    : ps("-axo", "pid=,state=,ppid=")
        .split("\n")
        .map((line) => line.trim().split(/\s+/));
  return rows
    .filter(([, state]) => /^[^ZX]/.test(state ?? ""))
    .map(([pid, , parent]) => ({ pid: Number(pid), parent: Number(parent) }));
}

const isAlive = (pid) => (HAS_PROC ? /^[^ZX]/.test(statOf(pid)[0]) : processTable().some((row) => row.pid === pid));

export function commandOf(pid) {
  if (HAS_PROC) return readProc(pid, "cmdline").replaceAll("\0", " ").trim();
  return isAlive(pid) ? ps("-wwo", "command=", "-p", `${pid}`).trim() : "";
}

/** Children first, then their descendants. */
export function descendants(pid, table = processTable()) {
  const children = table.filter(({ parent }) => parent === pid).map((row) => row.pid);
  return [...children, ...children.flatMap((child) => descendants(child, table))];
}

/** The processes that inherited `NAME=value`, orphans included. Finds none without /proc. */
export function processesWithVariable(name, value) {
  if (!HAS_PROC) return [];
  // A zombie's environment is empty.
  return pidsInProc().filter(
    (pid) => pid !== process.pid && readProc(pid, "environ").split("\0").includes(`${name}=${value}`),
  );
}

function stdinOf(pid) {
  try {
    return readlinkSync(`/proc/${pid}/fd/0`);
  } catch {
    return undefined;
  }
}

/** Those of `pid` and its descendants whose stdin is this terminal. Finds none without /proc. */
export const readersOf = (device, pid) =>
  HAS_PROC ? [pid, ...descendants(pid)].filter((each) => stdinOf(each) === device) : [];

/** Whether it runs, or waits for a core or the disk. One that sleeps has read the input that it listens for. */
export const isBusy = (pid) => /^[RD]/.test(statOf(pid)[0]);

export const sidecarsBelow = (pid) =>
  descendants(pid).filter((child) => /sidecar\.cjs$|serve --stdio$/.test(commandOf(child)));

/** Waits for a sidecar below `pid`. After killing one, pass its pid as `otherThan`. */
export const sidecarOf = (pid, otherThan) =>
  until(() => sidecarsBelow(pid).find((sidecar) => sidecar !== otherThan), `a sidecar below process ${pid}`);

export const waitUntilGone = (...pids) =>
  until(
    () => !pids.some(isAlive),
    () => `the end of: ${pids.filter(isAlive).map(commandOf).join("; ")}`,
  );

/** Does nothing when the process is already gone. */
export function signal(pid, name) {
  try {
    process.kill(pid, name);
  } catch (error) {
    if (error.code !== "ESRCH") throw error;
  }
}

/** Kills these processes with all their descendants. */
export function killTrees(...roots) {
  const table = roots.length > 0 ? processTable() : [];
  const pids = roots.flatMap((pid) => [pid, ...descendants(pid, table)]);
  for (const pid of pids) signal(pid, "SIGKILL");
  return waitUntilGone(...pids);
}

const numberAfter = (label, text) => Number(text.match(new RegExp(`^${label}:\\s+(\\d+)`, "m"))?.[1] ?? 0);

/**
 * Bytes of resident memory that no file backs. The program's own pages are left out, since whether they count as
 * private depends on what else is running. Without /proc it is all resident memory.
 */
export const privateMemory = (pid) =>
  1024 *
  (HAS_PROC ? numberAfter("Anonymous", readProc(pid, "smaps_rollup")) : Number(ps("-o", "rss=", "-p", `${pid}`)));

/** `[thread, ms]`: the CPU time so far of each thread that still runs. Linux only. */
export function threadTimes(pid) {
  try {
    return readdirSync(`/proc/${pid}/task`).flatMap((thread) => {
      const [nanoseconds] = readProc(pid, `task/${thread}/schedstat`).split(" ");
      return nanoseconds ? [[thread, nanoseconds / 1e6]] : [];
    });
  } catch {
    return [];
  }
}

/** CPU time and wake-ups so far, over all threads. Linux only. */
export function activity(pid) {
  const threads = readdirSync(`/proc/${pid}/task`);
  const total = (read) => threads.reduce((sum, thread) => sum + read(`task/${thread}`), 0);
  return {
    cpuMs: threadTimes(pid).reduce((sum, [, ms]) => sum + ms, 0),
    wakeUps: total((task) => numberAfter("voluntary_ctxt_switches", readProc(pid, `${task}/status`))),
  };
}
