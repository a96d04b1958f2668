import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.{js,ts}"],
    // The editors need more than Node and npm, and installing needs the registry, so each has a command of its own.
    exclude: ["test/editors/**", "test/install/**"],
    // Most of a test is waiting for a real process, so even two cores have room for two at a time.
    maxWorkers: Math.max(2, availableParallelism() - 1),
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
