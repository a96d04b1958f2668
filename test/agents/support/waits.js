import { isDeepStrictEqual } from "node:util";
import { runCommand } from "../../cli/command.js";
import { until } from "../../support/until.js";

/** The entries of `ask-sidecar list --json`. */
export const listed = async (scratch) => JSON.parse((await runCommand(scratch, ["list", "--json"])).stdout);

/** Resolves with the entries once their kinds are these, in any order. */
export async function waitForKinds(scratch, kinds) {
  let rows;
  async function hasThem() {
    rows = await listed(scratch);
    return isDeepStrictEqual(rows.map(({ kind }) => kind).sort(), kinds.toSorted());
  }
  await until(hasThem, () => `the kinds [${kinds}]. The list has ${JSON.stringify(rows)}`);
  return rows;
}
