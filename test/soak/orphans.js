import { leftovers } from "../support/leftovers.js";
import { until } from "../support/until.js";

/** What a host that has gone still has after `patience` ms. The inbox, if one runs, is not the host's. */
export async function orphansIn(scratch, inboxPid, patience) {
  const find = () => leftovers(scratch).filter((left) => left !== `process ${inboxPid}`);
  await until(() => find().length === 0, "no orphans", patience).catch(() => {});
  return find();
}
