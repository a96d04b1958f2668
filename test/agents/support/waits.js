import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { runCommand } from "../../cli/command.js";
import { until } from "../../support/until.js";

/** Each look starts a process, which would otherwise take the cores from the agents. */
const LOOK_AGAIN_MS = 200;

/** The entries of `ask-sidecar list --json`. */
export const listed = async (scratch) => JSON.parse((await runCommand(scratch, ["list", "--json"])).stdout);

/** Resolves with the entries once their kinds are these, in any order. */
export async function waitForKinds(scratch, kinds) {
  let rows;
  async function hasThem() {
    rows = await listed(scratch);
    if (isDeepStrictEqual(rows.map(({ kind }) => kind).sort(), kinds.toSorted())) return true;
    await sleep(LOOK_AGAIN_MS);
    return false;
  }
  await until(hasThem, () => `the kinds [${kinds}]. The list has ${JSON.stringify(rows)}`);
  return rows;
}
