// One wait as the hook hands it to the process that holds it, and whether the person may answer it on our screens.
import { join, resolve, sep } from "node:path";
import { isRecord } from "../../../protocol/plain-data.ts";
import type { AgentWait } from "../../../protocol/schemas/agent-wait.ts";
import { withoutTilde } from "../../../protocol/settings/shared.ts";
import { stateDirectory } from "../../../protocol/state-folder/folders.ts";
import type { ClaudePrompt, ClaudeSession } from "./claude-input.ts";
import type { WaitNote } from "./fate.ts";

export interface HeldWait {
  prompt: ClaudePrompt;
  session: ClaudeSession;
  claudePid: number;
  hasMod: boolean;
  readOnly: AgentWait["readOnly"];
  opened: WaitNote & { wait: string };
}

const isInside = (path: string, folder: string): boolean => join(path, sep).startsWith(join(folder, sep));

function coversOurSockets(allowed: unknown): boolean {
  const path = resolve(withoutTilde(String(allowed)));
  return isInside(stateDirectory(), path) || isInside(path, stateDirectory());
}

/** By default, Claude's sandbox lets no command connect to any Unix socket. These two settings change that. */
function sandboxOpensSockets(sandbox: unknown): boolean {
  if (!isRecord(sandbox) || sandbox.enabled !== true || !isRecord(sandbox.network)) return false;
  const { allowAllUnixSockets, allowUnixSockets } = sandbox.network;
  return allowAllUnixSockets === true || [allowUnixSockets ?? []].flat().some(coversOurSockets);
}

export function whyReadOnly(
  { prompt, session, hasMod }: Pick<HeldWait, "prompt" | "session" | "hasMod">,
  approvals: boolean,
): AgentWait["readOnly"] {
  // Claude shows a background subagent's dialog only once every hook has exited, so no hook may wait for an answer.
  if (session.agentId !== undefined) return "agentCannot";
  if (prompt.kind === "dialog") return "agentCannot";
  if (prompt.kind === "question") return undefined;
  // Only the mod can send a reply, or see whether Claude took an Allow or a Deny.
  if (!hasMod) return "agentCannot";
  if (prompt.kind === "plan" && prompt.plan === "") return "notWhole";
  const needsFlag = prompt.kind !== "reply" || sandboxOpensSockets(prompt.sandbox);
  return needsFlag && !approvals ? "needsFlag" : undefined;
}
