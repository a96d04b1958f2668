import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.{js,ts}"],
    // The editors need more than Node and npm, so they have a command of their own.
    exclude: ["test/editors/**"],
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
