import { join } from "node:path";
import { type AgentSetup, DAY_MS, folderIn } from "../setup/agent-setup.ts";
import { json } from "../setup/json-text.ts";
import { atLeast, exactly, notOff } from "../setup/rules.ts";
import type { SettingsFile } from "../setup/settings-file.ts";

const opencodeFile = (name: string): SettingsFile => ({
  path: join(folderIn("XDG_CONFIG_HOME", ".config"), "opencode", name),
  syntax: json({ comments: true, trailingCommas: true }),
});

export default {
  choices: ["approvals"],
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
} satisfies AgentSetup;
