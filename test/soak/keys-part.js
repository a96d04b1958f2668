// The soak's first part: random keys in the real panel, on a host's screen and an inbox's.
import { HostAndInbox } from "./host-and-inbox.js";
import { FAULTS, Judge } from "./judge.js";
import { Soak } from "./soak.js";

const MB = 1e6;
const MAX_GROWTH = 1.5 * MB;

export async function soakKeys({ count, seed, kills, patienceMs }) {
  const judge = new Judge();
  const processes = new HostAndInbox(judge, { orphanMs: patienceMs });
  const soak = new Soak(seed, processes, judge);
  const lines = [];
  let isFlat = false;
  try {
    await processes.start();
    await soak.run(count, { kills });
    const { questionnaires, onSocket, keys, handOvers, midDraft, races } = soak.counts;
    const { sidecar, host, inbox, freeze } = soak.kills;
    lines.push(`${questionnaires} questionnaires (${onSocket} on the socket), ${keys} keys`);
    lines.push(
      `Two screens: ${handOvers} hand-overs (${midDraft} in an open editor), ${races} endings on both at once`,
    );
    const { pending, unwaited, laters, latersStruck, joins, cancelled, mustWait } = soak.counts;
    lines.push(
      `Pending: ${pending} questionnaires (${unwaited} from the start); ${laters} laters (${latersStruck} under a kill ` +
        `or freeze), ${joins} joins, ${cancelled} cancelled asks; ${mustWait} calls with wait: false that had to wait`,
    );
    lines.push(`Kills: ${sidecar} of the sidecar, ${host} of the host, ${inbox} of the inbox; ${freeze} freezes of it`);

    // A kill frees everything, so memory is measured over a stretch without any, once the code is warm.
    const stretch = Math.ceil(count * 0.3);
    await soak.run(stretch, { kills: false });
    const before = await processes.heaps();
    await soak.run(stretch, { kills: false });
    const after = await processes.heaps();
    for (const name of Object.keys(after)) {
      const [from, to] = [before[name], after[name]].map((bytes) => (bytes / MB).toFixed(2));
      lines.push(`Heap of the ${name} over ${stretch} more: ${from} → ${to} MB`);
    }
    isFlat = Object.keys(after).every((name) => after[name] - before[name] < MAX_GROWTH);
    await processes.stop();
  } catch (error) {
    judge.faults.lostResults.push(`The run stopped at call ${soak.counts.questionnaires}: ${error.message}`);
  }

  for (const [name, label] of Object.entries(FAULTS)) {
    const found = judge.faults[name];
    lines.push(`${label}: ${found.length}`, ...found.slice(0, 5).map((fault) => `  ${fault.slice(0, 1500)}`));
  }
  lines.push(`Memory: ${isFlat ? "flat" : "not shown to be flat"}`);
  return { lines, passed: isFlat && Object.values(judge.faults).every((found) => found.length === 0) };
}
