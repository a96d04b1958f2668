// Edits one agent's settings in place, and prints each change. The vendors' `mcp add` commands rewrite other lines too.
import { cleanLine, cleanText } from "../../../protocol/clean-text.ts";
import { withTilde } from "../../../protocol/state-folder/folders.ts";
import { codeOf, messageOf } from "../../../protocol/wire/errors.ts";
import { complain } from "../../exit.ts";
import { chosenBefore, nameIsTaken } from "./agent-state.ts";
import type { Agent } from "./agents.ts";
import { readFilledLists, saveFilledLists } from "./filled-lists.ts";
import { changeLink, type FolderLink, linkNeedsChange } from "./links.ts";
import {
  type FileTask,
  type FoundServer,
  findServers,
  linesToAdd,
  planFile,
  type SettingChange,
  tasksToAdd,
  tasksToRemove,
} from "./plan.ts";
import { CHOICES, SERVER_NAME, type SetupChoice } from "./server-command.ts";
import { checkWritable, writeSettings } from "./settings-file.ts";

export type SetupOptions = { all?: boolean; dryRun?: boolean; remove?: boolean } & Partial<
  Record<SetupChoice, boolean>
>;
export type SetupOutcome = "changed" | "unchanged" | "failed";

export interface AgentPlan {
  agent: Agent;
  /** Another server that has our name. */
  foreign: FoundServer | undefined;
  tasks: FileTask[];
  links: FolderLink[];
}

const SIGNS = { add: "+", change: "~", remove: "-" };

export const say = (...lines: string[]): void =>
  void process.stdout.write(lines.map((line) => `${cleanText(line)}\n`).join(""));

function changeLine({ kind, name, shown, replaced }: SettingChange): string {
  const was = replaced.length > 0 ? ` (in place of ${replaced.join(" ")})` : "";
  return `  ${SIGNS[kind]} ${cleanLine(`${name}${shown && `: ${shown}`}${was}`)}`;
}

async function runTask(task: FileTask, { dryRun, remove }: SetupOptions): Promise<SetupOutcome> {
  const { path } = task.file;
  try {
    const { changes, content, filledLists } = planFile(task, await readFilledLists(path));
    if (changes.length === 0) return "unchanged";
    checkWritable(path);
    if (!dryRun) {
      await writeSettings(task.file, content);
      await saveFilledLists(path, filledLists);
    }
    say(`${dryRun ? "Would change" : "Changed"} ${withTilde(path)}:`, ...changes.map(changeLine), "");
    return "changed";
  } catch (error) {
    const byHand = remove
      ? `take out what names ${SERVER_NAME} or ask-sidecar by hand.\n`
      : `merge these lines into it by hand:\n\n${linesToAdd(task)}`;
    complain(`${withTilde(path)} is left as it was: ${messageOf(error)}.\nMend it and run this again, or ${byHand}`);
    return "failed";
  }
}

function runLink(link: FolderLink, { dryRun }: SetupOptions): SetupOutcome {
  if (!linkNeedsChange(link)) return "unchanged";
  try {
    if (!dryRun) changeLink(link);
    const line = `  ${SIGNS[link.isWanted ? "add" : "remove"]} a link to ${withTilde(link.target)}`;
    say(`${dryRun ? "Would change" : "Changed"} ${withTilde(link.path)}:`, line, "");
    return "changed";
  } catch (error) {
    // The user can't mend a file system that has no links, and the rest of the set-up works without one.
    if (codeOf(error) === "ENOTSUP") {
      say(`${withTilde(link.path)} can't be a link on this file system. ${link.withoutIt}.`, "");
      return "unchanged";
    }
    complain(`${withTilde(link.path)} is left as it was: ${messageOf(error)}. Mend it and run this again.`);
    return "failed";
  }
}

/** The choices whose default a flag reverses. */
export const flaggedIn = (options: SetupOptions): SetupChoice[] =>
  (Object.keys(CHOICES) as SetupChoice[]).filter((choice) => Boolean(options[choice]) !== CHOICES[choice].isDefault);

export function planAgent(agent: Agent, options: SetupOptions): AgentPlan {
  const servers = findServers(agent);
  const foreign = servers.find(({ isOurs }) => !isOurs);
  const linksFor = (chosen: SetupChoice[]): FolderLink[] => agent.links?.(chosen) ?? [];
  if (options.remove) return { agent, foreign, tasks: tasksToRemove(agent, servers), links: linksFor([]) };
  const [before, flagged] = [chosenBefore(agent, options.all ? servers : []), flaggedIn(options)];
  const chosen = agent.choices.filter((choice) =>
    flagged.includes(choice) ? options[choice] : before.includes(choice),
  );
  return { agent, foreign, tasks: foreign ? [] : tasksToAdd(agent, chosen, servers), links: linksFor(chosen) };
}

export async function changeAgent({ foreign, tasks, links }: AgentPlan, options: SetupOptions): Promise<SetupOutcome> {
  if (foreign && !options.remove) {
    complain(`${nameIsTaken(foreign)}. Rename or remove it, and run this again.`);
    return "failed";
  }
  if (foreign) say(`${nameIsTaken(foreign)}. It stays.`);
  const outcomes: SetupOutcome[] = [];
  for (const task of tasks) outcomes.push(await runTask(task, options));
  // A plugin is of no use without its agent's settings, but one that is to go must go anyway.
  const hasFailed = outcomes.includes("failed");
  for (const link of links) if (!(hasFailed && link.isWanted)) outcomes.push(runLink(link, options));
  return outcomes.includes("failed") ? "failed" : outcomes.includes("changed") ? "changed" : "unchanged";
}
