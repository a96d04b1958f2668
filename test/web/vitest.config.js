import { defineConfig } from "vitest/config";
import { startingWith } from "../support/slow-first.js";

export default defineConfig({
  test: {
    include: ["test/web/*.test.js"],
    globalSetup: "test/web/support/install.js",
    setupFiles: "test/web/support/close-browsers.js",
    testTimeout: 120_000,
    hookTimeout: 120_000,
    maxWorkers: 2,
    sequence: { sequencer: startingWith("random-use.fuzz.test.js") },
  },
});
