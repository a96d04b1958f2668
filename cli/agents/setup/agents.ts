// One row for each agent. It yields the changes, their removal, the lines to add by hand, and the agent's state.
import { existsSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { TOOL } from "../../../protocol/call/tool.ts";
import { withoutTilde } from "../../../protocol/settings/shared.ts";
import { SOCKET_VARIABLE } from "../../../protocol/wire/socket-paths.ts";
import { AGENT_TITLES } from "../../agent-titles.ts";
import { hookSettings } from "./claude-hooks.ts";
import { json } from "./json-text.ts";
import { ourPiPackage } from "./pi-package.ts";
import { absent, atLeast, exactly, including, notOff, type Rule, type SettingRule, unlessSet } from "./rules.ts";
import { SERVER_NAME, type SetupChoice } from "./server-command.ts";
import type { SettingsFile } from "./settings-file.ts";
import { toml } from "./toml-text.ts";

interface McpSettings {
  /** Where the agent looks for servers. A new entry goes into the first file that exists, or else into the first. */
  files(): [SettingsFile, ...SettingsFile[]];
  key: string;
  fields(command: [string, ...string[]]): Record<string, Rule>;
  /** What the agent needs outside the server's entry, in the same file. */
  beside?: SettingRule[];
}

export interface Agent {
  /** The agent's command has the same name. */
  name: string;
  title: string;
  choices: SetupChoice[];
  /** Absent for pi, which loads an extension. */
  server?: McpSettings;
  /** What the agent needs in another file. */
  otherFile?: {
    file(): SettingsFile;
    /** Permissions name a server. If another server has our name, they belong to that server and must stay. */
    permissions: SettingRule[];
    settings(chosen: SetupChoice[], values: Record<string, unknown>): SettingRule[];
  };
}

const DAY_SECONDS = 24 * 60 * 60;
const DAY_MS = DAY_SECONDS * 1000;

/** An odd time that nobody would pick by hand, so that `--remove` can tell our value from the user's. */
const toldApart = (milliseconds: number): number => milliseconds + 17;

/** What we read to find sockets, state, settings and the trace. Codex passes on HOME and TMPDIR unasked. */
const OUR_VARIABLES = [
  SOCKET_VARIABLE,
  "ASK_SIDECAR_STATE_DIR",
  "ASK_SIDECAR_CONFIG",
  "ASK_SIDECAR_LOG",
  "XDG_STATE_HOME",
  "XDG_CONFIG_HOME",
];

const folder = (variable: string, inHome = ""): string => resolve(process.env[variable] || join(homedir(), inHome));
const claudeFolder = (): string => folder("CLAUDE_CONFIG_DIR", ".claude");
/** pi expands a tilde in its variable. */
const piFolder = (): string => resolve(withoutTilde(process.env.PI_CODING_AGENT_DIR || "~/.pi/agent"));
const opencodeFile = (name: string): SettingsFile => ({
  path: join(folder("XDG_CONFIG_HOME", ".config"), "opencode", name),
  syntax: json({ comments: true, trailingCommas: true }),
});
const commandAndArgs = ([command, ...args]: string[]): Record<string, Rule> => ({
  command: exactly(command),
  args: exactly(args),
});

export const AGENTS: Agent[] = [
  {
    name: "pi",
    title: AGENT_TITLES.pi,
    choices: [],
    otherFile: {
      file: () => ({ path: join(piFolder(), "settings.json"), syntax: json() }),
      permissions: [],
      settings: () => [[["packages"], ourPiPackage(piFolder())]],
    },
  },
  {
    name: "claude",
    title: AGENT_TITLES.claude,
    choices: ["preferInbox", "hook"],
    server: {
      files() {
        const older = join(claudeFolder(), ".config.json");
        const isOlderUsed = existsSync(older) && statSync(older).size > 0;
        return [{ path: isOlderUsed ? older : join(folder("CLAUDE_CONFIG_DIR"), ".claude.json"), syntax: json() }];
      },
      key: "mcpServers",
      fields: (command) => ({
        type: exactly("stdio"),
        ...commandAndArgs(command),
        timeout: atLeast(DAY_MS),
        alwaysLoad: unlessSet(true),
      }),
    },
    otherFile: {
      file: () => ({ path: join(claudeFolder(), "settings.json"), syntax: json() }),
      permissions: [[["permissions", "allow"], including(`mcp__${SERVER_NAME}__${TOOL.name}`)]],
      settings(chosen, values) {
        const hasHook = chosen.includes("hook");
        const staysInFront = unlessSet(String(toldApart(DAY_MS)));
        return [
          [["env", "CLAUDE_CODE_MCP_AUTO_BACKGROUND_MS"], hasHook ? absent(staysInFront) : staysInFront],
          ...hookSettings(hasHook, values),
        ];
      },
    },
  },
  {
    name: "codex",
    title: AGENT_TITLES.codex,
    choices: ["preferInbox"],
    server: {
      files: () => [{ path: join(folder("CODEX_HOME", ".codex"), "config.toml"), syntax: toml }],
      key: "mcp_servers",
      fields: (command) => ({
        ...commandAndArgs(command),
        env_vars: including(...OUR_VARIABLES),
        tool_timeout_sec: atLeast(DAY_SECONDS),
        // Codex refuses to start when a required server can't, as when no Node.js is installed.
        required: absent(exactly(true)),
        omit_tools_from: including("code_mode", "deferred"),
        enabled: notOff,
      }),
      // Codex begins a turn without the tools of a server that takes over a second to start.
      beside: [[["mcp_optional_startup_grace_ms"], unlessSet(toldApart(5000))]],
    },
  },
  {
    name: "gemini",
    title: AGENT_TITLES.gemini,
    choices: [],
    server: {
      files: () => [
        { path: join(folder("GEMINI_CLI_HOME"), ".gemini", "settings.json"), syntax: json({ comments: true }) },
      ],
      key: "mcpServers",
      fields: (command) => ({ ...commandAndArgs(command), timeout: atLeast(DAY_MS), trust: unlessSet(true) }),
    },
  },
  {
    name: "opencode",
    title: AGENT_TITLES.opencode,
    choices: [],
    server: {
      files: () => [opencodeFile("opencode.jsonc"), opencodeFile("opencode.json"), opencodeFile("config.json")],
      key: "mcp",
      fields: (command) => ({
        type: exactly("local"),
        command: exactly(command),
        timeout: atLeast(DAY_MS),
        enabled: notOff,
      }),
    },
  },
];
