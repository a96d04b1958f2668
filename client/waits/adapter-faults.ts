// An adapter must not disturb its agent, so it leaves its faults here for `doctor`. Only each agent's latest is kept.
import { existsSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { stateDirectory } from "../../protocol/state-folder/folders.ts";
import { PRIVATE_FILE, PRIVATE_FOLDER } from "../../protocol/state-folder/stored-file.ts";
import { trace } from "../../protocol/wire/trace.ts";
import { cluesIn } from "../../protocol/wire/trace-fields.ts";

const SHOWN_MS = 24 * 60 * 60 * 1000;

const logOf = (agent: string): string => join(stateDirectory(), "logs", `${encodeURIComponent(agent)}-adapter.log`);

/** `cause` must be in our own words, since what an agent sends may hold secrets. */
export function noteFault(agent: string, cause: string): void {
  trace("adapter fault", { agent, cause });
  try {
    mkdirSync(dirname(logOf(agent)), PRIVATE_FOLDER);
    writeFileSync(logOf(agent), cause, PRIVATE_FILE);
  } catch {
    // `doctor` reports a state folder that can't be written.
  }
}

/** An error may quote the agent's input, so only its kind is noted. */
export function noteError(agent: string, whatFailed: string, error: unknown): void {
  const clues = cluesIn(String(error));
  noteFault(agent, `${whatFailed}${clues ? ` (${clues})` : ""}.`);
}

/** The adapter's latest fault, if it was within the last day. */
export function recentFault(agent: string): { cause: string; at: Date } | undefined {
  const at = existsSync(logOf(agent)) && statSync(logOf(agent)).mtime;
  return at && Date.now() - at.getTime() < SHOWN_MS ? { cause: readFileSync(logOf(agent), "utf8"), at } : undefined;
}

export function forgetFault(agent: string): void {
  if (existsSync(logOf(agent))) rmSync(logOf(agent), { force: true });
}
