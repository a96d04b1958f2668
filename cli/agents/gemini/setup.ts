import { join } from "node:path";
import { type AgentSetup, commandAndArgs, DAY_MS, folderIn } from "../setup/agent-setup.ts";
import { json } from "../setup/json-text.ts";
import { atLeast, unlessSet } from "../setup/rules.ts";

export default {
  choices: [],
  server: {
    files: () => [
      { path: join(folderIn("GEMINI_CLI_HOME"), ".gemini", "settings.json"), syntax: json({ comments: true }) },
    ],
    key: "mcpServers",
    fields: (command) => ({ ...commandAndArgs(command), timeout: atLeast(DAY_MS), trust: unlessSet(true) }),
  },
} satisfies AgentSetup;
