import { join } from "node:path";
import { SOCKET_VARIABLE } from "../../../protocol/wire/socket-paths.ts";
import type { Finding } from "../../findings.ts";
import { type AgentSetup, commandAndArgs, DAY_SECONDS, toldApart } from "../setup/agent-setup.ts";
import { absent, atLeast, exactly, including, notOff, unlessSet, valueAt } from "../setup/rules.ts";
import { readSettings, type SettingsFile } from "../setup/settings-file.ts";
import { toml } from "../setup/toml-text.ts";
import { codexHome } from "./paths.ts";

/** What we read to find sockets, state, settings, the trace and the daemon. Codex passes on HOME and TMPDIR unasked. */
const OUR_VARIABLES = [
  SOCKET_VARIABLE,
  "ASK_SIDECAR_STATE_DIR",
  "ASK_SIDECAR_CONFIG",
  "ASK_SIDECAR_LOG",
  "XDG_STATE_HOME",
  "XDG_CONFIG_HOME",
  "CODEX_HOME",
];

const ONLY_OUR_TOOL =
  "only ask_user reaches the inbox. Approvals, plans, replies and Codex's own questions need its daemon";

const configFile = (): SettingsFile => ({ path: join(codexHome(), "config.toml"), syntax: toml });

function findings(): Finding[] {
  if (process.platform === "win32") return [{ text: `${ONLY_OUR_TOOL}, which we can't reach on Windows` }];
  const isOff = valueAt(readSettings(configFile()).values, ["features", "daemon_auto_start"]) === false;
  return isOff ? [{ text: `${ONLY_OUR_TOOL}. Remove daemon_auto_start = false from its config.toml` }] : [];
}

export default {
  choices: ["preferInbox", "approvals"],
  server: {
    files: () => [configFile()],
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
  findings,
} satisfies AgentSetup;
