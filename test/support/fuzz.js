const FIXED_SEED = 20_260_101;

/** fast-check's parameters. The seed is fixed unless FUZZ_SEED is set, and FUZZ_SCALE multiplies the runs. */
export const fuzz = (runs) => ({
  seed: Number(process.env.FUZZ_SEED || FIXED_SEED),
  numRuns: Math.ceil(runs * Number(process.env.FUZZ_SCALE || 1)),
});
