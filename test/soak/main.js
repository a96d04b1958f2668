import { randomInt } from "node:crypto";
import { Command, InvalidArgumentError } from "commander";
import { cleanUp } from "../support/cleanup.js";
import { SIDECAR } from "../support/sidecar.js";
import { HostAndInbox } from "./host-and-inbox.js";
import { FAULTS, Judge } from "./judge.js";
import { Soak } from "./soak.js";

const MB = 1e6;
const MAX_GROWTH = 1.5 * MB;

function wholeNumber(text) {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("Give a whole number from 1.");
  return Number(text);
}

const { count, seed, kills, sidecar, orphanMs } = new Command("npm run soak --")
  .option("--count <count>", "questionnaires", wholeNumber, 1000)
  .option("--seed <text>", "for the calls and keys", `${randomInt(2 ** 31)}`)
  .option("--no-kills", "kill and freeze nothing")
  .option("--sidecar <file>", "another build of the sidecar", SIDECAR)
  .option("--orphan-ms <ms>", "how long anything may outlast its host", wholeNumber, 30_000)
  .parse()
  .opts();
console.log(`To repeat the calls and keys: npm run soak -- --count ${count} --seed ${seed}`);

const judge = new Judge();
const processes = new HostAndInbox(judge, { sidecar, orphanMs });
const soak = new Soak(seed, processes, judge);
const lines = [];
let isFlat = false;
try {
  await processes.start();
  await soak.run(count, { kills });
  const { questionnaires, onSocket, keys, handOvers, midDraft, races } = soak.counts;
  const { sidecar, host, inbox, freeze } = soak.kills;
  lines.push(`${questionnaires} questionnaires (${onSocket} on the socket), ${keys} keys`);
  lines.push(`Two screens: ${handOvers} hand-overs (${midDraft} in an open editor), ${races} endings on both at once`);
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
const passed = isFlat && Object.values(judge.faults).every((found) => found.length === 0);
console.log([...lines, `Memory: ${isFlat ? "flat" : "not shown to be flat"}`, passed ? "Passed" : "FAILED"].join("\n"));
await cleanUp();
process.exit(passed ? 0 : 1);
