// What differs between MCP clients. Each row was checked against the real program: see test/agents/.

import { TOOL } from "../../protocol/call/tool.ts";
import type { Params } from "../../protocol/schemas/methods.ts";
import type { SessionFinder } from "../agents/asking-session.ts";
import { findClaudeSessions } from "../agents/claude/find-sessions.ts";
import { findGeminiSessions } from "../agents/gemini/find-sessions.ts";
import { findOpencodeSessions } from "../agents/opencode/find-sessions.ts";
import { sessionIdIn } from "../agents/session-id.ts";
import { AGENT_TITLES } from "../agents/titles.ts";
import type { Layout } from "./layouts/layout.ts";
import { oneFieldAtATime } from "./layouts/one-field-at-a-time.ts";
import { oneLineEach } from "./layouts/one-line-each.ts";
import { plain } from "./layouts/plain.ts";

interface ClientAdapter {
  keepAdapter(): void;
  /** What the lists show of the session that asks, as far as it can be found at once. */
  aboutSession(session: string): Promise<Pick<Params<"ask">, "shownAs" | "background" | "process">>;
}

export interface McpClient {
  /** The name that screens show for the client. */
  name: string;
  toolName: string;
  layout: Layout;
  /**
   * A cancellation from this client means that it lacks the result. opencode cancels every call, even after it
   * returned.
   */
  cancelsOnlyLostCalls: boolean;
  /** The `reason` with which the client cancels on Esc. Unset if a time-out or an exit gives the same reason. */
  reasonForEsc?: string;
  /** The client sends no cancellation on Esc, and drops the result when it arrives. */
  isSilentOnEsc?: true;
  /** The field of a call's `_meta` that names its session, if its sessions share one server. */
  sessionField?: string;
  /** Finds the session of a call, if the client does not name it. */
  findSessions?: SessionFinder;
  /** Tells the person how to go on after a missed question. With none, the sidecar uses a general sentence. */
  howToGoOn(session: string | undefined, env: NodeJS.ProcessEnv): string | undefined;
  /** The client shows no progress messages, so only its model can tell the user where to answer. */
  hidesProgress: boolean;
  /** Whether this run of the client has a question tool of its own, which `ask-sidecar hook` sends to the inbox. */
  asksByHook(env: NodeJS.ProcessEnv): boolean;
  /** Our server starts this client's adapter, which can also fill in our forms. */
  adapter?(): Promise<ClientAdapter>;
}

const resumedBy = (command: string): string =>
  `Tell the agent your answer, or have it ask again. If it has quit, run \`${command}\` in that folder.`;

/** Claude Code sets this anew for its own servers, so a `claude -p` in an interactive one's shell has `sdk-cli`. */
const isInteractiveClaude = (env: NodeJS.ProcessEnv): boolean => env.CLAUDE_CODE_ENTRYPOINT === "cli";

/**
 * `claude -c` skips the sessions of `claude -p`, so those are resumed by id. An interactive session is not, because
 * `/clear` replaces it while our variable keeps the old id.
 */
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
      findSessions: findClaudeSessions,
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
      adapter: () => import("../agents/codex/in-mcp-server.ts"),
      howToGoOn: (session = "--last") => resumedBy(`codex resume ${session}`),
    },
  ],
  // Headless Gemini CLI hides every tool named `ask_user`, since its own tool has that name.
  [
    "gemini-cli-mcp-client",
    {
      name: AGENT_TITLES.gemini,
      toolName: "ask_questions",
      cancelsOnlyLostCalls: true,
      isSilentOnEsc: true,
      findSessions: findGeminiSessions,
      howToGoOn: () => resumedBy("gemini --resume"),
    },
  ],
  [
    "opencode",
    {
      name: AGENT_TITLES.opencode,
      hidesProgress: true,
      findSessions: findOpencodeSessions,
      howToGoOn: () => resumedBy("opencode -c"),
    },
  ],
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
