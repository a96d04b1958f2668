// How an agent stands, for `setup` with no name and for `doctor`. It only reads files.
import { existsSync } from "node:fs";
import { recentFault } from "../../../client/waits/adapter-faults.ts";
import { withTilde } from "../../../protocol/state-folder/folders.ts";
import { messageOf } from "../../../protocol/wire/errors.ts";
import type { Finding, NamedFinding } from "../../findings.ts";
import { launchedCopy, namesLauncher, OWN_COPY } from "../../install/launcher.ts";
import { pathsOnPath } from "../../install/on-path.ts";
import { type Agent, loadAgents } from "./agents.ts";
import { linkNeedsChange } from "./links.ts";
import { type FileTask, type FoundServer, findServers, planFile, tasksToAdd, tasksToRemove } from "./plan.ts";
import { CHOICES, SERVER_NAME, type SetupChoice } from "./server-command.ts";

/** An agent that runs in an editor or as an app may have settings, and no command. */
export const isFound = (agent: Agent): boolean =>
  pathsOnPath(agent.name).length > 0 || tasksToRemove(agent, []).some(({ file }) => existsSync(file.path));

export const nameIsTaken = ({ file }: FoundServer): string =>
  `${withTilde(file.path)} has a server named ${SERVER_NAME} that is not ours`;

/** The choices that our entry has. Without an entry, they are the defaults. */
export const chosenBefore = ({ choices }: Agent, [server]: FoundServer[]): SetupChoice[] =>
  choices.filter((choice) => (server ? server.command.includes(CHOICES[choice].on) : CHOICES[choice].isDefault));

function wouldChange(task: FileTask): boolean {
  try {
    return planFile(task).changes.length > 0;
  } catch {
    return false;
  }
}

function findingOf(agent: Agent): Finding {
  const servers = findServers(agent);
  const [server] = servers;
  const chosen = chosenBefore(agent, servers);
  const flags = agent.choices
    .filter((choice) => chosen.includes(choice) !== CHOICES[choice].isDefault)
    .map((choice) => CHOICES[choice].flag);
  const setup = `\`${["ask-sidecar setup", agent.name, ...flags].join(" ")}\``;
  if (server && !server.isOurs) return { text: `not set up: ${nameIsTaken(server)}` };
  /** The file with our entry. Without that, nothing says that the user wants this agent to ask here. */
  const path = (agent.server ? server : tasksToRemove(agent, []).find(wouldChange))?.file.path;

  const missing: string[] = [];
  for (const task of tasksToAdd(agent, chosen, servers)) {
    try {
      missing.push(...planFile(task).changes.map(({ name }) => name));
    } catch (error) {
      return { text: `${withTilde(task.file.path)}: ${messageOf(error)}. Mend it`, isFault: path ? true : undefined };
    }
  }
  if (!path) return { text: isFound(agent) ? `not set up. Run ${setup}` : "not found on PATH" };
  const isLaunched = namesLauncher(path);
  // pi loads a copy that `pi install` added without the launcher.
  if (missing.length > 0 && (agent.server || isLaunched))
    return { text: `these need a change: ${missing.join(", ")}. Run ${setup}`, isFault: true };

  const copy = isLaunched ? launchedCopy() : OWN_COPY;
  if (!copy) return { text: `its launcher, or the copy that it started, is gone. Run ${setup}`, isFault: true };
  if (copy !== OWN_COPY) return { text: `set up with another copy, ${withTilde(copy)}. To use this one, run ${setup}` };
  const unlinked = (agent.links?.(chosen) ?? [])
    .filter((link) => link.isWanted && linkNeedsChange(link))
    .map((link) => `. ${withTilde(link.path)} is missing. ${link.withoutIt}. Run ${setup}`);
  return {
    text: `set up${flags.length > 0 ? ` with ${flags.join(" ")}` : ""}, in ${withTilde(path)}${unlinked.join("")}`,
  };
}

/** What stands between an agent that is set up and the inbox. */
function adapterFindings({ name, findings }: Agent, { text }: Finding): Finding[] {
  const fault = recentFault(name);
  const faults: Finding[] = fault
    ? [{ text: `${fault.at.toLocaleString()}: ${fault.cause} The agent went on without us.`, isFault: true }]
    : [];
  return [...((text.startsWith("set up") && findings?.()) || []), ...faults];
}

export const agentFindings = async (): Promise<NamedFinding[]> =>
  (await loadAgents()).flatMap((agent) => {
    const finding = findingOf(agent);
    return [finding, ...adapterFindings(agent, finding)].map((each): NamedFinding => [agent.title, each]);
  });
