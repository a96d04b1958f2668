import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/agents/*.test.js"],
    globalSetup: "test/agents/support/install.js",
    testTimeout: 180_000,
    hookTimeout: 120_000,
    maxWorkers: 3,
  },
});
