// Runs the property tests much longer than `npm test` does, on a fresh seed. Arguments narrow the files.
import { spawnSync } from "node:child_process";
import { randomInt } from "node:crypto";

const FUZZ_SEED = process.env.FUZZ_SEED || String(randomInt(2 ** 31));
const FUZZ_SCALE = process.env.FUZZ_SCALE || "30";
const files = process.argv.length > 2 ? process.argv.slice(2) : [".fuzz.test.js"];

console.log(`To repeat this run: FUZZ_SEED=${FUZZ_SEED} FUZZ_SCALE=${FUZZ_SCALE} npm run fuzz`);
const { status } = spawnSync(process.execPath, ["node_modules/vitest/vitest.mjs", "run", "--testTimeout=0", ...files], {
  stdio: "inherit",
  env: { ...process.env, FUZZ_SEED, FUZZ_SCALE },
});
process.exit(status ?? 1);
