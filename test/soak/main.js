// `npm run soak -- [--count N] [--seed TEXT]`
import { randomInt } from "node:crypto";
import { parseArgs } from "node:util";
import { cleanUp } from "../support/cleanup.js";
import { Soak } from "./soak.js";

const MB = 1e6;
const MAX_GROWTH = 1.5 * MB;
const FAULTS = {
  lostResults: "Lost results",
  doubledResults: "Doubled results",
  inventedAnswers: "Answers that nobody gave",
  lostText: "Lost typed text",
  storedSecrets: "Secrets in the journal or in details",
  orphans: "Orphan processes, sockets and files",
  warnings: "Warnings",
};

const { values } = parseArgs({ options: { count: { type: "string", default: "1000" }, seed: { type: "string" } } });
const { seed = `${randomInt(2 ** 31)}` } = values;
const count = Number(values.count);
if (!Number.isInteger(count) || count < 1) throw new Error(`--count takes a whole number from 1, not ${values.count}.`);
console.log(`To repeat the calls and keys: npm run soak -- --count ${count} --seed ${seed}`);

const soak = new Soak(seed);
const lines = [];
let isFlat = false;
try {
  await soak.run(count, { kills: true });
  const { questionnaires, onSocket, keys, sidecarKills, hostKills } = soak.counts;
  lines.push(`${questionnaires} questionnaires (${onSocket} on the socket), ${keys} keys`);
  lines.push(`Kills: ${sidecarKills} of the sidecar, ${hostKills} of the host`);

  // A kill frees everything, so memory is measured over a stretch without any, once the code is warm.
  const stretch = Math.ceil(count * 0.3);
  await soak.run(stretch, { kills: false });
  const before = await soak.heaps();
  await soak.run(stretch, { kills: false });
  const after = await soak.heaps();
  for (const name of Object.keys(after)) {
    const [from, to] = [before[name], after[name]].map((bytes) => (bytes / MB).toFixed(2));
    lines.push(`Heap of the ${name} over ${stretch} more: ${from} → ${to} MB`);
  }
  isFlat = Object.keys(after).every((name) => after[name] - before[name] < MAX_GROWTH);
  await soak.stop();
} catch (error) {
  soak.faults.lostResults.push(`The run stopped at call ${soak.counts.questionnaires}: ${error.message}`);
}

for (const [name, label] of Object.entries(FAULTS)) {
  const found = soak.faults[name];
  lines.push(`${label}: ${found.length}`, ...found.slice(0, 3).map((fault) => `  ${fault.slice(0, 1500)}`));
}
const passed = isFlat && Object.values(soak.faults).every((found) => found.length === 0);
console.log([...lines, `Memory: ${isFlat ? "flat" : "not shown to be flat"}`, passed ? "Passed" : "FAILED"].join("\n"));
await cleanUp();
process.exit(passed ? 0 : 1);
