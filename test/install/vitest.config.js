import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/install/*.test.js"],
    // With an empty npm cache, one install downloads both lines of pi.
    testTimeout: 600_000,
    hookTimeout: 600_000,
    // On two cores, vitest would run one file at a time.
    maxWorkers: 2,
  },
});
