/** The agents as people call them, by the names of their programs. */
export const AGENT_TITLES = {
  pi: "pi",
  claude: "Claude Code",
  codex: "Codex",
  gemini: "Gemini CLI",
  opencode: "opencode",
} as const;

export type AgentName = keyof typeof AGENT_TITLES;
