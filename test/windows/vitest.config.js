import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/windows/*.test.js"],
    globalSetup: "test/windows/support/install.js",
    testTimeout: 120_000,
    hookTimeout: 60_000,
    maxWorkers: 2,
  },
});
