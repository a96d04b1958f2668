import { join } from "node:path";
import { SOCKET_VARIABLE } from "../../../protocol/wire/socket-paths.ts";
import { type AgentSetup, commandAndArgs, DAY_SECONDS, folderIn, toldApart } from "../setup/agent-setup.ts";
import { absent, atLeast, exactly, including, notOff, unlessSet } from "../setup/rules.ts";
import { toml } from "../setup/toml-text.ts";

/** What we read to find sockets, state, settings and the trace. Codex passes on HOME and TMPDIR unasked. */
const OUR_VARIABLES = [
  SOCKET_VARIABLE,
  "ASK_SIDECAR_STATE_DIR",
  "ASK_SIDECAR_CONFIG",
  "ASK_SIDECAR_LOG",
  "XDG_STATE_HOME",
  "XDG_CONFIG_HOME",
];

export default {
  choices: ["preferInbox", "approvals"],
  server: {
    files: () => [{ path: join(folderIn("CODEX_HOME", ".codex"), "config.toml"), syntax: toml }],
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
} satisfies AgentSetup;
