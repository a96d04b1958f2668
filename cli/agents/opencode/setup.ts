import { existsSync } from "node:fs";
import { join } from "node:path";
import { inLauncher, launcherCommand, namesLauncher } from "../../install/launcher.ts";
import { type AgentSetup, DAY_MS, folderIn } from "../setup/agent-setup.ts";
import { json } from "../setup/json-text.ts";
import { absent, atLeast, exactly, listIn, notOff, type Rule } from "../setup/rules.ts";
import { CHOICES, type SetupChoice } from "../setup/server-command.ts";
import type { SettingsFile } from "../setup/settings-file.ts";

/**
 * opencode reads both. A new file gets the first name, because opencode moves the theme and keys of an older
 * `opencode.json` to `tui.json` only while that file does not exist.
 */
const TUI_FILES = ["tui.jsonc", "tui.json"];

const opencodeFile = (name: string): SettingsFile => ({
  path: join(folderIn("XDG_CONFIG_HOME", ".config"), "opencode", name),
  syntax: json({ comments: true, trailingCommas: true }),
});

function fileForPlugin(): string | undefined {
  const first = (fits: (path: string) => boolean) => TUI_FILES.find((name) => fits(opencodeFile(name).path));
  return first(namesLauncher) ?? first(existsSync) ?? TUI_FILES[0];
}

/** An entry is a path, or a list of a path and the plugin's options. */
const isOurs = (entry: unknown): boolean => [entry].flat()[0] === inLauncher("opencode");

function ourPlugin(chosen: SetupChoice[]): Rule {
  const command = launcherCommand("hook", "opencode", ...(chosen.includes("approvals") ? [CHOICES.approvals.on] : []));
  const ours = [inLauncher("opencode"), { command }];
  return {
    wanted: (current) =>
      listIn(current).some(isOurs)
        ? listIn(current).map((entry) => (isOurs(entry) ? ours : entry))
        : [...listIn(current), ours],
    removed: (current) => (Array.isArray(current) ? current.filter((entry) => !isOurs(entry)) : current),
    shown: inLauncher("opencode"),
  };
}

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
  otherFiles: TUI_FILES.map((name) => ({
    file: () => ({ ...opencodeFile(name), goesWhenEmpty: name === TUI_FILES[0] }),
    settings: (chosen) => [[["plugin"], name === fileForPlugin() ? ourPlugin(chosen) : absent(ourPlugin(chosen))]],
  })),
  findings: () =>
    existsSync(inLauncher("opencode"))
      ? []
      : [{ text: "its plugin is missing from the launcher. Run `ask-sidecar setup --all`", isFault: true }],
} satisfies AgentSetup;
