import { setTimeout as sleep } from "node:timers/promises";
import { NEW, startPi } from "../support/pi.js";
import { killTrees } from "../support/processes.js";
import { USUAL } from "./calls.js";
import { launchInbox, SIZE } from "./inbox.js";
import { cursorIsOn, timeChoices, timeMoves } from "./keys.js";

/** One life of pi, with an inbox that is `absent`, or that has the same question open and is `live` or `frozen`. */
export async function runScreens({ scratch, state, settleMs }) {
  const pi = await startPi(NEW, { scratch, ...SIZE });
  const inbox = state === "absent" ? undefined : launchInbox(scratch);
  await pi.ask(USUAL);
  await inbox?.waitFor(cursorIsOn(1));
  await sleep(settleMs);
  if (state === "frozen") inbox.kill("SIGSTOP");

  const key = await timeMoves(pi);
  const inPi = await timeChoices(pi, state === "live" ? inbox : undefined);
  const inInbox = state === "live" ? await timeChoices(inbox, pi) : {};
  await killTrees(pi.pid, ...(inbox ? [inbox.pid] : []));
  return { key, choice: inPi.here, toInbox: inPi.there, inboxChoice: inInbox.here, toPi: inInbox.there };
}
