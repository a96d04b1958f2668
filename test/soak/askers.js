import { readFileSync } from "node:fs";
import { SocketAsker } from "../../client/sidecar/socket-asker.ts";
import { journalFiles } from "../support/journal.js";
import { SECRET } from "./random-script.js";
import { ScreenKilled } from "./screen-process.js";

/** A file may be pruned between the listing and its reading. */
const journalTexts = (scratch) =>
  journalFiles(scratch).flatMap((path) => {
    try {
      return readFileSync(path, "utf8");
    } catch {
      return [];
    }
  });

/** Does something as the script's asker, and again in the host's next life if this one ends first. */
async function asAsker({ onSocket }, stage, act) {
  for (;;) {
    const { hostStarted } = stage;
    const host = await hostStarted;
    const own = {
      ask: (params, abort) => host.run("ask", { ...params, aborted: abort?.aborted }),
      acknowledge: (params) => host.run("acknowledge", params),
    };
    try {
      return await act(onSocket ? new SocketAsker(host.socket, "child") : own);
    } catch (error) {
      const isHostsEnd = error instanceof ScreenKilled || /Nobody answered/.test(error);
      if (hostStarted === stage.hostStarted || !isHostsEnd) throw error;
    }
  }
}

/** One asker's life: it makes the script's call, has the result judged, and acknowledges it. */
export async function deliver(script, stage, judge) {
  const { number, onSocket } = script;
  const params = { arguments: script.call, key: `call-${number}` };
  const result = await asAsker(script, stage, (asker) => asker.ask(params));
  script.isOver = true;
  const kept = script.holdsSecret ? [JSON.stringify(result.details), ...journalTexts(stage.scratch)] : [];
  if (kept.some((text) => text.includes(SECRET))) judge.faults.storedSecrets.push(`call ${number}`);
  judge.weigh(script, result);
  await asAsker(script, stage, (asker) => asker.acknowledge({ key: params.key }));
  if (onSocket || number % 5 !== 0) return;
  // Withdrawn at once, so it may flash by, but the acknowledged result must not come back.
  judge.expectProbe(number);
  const probe = await asAsker(script, stage, (asker) => asker.ask(params, AbortSignal.abort()));
  if (probe.details.ending !== "interrupted") judge.faults.doubledResults.push(`call ${number} was delivered again`);
}
