// `ask-sidecar setup`: which agents it is for, and what it says at the end.
import { forgetFault } from "../../../client/waits/adapter-faults.ts";
import { isServiceOn } from "../../../protocol/background/service-state.ts";
import { launcherDirectory, withTilde } from "../../../protocol/state-folder/folders.ts";
import { findingLines } from "../../findings.ts";
import {
  IS_IN_RUNNER_CACHE,
  installLauncher,
  launchedCopy,
  OWN_COPY,
  releaseLauncher,
} from "../../install/launcher.ts";
import { needsSpare } from "../../install/launcher-files.ts";
import { AGENT_TITLES } from "../titles.ts";
import { agentFindings, chosenBefore, isFound } from "./agent-state.ts";
import { type Agent, loadAgents } from "./agents.ts";
import {
  type AgentPlan,
  changeAgent,
  flaggedIn,
  planAgent,
  type SetupOptions,
  type SetupOutcome,
  say,
} from "./change-agent.ts";
import { findServers } from "./plan.ts";
import { CHOICES } from "./server-command.ts";

type ByOutcome = Record<SetupOutcome, Agent[]>;

const NAMES = Object.keys(AGENT_TITLES).join(", ");
const NEXT_STEP = "Next, run `ask-sidecar inbox` in a terminal of its own, or `ask-sidecar web`, and answer there.";

const titlesOf = (agents: Agent[]): string => new Intl.ListFormat("en-GB").format(agents.map(({ title }) => title));

/** A sentence about these agents, in the form for one or for several. Nothing if there is none. */
const about = (agents: Agent[], one: string, several: string): string[] =>
  agents.length === 0 ? [] : [`${titlesOf(agents)} ${agents.length === 1 ? one : several}`];

const whatApprovalsMean = (agents: Agent[]): string =>
  `With --approvals, your screens can allow the commands and approve the plans of ${titlesOf(agents)}. ` +
  "Any program that runs as you can act as a screen, and so can every paired browser. " +
  "A command that you allow could therefore allow the next ones. To undo this, run `setup` by name without the flag.";

const howToAnswerApprovals = (agents: Agent[]): string =>
  "Your screens show permission prompts and plans, but you answer them in the agent. " +
  `To answer them on your screens, run \`ask-sidecar setup ${agents.map(({ name }) => name).join(" ")} --approvals\`.`;

function agentNamed(name: string, known: Agent[]): Agent {
  const agent = known.find((each) => each.name === name);
  if (!agent) throw new Error(`There is no agent named "${name}". These can be set up: ${NAMES}, or --all.`);
  return agent;
}

async function chooseAgents(names: string[], options: SetupOptions): Promise<Agent[]> {
  const known = await loadAgents();
  if (options.all && names.length > 0) throw new Error("Give either --all or the names of agents.");
  if (options.all) return known.filter(isFound);
  if (names.length === 0) throw new Error(`Name the agent: ${NAMES}. For every agent, add --all.`);
  const agents = [...new Set(names.map((name) => agentNamed(name, known)))];
  const unfit = flaggedIn(options).find((choice) => !agents.some(({ choices }) => choices.includes(choice)));
  if (unfit) throw new Error(`${CHOICES[unfit].flag} does not apply to ${titlesOf(agents)}. Leave it out.`);
  return agents;
}

async function changeEach(plans: AgentPlan[], options: SetupOptions): Promise<ByOutcome> {
  const outcomes: ByOutcome = { changed: [], unchanged: [], failed: [] };
  for (const plan of plans) outcomes[await changeAgent(plan, options)].push(plan.agent);
  return outcomes;
}

function launcherLines(formerCopy: string | undefined, { dryRun }: SetupOptions): string[] {
  const inPlace = formerCopy ? `, in place of ${withTilde(formerCopy)}` : "";
  return [
    `${dryRun ? "Would write" : "Wrote"} the launcher in ${withTilde(launcherDirectory())}.`,
    `Through it, every agent starts ${withTilde(OWN_COPY)}${inPlace}.`,
    ...(needsSpare(OWN_COPY) ? ["It keeps a spare copy, so that agents still ask if you remove this Node.js."] : []),
  ];
}

