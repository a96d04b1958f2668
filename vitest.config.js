import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.{js,ts}"],
    // The editors need more than Node and npm, and installing needs the registry, so each has a command of its own.
    exclude: ["test/editors/**", "test/install/**"],
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
