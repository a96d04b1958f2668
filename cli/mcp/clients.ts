// What differs between MCP clients. Each row was checked against the real program: see test/agents/.

import { TOOL } from "../../protocol/call/tool.ts";

export interface McpClient {
  /** As people call it. */
  name: string;
  toolName: string;
  /** Whether this run of it has a question tool of its own, which `ask-sidecar hook` sends to the inbox. */
  asksByHook(env: NodeJS.ProcessEnv): boolean;
}

/** By `clientInfo.name`. */
const CLIENTS = new Map<string, Partial<McpClient>>([
  ["claude-code", { name: "Claude Code", asksByHook: (env) => env.CLAUDE_CODE_ENTRYPOINT === "cli" }],
  ["codex-mcp-client", { name: "Codex" }],
  // Headless, it hides every tool named `ask_user` along with its own.
  ["gemini-cli-mcp-client", { name: "Gemini CLI", toolName: "ask_questions" }],
  ["opencode", { name: "opencode" }],
]);

export const clientNamed = (name = "MCP client"): McpClient => ({
  name,
  toolName: TOOL.name,
  asksByHook: () => false,
  ...CLIENTS.get(name),
});
