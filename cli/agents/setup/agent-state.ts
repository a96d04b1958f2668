// How an agent stands, for `setup` with no name and for `doctor`. It only reads files.
import { existsSync, realpathSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import { withTilde } from "../../../protocol/state-folder/folders.ts";
import { messageOf } from "../../../protocol/wire/errors.ts";
import type { Finding, NamedFinding } from "../../findings.ts";
import { AGENTS, type Agent } from "./agents.ts";
import { type FoundServer, findServers, planFile, tasksToAdd } from "./plan.ts";
import { CHOICES, CLI_SCRIPT, SERVER_NAME } from "./server-command.ts";

export function isOnPath({ name }: Agent): boolean {
  const endings = ["", ...(process.env.PATHEXT?.split(delimiter) ?? [])];
  const folders = process.env.PATH?.split(delimiter).filter(Boolean) ?? [];
  return folders.some((folder) => endings.some((ending) => existsSync(join(folder, name + ending))));
}

export const nameIsTaken = ({ file }: FoundServer): string =>
  `${withTilde(file.path)} has a server named ${SERVER_NAME} that is not ours`;

function findingOf(agent: Agent): Finding {
  const servers = findServers(agent);
  const [server] = servers;
  const chosen = agent.choices.filter((choice) => !server || server.command.includes(CHOICES[choice].on));
  const flags = agent.choices.filter((choice) => !chosen.includes(choice)).map((choice) => CHOICES[choice].off);
  const setup = `\`${["ask-sidecar setup", agent.name, ...flags].join(" ")}\``;
  if (server && !server.ourProgram) return { text: `not set up: ${nameIsTaken(server)}` };

  const missing: string[] = [];
  for (const task of tasksToAdd(agent, chosen, servers)) {
    try {
      missing.push(...planFile(task).changes.map(({ name }) => name));
    } catch (error) {
      // Without our entry, nothing says that the user wants this agent to ask here.
      return { text: `${withTilde(task.file.path)}: ${messageOf(error)}. Mend it`, isFault: server && true };
    }
  }
  if (!server?.ourProgram) return { text: isOnPath(agent) ? `not set up. Run ${setup}` : "not found on PATH" };

  const [node = ""] = server.command;
  const programs: [string, string][] = [
    [server.ourProgram, CLI_SCRIPT],
    [node, process.execPath],
  ];
  const [gone] = programs.find(([path]) => isAbsolute(path) && !existsSync(path)) ?? [];
  if (gone) return { text: `it starts ${withTilde(gone)}, which is gone. Run ${setup}`, isFault: true };
  // That copy works, and what it needs is for its own `doctor` to say.
  const [other] = programs.find(([path, own]) => isAbsolute(path) && realpathSync(path) !== own) ?? [];
  if (other && isAbsolute(node) && node !== server.ourProgram) {
    return { text: `set up with another copy, ${withTilde(other)}. To use this one, run ${setup}` };
  }
  if (missing.length > 0) return { text: `these need a change: ${missing.join(", ")}. Run ${setup}`, isFault: true };
  return { text: `set up${flags.length > 0 ? ` with ${flags.join(" ")}` : ""}, in ${withTilde(server.file.path)}` };
}

export const agentFindings = (): NamedFinding[] => AGENTS.map((agent) => [agent.title, findingOf(agent)]);
