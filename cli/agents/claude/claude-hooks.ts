// Our hooks among the user's own, in Claude Code's settings.

import { defined, isRecord } from "../../../protocol/plain-data.ts";
import { shellQuoted } from "../../../protocol/shell-quoted.ts";
import { launcherCommand } from "../../install/launcher.ts";
import { absent, atLeast, listIn, type Rule, type SettingRule, valueAt } from "../setup/rules.ts";
import { commandIn, isOurProgram } from "../setup/server-command.ts";
import { CLAUDE_HOOKS } from "./claude-events.ts";

/**
 * Claude would show an error at each event if the launcher were deleted, so the shell checks first. `exec` lets Claude's
 * signals reach the hook. The comment names the hook for the user and for `isOurs`.
 */
function hookCommand(): { command: string; args?: string[] } {
  const [command, ...args] = launcherCommand("hook", "claude");
  // There Claude's shell may be PowerShell or Bash. With `args`, it uses none.
  if (process.platform === "win32") return { command, args };
  const quoted = shellQuoted(command);
  return { command: `if [ -x ${quoted} ]; then exec ${quoted} ${args.join(" ")}; fi # ask-sidecar`, args: undefined };
}

const QUOTED = String.raw`(?:'[^']*'|\\')+`;
/** Release 0.1 named Node.js and the package, and checked both. */
const AS_WRITTEN = new RegExp(
  String.raw`^if \[ -x (${QUOTED}) \](?: && \[ -f (${QUOTED}) \])?; then exec \1 ?\2 hook claude; fi # ask-sidecar$`,
);

/** A command that does anything more than run our hook is the user's. */
function isOurs(hook: unknown): boolean {
  const [command = "", program = "", ...args] = commandIn(hook);
  if (args.join(" ") === "hook claude") return isOurProgram(program);
  return AS_WRITTEN.test(command) || command === "ask-sidecar hook claude";
}

/** A group may hold hooks of the user's too. */
function withoutOurs(group: unknown): unknown[] {
  if (!isRecord(group) || !Array.isArray(group.hooks) || !group.hooks.some(isOurs)) return [group];
  const hooks = group.hooks.filter((hook) => !isOurs(hook));
  return hooks.length > 0 ? [{ ...group, hooks }] : [];
}

/** What the user has added to our hook stays, and so does a longer time-out. */
function groupFor({ matcher, timeoutSeconds, async }: (typeof CLAUDE_HOOKS)[number], groups: unknown[]): object {
  const earlier = groups
    .filter((group) => valueAt(group, ["matcher"]) === matcher)
    .flatMap((group) => valueAt(group, ["hooks"]))
    .filter(isRecord)
    .find(isOurs);
  const timeout = atLeast(timeoutSeconds).wanted(earlier?.timeout);
  return defined({
    matcher,
    hooks: [defined({ ...earlier, type: "command", ...hookCommand(), timeout, async })],
  });
}

function hooksRule(rows: typeof CLAUDE_HOOKS): Rule {
  const matchers = rows.flatMap(({ matcher }) => matcher ?? []).join(", ");
  return {
    wanted(current) {
      // Ours keep their place, so that a repeat changes nothing.
      const all = listIn(current);
      const first = all.findIndex((group) => withoutOurs(group)[0] !== group);
      const others = all.flatMap(withoutOurs);
      return others.toSpliced(first < 0 ? others.length : first, 0, ...rows.map((row) => groupFor(row, all)));
    },
    removed: (current) => (Array.isArray(current) ? current.flatMap(withoutOurs) : current),
    shown: `\`ask-sidecar hook claude\`${matchers && `, for ${matchers}`}`,
  };
}

/** Also for the events in the file, since another release may have used one that this one does not. */
export function hookSettings(isWanted: boolean, values: Record<string, unknown>): SettingRule[] {
  const events = [
    ...CLAUDE_HOOKS.map(({ event }) => event),
    ...Object.keys(isRecord(values.hooks) ? values.hooks : {}),
  ];
  return [...new Set(events)].map((event) => {
    const rows = CLAUDE_HOOKS.filter((row) => row.event === event);
    return [["hooks", event], isWanted && rows.length > 0 ? hooksRule(rows) : absent(hooksRule(rows))];
  });
}
