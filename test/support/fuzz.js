import fc from "fast-check";
import { TestRunner } from "vitest";

const FIXED_SEED = 20_260_101;

/** Shrinking on real processes can outlast the test, whose time-out would then hide the failure. */
function stopBeforeTimeout() {
  const timeout = TestRunner.getCurrentTest()?.timeout;
  return timeout ? [fc.interruptAfterTimeLimit(0.9 * timeout, { failOnInterrupt: true })] : [];
}

/** FUZZ_SCALE multiplies the rounds of a random test: `npm run fuzz` raises it, and `npm run test:unit` lowers it. */
export const scaled = (rounds) => Math.ceil(rounds * Number(process.env.FUZZ_SCALE || 1));

/** fast-check's parameters. The seed is fixed unless FUZZ_SEED is set. */
export const fuzz = (runs) => ({
  seed: Number(process.env.FUZZ_SEED || FIXED_SEED),
  numRuns: scaled(runs),
  plugins: stopBeforeTimeout(),
});
