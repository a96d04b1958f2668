import { inTerminal } from "../cli/command.js";
import { startSidecar } from "../support/sidecar.js";
import { USUAL } from "./calls.js";

export const SIZE = { cols: 120, rows: 40 };

export const launchInbox = (scratch) => inTerminal(scratch, ["inbox"], SIZE);

/** Real sidecars without pi, in each of which so many untimed calls wait. */
export async function startWaiting(scratch, { sidecars, calls }) {
  const hosts = [];
  while (hosts.length < sidecars) {
    const host = await startSidecar({ scratch });
    for (let call = 0; call < calls; call++) host.ask(USUAL, { key: `call-${hosts.length}-${call}` });
    await host.waitForView(({ waiting }) => waiting === calls - 1);
    hosts.push(host);
  }
  return hosts;
}
