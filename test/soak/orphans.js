import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { leftovers } from "../support/leftovers.js";
import { until } from "../support/until.js";

/** What a host that has gone still has after `patience` ms. The inbox, if one runs, is not the host's. */
export async function orphansIn(scratch, inboxPid, patience) {
  const screens = join(scratch.stateDir, "screens");
  const find = () => [
    ...leftovers(scratch).filter((left) => left !== `process ${inboxPid}`),
    ...(existsSync(screens) ? readdirSync(screens) : []).map((name) => `screens/${name}`),
  ];
  await until(() => find().length === 0, "no orphans", patience).catch(() => {});
  return find();
}
