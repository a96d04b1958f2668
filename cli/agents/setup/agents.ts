import { AGENT_FOLDERS } from "../agents.ts";
import { AGENT_TITLES, type AgentName } from "../titles.ts";
import type { AgentSetup } from "./agent-setup.ts";

export interface Agent extends AgentSetup {
  /** The agent's command has the same name. */
  name: string;
  title: string;
}

export const loadAgents = (): Promise<Agent[]> =>
  Promise.all(
    Object.entries(AGENT_TITLES).map(async ([name, title]) => {
      const { default: setup } = await AGENT_FOLDERS[name as AgentName].setup();
      return { name, title, ...setup };
    }),
  );
