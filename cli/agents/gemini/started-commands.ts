// Gemini CLI writes nothing between a Yes and the end of the command. The command's process is the only sign.
import { spawnSync } from "node:child_process";
import { readProc } from "../../../protocol/state-folder/process-status.ts";

/** Linux has the text in a file, which costs less than a program. */
const fromProc = (path: string, program: string, ...args: string[]): string =>
  readProc(path) ?? spawnSync(program, args, { encoding: "utf8" }).stdout ?? "";

const childrenOf = (pid: number): string[] =>
  fromProc(`${pid}/task/${pid}/children`, "pgrep", "-P", `${pid}`).match(/\d+/g) ?? [];

/** Gemini gives each command a process group of its own, and its hooks none. */
function leadsGroup(pid: string): boolean {
  try {
    return process.kill(-Number(pid), 0);
  } catch {
    return false;
  }
}

/** Returns the function that tells whether Gemini has started this command since now. */
export function watchForCommand(geminiPid: number, command: string): () => boolean {
  const before = new Set(childrenOf(geminiPid));
  // `ps` rewrites line breaks and other unprintable characters.
  const start = /[!-~][ -~]*/.exec(command)?.[0].trim() ?? "";
  const runsIt = (pid: string): boolean =>
    fromProc(`${pid}/cmdline`, "ps", "-ww", "-o", "args=", "-p", pid).includes(start);
  return () => childrenOf(geminiPid).some((pid) => !before.has(pid) && leadsGroup(pid) && runsIt(pid));
}
