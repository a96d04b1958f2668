import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/editors/*.test.js"],
    fileParallelism: false,
    testTimeout: 120_000,
    // The first run installs the editors.
    hookTimeout: 1_200_000,
  },
});
