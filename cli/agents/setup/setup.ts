// `ask-sidecar setup`: edits an agent's settings in place. The vendors' `mcp add` commands rewrite other lines too.
import { cleanLine } from "../../../protocol/clean-text.ts";
import { withTilde } from "../../../protocol/state-folder/folders.ts";
import { messageOf } from "../../../protocol/wire/errors.ts";
import { complain } from "../../exit.ts";
import { findingLines } from "../../findings.ts";
import { agentFindings, isOnPath, nameIsTaken } from "./agent-state.ts";
import { AGENTS, type Agent } from "./agents.ts";
import { readFilledLists, saveFilledLists } from "./filled-lists.ts";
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
import { CHOICES, CLI_SCRIPT, SERVER_NAME, type SetupChoice } from "./server-command.ts";
import { checkWritable, writeSettings } from "./settings-file.ts";

type SetupOptions = { dryRun?: boolean; remove?: boolean } & Record<SetupChoice, boolean>;
type Outcome = "changed" | "unchanged" | "failed";

const NAMES = AGENTS.map(({ name }) => name).join(", ");
/** Where npx, pnpm dlx, yarn dlx and bunx keep a package for a while. */
const RUNNER_CACHE = /[\\/](?:_npx|dlx|dlx-\d+|bunx-[^\\/]+)[\\/]/;
const SIGNS = { add: "+", change: "~", remove: "-" };

const say = (...lines: string[]): void => void process.stdout.write(`${lines.join("\n")}\n`);

function changeLine({ kind, name, shown, replaced }: SettingChange): string {
  const was = replaced.length > 0 ? ` (in place of ${replaced.join(" ")})` : "";
  return `  ${SIGNS[kind]} ${cleanLine(`${name}${shown && `: ${shown}`}${was}`)}`;
}

async function runTask(task: FileTask, { dryRun, remove }: SetupOptions): Promise<Outcome> {
  const { path } = task.file;
  try {
    const { changes, content, filledLists } = planFile(task, await readFilledLists(path));
    if (changes.length === 0) return "unchanged";
    checkWritable(path);
    if (!dryRun) {
      await writeSettings(path, content);
      await saveFilledLists(path, filledLists);
    }
    say(`${dryRun ? "Would change" : "Changed"} ${cleanLine(withTilde(path))}:`, ...changes.map(changeLine), "");
    return "changed";
  } catch (error) {
    const byHand = remove
      ? `take out what names ${SERVER_NAME} or ask-sidecar by hand.\n`
      : `merge these lines into it by hand:\n\n${linesToAdd(task)}`;
    complain(`${withTilde(path)} is left as it was: ${messageOf(error)}.\nMend it and run this again, or ${byHand}`);
    return "failed";
  }
}

function tasksFor(agent: Agent, servers: FoundServer[], options: SetupOptions): FileTask[] {
  const chosen = agent.choices.filter((choice) => options[choice]);
  return options.remove ? tasksToRemove(agent, servers) : tasksToAdd(agent, chosen, servers);
}

function checkCanStart(agent: Agent, servers: FoundServer[], { remove }: SetupOptions): void {
  const foreign = servers.find(({ ourProgram }) => !ourProgram);
  if (remove) {
    if (foreign) say(cleanLine(`${nameIsTaken(foreign)}. It stays.`));
    return;
  }
  if (foreign) throw new Error(`${nameIsTaken(foreign)}. Rename or remove it, and run this again.`);
  if (RUNNER_CACHE.test(CLI_SCRIPT)) {
    const fix = "Install the package for good, as with `npm install -g`, and run that copy.";
    throw new Error(`${agent.title} would start ${CLI_SCRIPT}, which is in a cache that gets cleared. ${fix}`);
  }
}

function closingLines(agent: Agent, hasChanged: boolean, { dryRun, remove }: SetupOptions): string[] {
  const { name, title } = agent;
  if (!hasChanged) return [remove ? `${title} has nothing of ours to remove.` : `${title} is already set up.`];
  if (dryRun) return ["Nothing was changed, since this is a dry run."];
  if (remove) return [`${title} no longer asks here, once you restart it.`];
  return [
    `${title} is set up. Restart it, and answer its questions in \`ask-sidecar inbox\` or \`ask-sidecar web\`.`,
    ...(isOnPath(agent) ? [] : [`There is no \`${name}\` on your PATH. The settings hold once you install it.`]),
  ];
}

export async function runSetup(name: string | undefined, options: SetupOptions): Promise<void> {
  const turnedOff = (Object.keys(CHOICES) as SetupChoice[]).filter((choice) => !options[choice]);
  if (name === undefined) {
    if (options.remove || turnedOff.length > 0) throw new Error(`Name the agent: ${NAMES}.`);
    say(...findingLines(agentFindings()));
    return;
  }
  const agent = AGENTS.find((each) => each.name === name);
  if (!agent) throw new Error(`There is no agent named "${name}". These can be set up: ${NAMES}.`);

  const unfit = turnedOff.find((choice) => !agent.choices.includes(choice));
  if (unfit) throw new Error(`${CHOICES[unfit].off} does not apply to ${agent.title}. Leave it out.`);

  const servers = findServers(agent);
  checkCanStart(agent, servers, options);
  const outcomes: Outcome[] = [];
  for (const task of tasksFor(agent, servers, options)) outcomes.push(await runTask(task, options));
  if (outcomes.includes("failed")) throw new Error(`${agent.title} is ${options.remove ? "still" : "not yet"} set up.`);
  say(...closingLines(agent, outcomes.includes("changed"), options));
}
