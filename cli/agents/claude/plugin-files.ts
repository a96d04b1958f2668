// The plugin that holds our mod. It lies in the launcher's folder, so that an upgrade renews it and never moves it.
import { readFileSync } from "node:fs";
import { join } from "node:path";

/** By their paths in the plugin. The manifest is last, since Claude loads a folder only once it has one. */
export const claudePluginFiles = (copy: string, hookCommand: string[]): Record<string, string | object> => ({
  "hooks/register.js": `const HOOK_COMMAND = ${JSON.stringify(hookCommand)};\n${readFileSync(join(copy, "dist", "claude-mod.js"), "utf8")}`,
  "hooks/hooks.json": { modules: ["./register.js"] },
  ".claude-plugin/plugin.json": {
    name: "ask-sidecar",
    description: "Shows what Claude waits for in your inboxes. `ask-sidecar setup claude --remove` takes it out.",
  },
});
