import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { TOOL } from "../../../protocol/call/tool.ts";
import { inLauncher } from "../../install/launcher.ts";
import { type AgentSetup, commandAndArgs, DAY_MS, folderIn, toldApart } from "../setup/agent-setup.ts";
import { json } from "../setup/json-text.ts";
import { absent, atLeast, exactly, including, unlessSet } from "../setup/rules.ts";
import { SERVER_NAME } from "../setup/server-command.ts";
import { hookSettings } from "./claude-hooks.ts";

const claudeFolder = (): string => folderIn("CLAUDE_CONFIG_DIR", ".claude");

export default {
  choices: ["preferInbox", "hook", "approvals"],
  server: {
    files() {
      const older = join(claudeFolder(), ".config.json");
      const isOlderUsed = existsSync(older) && statSync(older).size > 0;
      return [{ path: isOlderUsed ? older : join(folderIn("CLAUDE_CONFIG_DIR"), ".claude.json"), syntax: json() }];
    },
    key: "mcpServers",
    fields: (command) => ({
      type: exactly("stdio"),
      ...commandAndArgs(command),
      timeout: atLeast(DAY_MS),
      alwaysLoad: unlessSet(true),
    }),
  },
  otherFiles: [
    {
      file: () => ({ path: join(claudeFolder(), "settings.json"), syntax: json() }),
      permissions: [[["permissions", "allow"], including(`mcp__${SERVER_NAME}__${TOOL.name}`)]],
      settings(chosen, values) {
        const hasHook = chosen.includes("hook");
        const staysInFront = unlessSet(String(toldApart(DAY_MS)));
        return [
          [["env", "CLAUDE_CODE_MCP_AUTO_BACKGROUND_MS"], hasHook ? absent(staysInFront) : staysInFront],
          ...hookSettings(chosen, values),
        ];
      },
    },
  ],
  // Claude loads a plugin in this folder in place, and keeps no record of it. A marketplace would leave a record that
  // breaks `/plugin` once we are gone, and an organisation can make Claude refuse to start with a plugin's path set.
  links: (chosen) => [
    {
      path: join(claudeFolder(), "skills", "ask-sidecar"),
      target: inLauncher("claude"),
      isWanted: chosen.includes("hook"),
      withoutIt: "Without it, approvals, plans and replies can only be read",
    },
  ],
} satisfies AgentSetup;