async function add(agents: Agent[], options: SetupOptions): Promise<ByOutcome> {
  if (IS_IN_RUNNER_CACHE) {
    const fix = "Install the package for good, as with `npm install -g`, and run that copy.";
    throw new Error(`Agents would start ${OWN_COPY}, which is in a cache that gets cleared. ${fix}`);
  }
  const absent = (options.all ? await loadAgents() : agents).filter((agent) => !isFound(agent));
  const formerCopy = launchedCopy();
  const plans = agents.map((agent) => planAgent(agent, options));
  const paths = plans.flatMap(({ tasks }) => tasks.map(({ file }) => file.path));
  // First, so that no settings name a launcher that is not there.
  if (paths.length > 0 && !options.dryRun) installLauncher(paths);
  const outcomes = await changeEach(plans, options);
  const { changed, unchanged } = outcomes;
  const isAnySetUp = changed.length + unchanged.length > 0;
  if (isAnySetUp && formerCopy !== OWN_COPY) say(...launcherLines(formerCopy, options), "");
  say(...about(unchanged, "is already set up.", "are already set up."));
  const answerable = [...changed, ...unchanged].filter(({ choices }) => choices.includes("approvals"));
  if (options.approvals && answerable.length > 0) say(whatApprovalsMean(answerable), "");
  if (options.dryRun) return outcomes;
  for (const { name } of [...changed, ...unchanged]) forgetFault(name);
  say(...about(changed, "is set up. Restart it if it is running.", "are set up. Restart any that is running."));
  if (options.all) say(...about(absent, "was not found.", "were not found."));
  else say(...absent.map(({ name }) => `There is no \`${name}\` on your PATH. The settings hold once you install it.`));
  if (agents.length === 0) say("Next, install an agent and run this again, or try `ask-sidecar demo`.");
  else if (changed.length > 0 || (options.all && isAnySetUp)) {
    const readOnly = answerable.filter((agent) => !chosenBefore(agent, findServers(agent)).includes("approvals"));
    say(...(readOnly.length > 0 ? [howToAnswerApprovals(readOnly)] : []), NEXT_STEP);
  }
  return outcomes;
}

async function remove(agents: Agent[], options: SetupOptions): Promise<ByOutcome> {
  const plans = agents.map((agent) => planAgent(agent, options));
  const outcomes = await changeEach(plans, options);
  const { changed, unchanged } = outcomes;
  if (!options.all) say(...about(unchanged, "has nothing of ours to remove.", "have nothing of ours to remove."));
  else if (unchanged.length === agents.length) say("No agent has anything of ours to remove.");
  if (options.all && options.dryRun)
    say("Would also undo `phone`, stop the service if it is on, and delete the launcher.");
  if (options.dryRun) return outcomes;
  say(...about(changed, "no longer asks here, once you restart it.", "no longer ask here, once you restart them."));
  if (options.all) say(...(await (await import("../../install/remove-all.ts")).removeTheRest()));
  else if (!isServiceOn()) releaseLauncher();
  return outcomes;
}

export async function runSetup(names: string[], options: SetupOptions): Promise<void> {
  const wantsChange = names.length > 0 || options.all || options.remove || flaggedIn(options).length > 0;
  if (!wantsChange) return say(...findingLines(await agentFindings()));
  const { changed, failed } = await (options.remove ? remove : add)(await chooseAgents(names, options), options);
  if (options.dryRun && (changed.length > 0 || options.all)) say("Nothing was changed, since this is a dry run.");
  if (failed.length === 0) return;
  if (options.remove) throw new Error(`${titlesOf(failed)} may still be set up.`);
  throw new Error(about(failed, "is not yet set up.", "are not yet set up.").join());
}
