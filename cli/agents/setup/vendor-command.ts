// The agent's own `mcp add` and `mcp remove`, which know its files and locks best. They can't set all that we need.
import { spawnSync } from "node:child_process";
import { homedir } from "node:os";
import { cleanLine, clip } from "../../../protocol/clean-text.ts";
import { isOnPath } from "./agent-state.ts";
import type { Agent } from "./agents.ts";
import { type FileTask, type FoundServer, planFile } from "./plan.ts";
import { SERVER_NAME, type SetupChoice, serverCommand } from "./server-command.ts";
import { checkWritable } from "./settings-file.ts";

const TIME_LIMIT_MS = 60_000;
const CAUSE_CHARACTERS = 300;

/** A vendor's command might start such a file afresh. */
function canChange(task: FileTask): boolean {
  try {
    if (planFile(task).changes.length > 0) checkWritable(task.file.path);
    return true;
  } catch {
    return false;
  }
}

/** Only to make or delete a whole entry: each `add` refuses one that is there, or drops the user's keys in it. */
export function vendorArguments(
  agent: Agent,
  wanted: SetupChoice[] | "removed",
  servers: FoundServer[],
  tasks: FileTask[],
): string[] | undefined {
  const { add, remove } = agent.vendorCommands;
  if (!isOnPath(agent) || !tasks.every(canChange)) return undefined;
  if (wanted === "removed") return remove && servers[0]?.ourProgram ? [...remove, SERVER_NAME] : undefined;
  return add && servers.length === 0 ? [...add, SERVER_NAME, "--", ...serverCommand(wanted)] : undefined;
}

/** Returns why it failed, if it did. */
export function spawnVendor({ name }: Agent, args: string[]): string | undefined {
  // Away from any project, whose settings are not ours to change.
  const { status, signal, error, stderr } = spawnSync(name, args, {
    cwd: homedir(),
    stdio: ["ignore", "ignore", "pipe"],
    encoding: "utf8",
    timeout: TIME_LIMIT_MS,
  });
  if (status === 0) return undefined;
  return clip(cleanLine(error?.message || stderr.trim() || `it ended with ${status ?? signal}`), CAUSE_CHARACTERS);
}
