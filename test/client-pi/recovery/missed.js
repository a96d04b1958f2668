import { expect } from "vitest";
import { runCommand } from "../../cli/command.js";
import { until } from "../../support/until.js";

export const missedIn = async (scratch) =>
  JSON.parse((await runCommand(scratch, ["history", "--missed", "--json"])).stdout);

/** Resolves with what `history --missed` lists, once that is so many questionnaires. */
export async function waitForMissed(scratch, count) {
  let missed;
  const hasThem = async () => {
    missed = await missedIn(scratch);
    return missed.length === count;
  };
  await until(hasThem).catch(() => expect(missed).toHaveLength(count));
  return missed;
}
