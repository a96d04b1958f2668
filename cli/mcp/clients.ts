// What differs between MCP clients. Each row was checked against the real program: see test/agents/.

import { TOOL } from "../../protocol/call/tool.ts";
import { AGENT_TITLES } from "../agent-titles.ts";
import { sessionIdIn } from "../agents/session-id.ts";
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
  /** The `reason` of its cancellation for the person's Esc, if it gives that for no time-out and no exit. */
  reasonForEsc?: string;
  /** It sends no cancellation for Esc, and drops the result when that comes. */
  isSilentOnEsc?: true;
  /** The field of a call's `_meta` that names its session, if its sessions share one server. */
  sessionField?: string;
  /** A sentence for the person, should a question be missed. The sidecar has one for any other client. */
  howToGoOn(session: string | undefined, env: NodeJS.ProcessEnv): string | undefined;
  /** It shows its user nothing of a call's progress, so only its model can say where to answer. */
  hidesProgress: boolean;
  /** Whether this run of it has a question tool of its own, which `ask-sidecar hook` sends to the inbox. */
  asksByHook(env: NodeJS.ProcessEnv): boolean;
}

const resumedBy = (command: string): string =>
  `Tell the agent your answer, or have it ask again. If it has quit, run \`${command}\` in that folder.`;

/** Claude Code sets this anew for its own servers, so a `claude -p` in an interactive one's shell has `sdk-cli`. */
const isInteractiveClaude = (env: NodeJS.ProcessEnv): boolean => env.CLAUDE_CODE_ENTRYPOINT === "cli";

/** `-c` skips the sessions of `claude -p`. The id is of the session that started the server, which `/clear` replaces. */
function resumeClaude(env: NodeJS.ProcessEnv): string {
  const session = isInteractiveClaude(env) ? undefined : sessionIdIn(env.CLAUDE_CODE_SESSION_ID);
  return session ? `claude --resume ${session}` : "claude -c";
}

/** By `clientInfo.name`. */
const CLIENTS = new Map<string, Partial<McpClient>>([
  [
    "claude-code",
    {
      name: AGENT_TITLES.claude,
      layout: oneLineEach,
      cancelsOnlyLostCalls: true,
      reasonForEsc: "AbortError: user-cancel",
      howToGoOn: (_, env) => resumedBy(resumeClaude(env)),
      asksByHook: isInteractiveClaude,
    },
  ],
  [
    "codex-mcp-client",
    {
      name: AGENT_TITLES.codex,
      layout: oneFieldAtATime,
      cancelsOnlyLostCalls: true,
      hidesProgress: true,
      sessionField: "threadId",
      howToGoOn: (session = "--last") => resumedBy(`codex resume ${session}`),
    },
  ],
  // Headless, it hides every tool named `ask_user` along with its own.
  [
    "gemini-cli-mcp-client",
    {
      name: AGENT_TITLES.gemini,
      toolName: "ask_questions",
      cancelsOnlyLostCalls: true,
      isSilentOnEsc: true,
      howToGoOn: () => resumedBy("gemini --resume"),
    },
  ],
  ["opencode", { name: AGENT_TITLES.opencode, hidesProgress: true, howToGoOn: () => resumedBy("opencode -c") }],
]);

export const clientNamed = (name = "MCP client"): McpClient => ({
  name,
  toolName: TOOL.name,
  layout: plain,
  cancelsOnlyLostCalls: false,
  hidesProgress: false,
  howToGoOn: () => undefined,
  asksByHook: () => false,
  ...CLIENTS.get(name),
});
