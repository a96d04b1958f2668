const FIXED_SEED = 20_260_101;

/** FUZZ_SCALE multiplies the rounds of a random test: `npm run fuzz` raises it, and `npm run test:unit` lowers it. */
export const scaled = (rounds) => Math.ceil(rounds * Number(process.env.FUZZ_SCALE || 1));

/** fast-check's parameters. The seed is fixed unless FUZZ_SEED is set. */
export const fuzz = (runs) => ({
  seed: Number(process.env.FUZZ_SEED || FIXED_SEED),
  numRuns: scaled(runs),
});
