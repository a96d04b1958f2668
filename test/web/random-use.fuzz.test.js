// A person uses the page at random, and the asker gets what the page showed. support/random-use/round.js is the start.
//
// To play one round again:  FUZZ_SEED=<its seed> FUZZ_SCALE=0.01 npm run test:web -- random-use
// To try another version:   ASK_TEST_DIST=<its checkout>/dist npm run test:web -- random-use
import { expect, test } from "vitest";
import { fuzz } from "../support/fuzz.js";
import { openBrowser, PHONE } from "./support/browser.js";
import { playRound } from "./support/random-use/round.js";

const { seed, numRuns } = fuzz(14);
const LONGEST_ROUND_MS = 180_000;

test(
  "after random use, the asker gets what the page showed at Submit, Sent shows the same, and no text is lost",
  async () => {
    const browser = await openBrowser({ ...PHONE, deviceScaleFactor: 1, permissions: ["clipboard-write"] });
    const reports = [];
    for (let round = 0; round < numRuns; round++) reports.push(...(await playRound(browser, seed + round)));
    if (reports.length > 0)
      expect.fail(`${reports.length} of ${numRuns} rounds had faults.\n\n${reports.join("\n\n")}`);
  },
  Math.min(numRuns * LONGEST_ROUND_MS, 2 ** 31 - 1),
);
