// The CPU time and memory of all that runs in a scratch, and our own processes' share. Linux only.
import { commandOf, pidsInProc, privateMemory, readProc, statOf, threadTimes } from "../support/processes.js";

/** A hook lives for several of these, so little of its time goes uncounted. */
const LOOK_MS = 5;
const OUR_COMMAND = /\/sidecar\.cjs| hook (?:claude|codex|gemini|opencode)\b| mcp\b/;

/** Runs `work`. `cpu` is spent meanwhile, also by processes that have ended since, and `memory` is held afterwards. */
export async function usageDuring(scratch, work) {
  const strangers = new Set();
  const processes = new Map();
  const threads = new Map();

  function isInScratch(pid) {
    const environment = readProc(pid, "environ");
    // Codex gives an MCP server few variables, but HOME is among them.
    if (environment.split("\0").includes(`HOME=${scratch.env.HOME}`)) return true;
    // The environment is empty for a moment while a process starts another program.
    if (environment !== "") strangers.add(pid);
    return false;
  }

  function look(isFirst) {
    for (const pid of pidsInProc()) {
      if (strangers.has(pid) || !(processes.has(pid) || isInScratch(pid))) continue;
      const known = processes.get(pid) ?? { parent: Number(statOf(pid)[1]) };
      known.isOurs ||= OUR_COMMAND.test(commandOf(pid)) || processes.get(known.parent)?.isOurs;
      processes.set(pid, known);
      for (const [thread, ms] of threadTimes(pid)) {
        threads.set(thread, { pid, from: threads.get(thread)?.from ?? (isFirst ? ms : 0), to: ms });
      }
    }
  }

  look(true);
  const timer = setInterval(() => look(false), LOOK_MS);
  await work().finally(() => clearInterval(timer));
  look(false);

  function totals(amounts) {
    const sum = (some) => some.reduce((total, [, amount]) => total + amount, 0);
    return { all: sum(amounts), ours: sum(amounts.filter(([pid]) => processes.get(pid).isOurs)) };
  }
  return {
    cpu: totals([...threads.values()].map(({ pid, from, to }) => [pid, to - from])),
    memory: totals([...processes.keys()].map((pid) => [pid, privateMemory(pid)])),
  };
}
