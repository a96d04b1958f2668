import { recordsIn } from "../../protocol/plain-data.ts";

function parsed(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

/** The objects in an agent's transcript. A line that is cut, as while the agent writes it, is passed over. */
export const jsonLinesIn = (text: string): Record<string, unknown>[] => recordsIn(text.split("\n").map(parsed));
