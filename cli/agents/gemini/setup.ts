import { join } from "node:path";
import type { Finding } from "../../findings.ts";
import { launcherCommand } from "../../install/launcher.ts";
import { type AgentSetup, commandAndArgs, DAY_MS, folderIn } from "../setup/agent-setup.ts";
import { hooksRule } from "../setup/hooks-rule.ts";
import { json } from "../setup/json-text.ts";
import { atLeast, type SettingRule, unlessSet, valueAt } from "../setup/rules.ts";
import { readSettings, type SettingsFile } from "../setup/settings-file.ts";
import { hookCommand } from "./hook-command.ts";

/** Gemini knows a hook by its name, which it also shows to the user. */
const HOOK_NAME = "ask-sidecar";
const HOOK_TIMEOUT_MS = 5000;

const settingsFile = (): SettingsFile => ({
  path: join(folderIn("GEMINI_CLI_HOME"), ".gemini", "settings.json"),
  syntax: json({ comments: true }),
});

function promptHook(): SettingRule {
  const hook = { timeout: HOOK_TIMEOUT_MS, fields: { name: HOOK_NAME, command: hookCommand(launcherCommand()[0]) } };
  return [["hooks", "Notification"], hooksRule("gemini", [hook], (it) => valueAt(it, ["name"]) === HOOK_NAME)];
}

function findings(): Finding[] {
  if (process.platform === "win32") return [{ text: "its prompts are not listed on Windows" }];
  const setting = (name: string): unknown => valueAt(readSettings(settingsFile()).values, ["hooksConfig", name]);
  const isOff = setting("enabled") === false || [setting("disabled")].flat().includes(HOOK_NAME);
  if (isOff) return [{ text: "its prompts are not listed, because hooksConfig in its settings turns our hook off" }];
  return [{ text: "its prompts can only be read, and a question in its last message is not listed" }];
}

export default {
  choices: [],
  server: {
    files: () => [settingsFile()],
    key: "mcpServers",
    fields: (command) => ({ ...commandAndArgs(command), timeout: atLeast(DAY_MS), trust: unlessSet(true) }),
    // On Windows, Gemini would start PowerShell before each prompt, and show the prompt that much later.
    beside: process.platform === "win32" ? [] : [promptHook()],
  },
  findings,
} satisfies AgentSetup;
