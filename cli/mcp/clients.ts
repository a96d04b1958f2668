// What differs between MCP clients. Each row was checked against the real program: see test/agents/.

import { TOOL } from "../../protocol/call/tool.ts";
import { AGENT_TITLES } from "../agent-titles.ts";
import type { Layout } from "./layouts/layout.ts";
import { oneFieldAtATime } from "./layouts/one-field-at-a-time.ts";
import { oneLineEach } from "./layouts/one-line-each.ts";
import { plain } from "./layouts/plain.ts";

export interface McpClient {
  /** As people call it. */
  name: string;
  toolName: string;
  layout: Layout;
  /** It cancels no call whose result it took. Others, such as opencode, cancel every call once it has returned. */
  cancelsOnlyLostCalls: boolean;
  /** It shows its user nothing of a call's progress, so only its model can say where to answer. */
  hidesProgress: boolean;
  /** Whether this run of it has a question tool of its own, which `ask-sidecar hook` sends to the inbox. */
  asksByHook(env: NodeJS.ProcessEnv): boolean;
}

/** By `clientInfo.name`. */
const CLIENTS = new Map<string, Partial<McpClient>>([
  [
    "claude-code",
    {
      name: AGENT_TITLES.claude,
      layout: oneLineEach,
      cancelsOnlyLostCalls: true,
      // It sets this anew for its own servers, so a `claude -p` in an interactive one's shell has `sdk-cli`.
      asksByHook: (env) => env.CLAUDE_CODE_ENTRYPOINT === "cli",
    },
  ],
  [
    "codex-mcp-client",
    { name: AGENT_TITLES.codex, layout: oneFieldAtATime, cancelsOnlyLostCalls: true, hidesProgress: true },
  ],
  // Headless, it hides every tool named `ask_user` along with its own.
  ["gemini-cli-mcp-client", { name: AGENT_TITLES.gemini, toolName: "ask_questions", cancelsOnlyLostCalls: true }],
  ["opencode", { name: AGENT_TITLES.opencode, hidesProgress: true }],
]);

export const clientNamed = (name = "MCP client"): McpClient => ({
  name,
  toolName: TOOL.name,
  layout: plain,
  cancelsOnlyLostCalls: false,
  hidesProgress: false,
  asksByHook: () => false,
  ...CLIENTS.get(name),
});
