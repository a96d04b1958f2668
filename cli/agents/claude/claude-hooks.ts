// Our hooks among the user's own, in Claude Code's settings.

import { fieldsIn } from "../../../protocol/plain-data.ts";
import { shellQuoted } from "../../../protocol/shell-quoted.ts";
import { launcherCommand } from "../../install/launcher.ts";
import { hooksRule } from "../setup/hooks-rule.ts";
import { absent, type Rule, type SettingRule } from "../setup/rules.ts";
import { commandIn, isOurProgram, type SetupChoice } from "../setup/server-command.ts";
import { CLAUDE_HOOKS } from "./claude-events.ts";

/** The mod sets its variable to its session's id. */
const MOD_IS_ABSENT = ` && [ "\${ASK_SIDECAR_CLAUDE_MOD:-none}" != "$CLAUDE_CODE_SESSION_ID" ]`;

/**
 * Claude would show an error at each event if the launcher were deleted, so the shell checks first. `exec` lets Claude's
 * signals reach the hook. The comment names the hook for the user and for `isOurs`.
 */
function hookCommand(flags: string[], onlyWithoutMod = false): { command: string; args?: string[] } {
  const [command, ...args] = launcherCommand("hook", "claude", ...flags);
  // There Claude's shell may be PowerShell or Bash. With `args`, it uses none.
  if (process.platform === "win32") return { command, args };
  const quoted = shellQuoted(command);
  const condition = `[ -x ${quoted} ]${onlyWithoutMod ? MOD_IS_ABSENT : ""}`;
  return { command: `if ${condition}; then exec ${quoted} ${args.join(" ")}; fi # ask-sidecar`, args: undefined };
}

const QUOTED = String.raw`(?:'[^']*'|\\')+`;
/** Release 0.1 named Node.js and the package, and checked both. */
const AS_WRITTEN = new RegExp(
  String.raw`^if \[ -x (${QUOTED}) \](?: && \[ -f (${QUOTED}) \])?; then exec \1 ?\2 hook claude(?: --approvals)?; fi # ask-sidecar$`,
);

/** A command that does anything more than run our hook is the user's. */
function isOurs(hook: unknown): boolean {
  const [command = "", program = "", ...args] = commandIn(hook);
  if (/^hook claude(?: --approvals)?$/.test(args.join(" "))) return isOurProgram(program);
  return (
    AS_WRITTEN.test(command.replace(MOD_IS_ABSENT, "")) || /^ask-sidecar hook claude(?: --approvals)?$/.test(command)
  );
}

function ruleFor(rows: typeof CLAUDE_HOOKS, flags: string[]): Rule {
  const hooks = rows.map(({ matcher, timeoutSeconds, async, onlyWithoutMod }) => ({
    matcher,
    timeout: timeoutSeconds,
    fields: { ...hookCommand(flags, onlyWithoutMod), async },
  }));
  return hooksRule(["claude", ...flags].join(" "), hooks, isOurs);
}

/** Also for the events in the file, since another release may have used one that this one does not. */
export function hookSettings(chosen: SetupChoice[], values: Record<string, unknown>): SettingRule[] {
  const flags = chosen.includes("approvals") ? ["--approvals"] : [];
  const events = [...CLAUDE_HOOKS.map(({ event }) => event), ...Object.keys(fieldsIn(values.hooks))];
  return [...new Set(events)].map((event) => {
    const rows = CLAUDE_HOOKS.filter((row) => row.event === event);
    const rule = ruleFor(rows, flags);
    return [["hooks", event], chosen.includes("hook") && rows.length > 0 ? rule : absent(rule)];
  });
}
