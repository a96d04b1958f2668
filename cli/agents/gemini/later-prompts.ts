// When one message makes several edits, Gemini CLI asks for each in turn, and writes nothing until the last has ended.
// The next prompt is then the only sign that one was answered, so each hook leaves an empty file for the earlier ones.
import { mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stateDirectory } from "../../../protocol/state-folder/folders.ts";
import { isRunning } from "../../../protocol/state-folder/is-running.ts";
import { PRIVATE_FILE, PRIVATE_FOLDER } from "../../../protocol/state-folder/stored-file.ts";

/** Gemini asks for parallel calls at once, and those prompts wait together. No person answers this quickly. */
const TOGETHER_MS = 500;

/** Returns the function that tells whether this Gemini has shown a later prompt. */
export function watchForLaterPrompt(geminiPid: number, promptAt: number): () => boolean {
  const folder = join(stateDirectory(), "gemini-prompts");
  const marks = () =>
    readdirSync(folder).flatMap((name) => {
      const [pid, at] = /^(\d+)-(\d+)$/.exec(name)?.slice(1).map(Number) ?? [];
      return pid && at ? { name, pid, at } : [];
    });
  mkdirSync(folder, PRIVATE_FOLDER);
  writeFileSync(join(folder, `${geminiPid}-${promptAt}`), "", PRIVATE_FILE);
  // Only the newest mark of a running Gemini is of use.
  for (const { name, pid, at } of marks()) {
    if (pid === geminiPid ? at < promptAt : !isRunning(pid)) rmSync(join(folder, name), { force: true });
  }
  return () => marks().some(({ pid, at }) => pid === geminiPid && at > promptAt + TOGETHER_MS);
}
