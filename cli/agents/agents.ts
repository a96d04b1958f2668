// One row for each agent's folder. Nothing of an agent is loaded until it is used, so that a hook starts quickly.
import type { AgentSetup } from "./setup/agent-setup.ts";
import type { AgentName } from "./titles.ts";

export interface HookOptions {
  /** The person may answer approvals and plans on our screens. */
  approvals?: boolean;
}

interface AgentFolder {
  setup(): Promise<{ default: AgentSetup }>;
  /** What `ask-sidecar hook NAME` runs. */
  hook?(): Promise<{ default(options: HookOptions): Promise<void> }>;
}

export const AGENT_FOLDERS: Record<AgentName, AgentFolder> = {
  pi: { setup: () => import("./pi/setup.ts") },
  claude: { setup: () => import("./claude/setup.ts"), hook: () => import("./claude/hook.ts") },
  codex: { setup: () => import("./codex/setup.ts"), hook: () => import("./codex/hook.ts") },
  gemini: { setup: () => import("./gemini/setup.ts"), hook: () => import("./gemini/hook.ts") },
  opencode: { setup: () => import("./opencode/setup.ts"), hook: () => import("./opencode/hook.ts") },
};
