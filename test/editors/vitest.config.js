import { defineConfig } from "vitest/config";
import { startingWith } from "../support/slow-first.js";

const ON_EACH_NEOVIM = "test/editors/neovim*.test.js";

// A Neovim test mostly waits, so several run at once. Many tests check the timing of keys, which a busy CPU blurs, so
// the browser and pi run by themselves.
const SIDE_BY_SIDE = { maxWorkers: 4, sequence: { groupOrder: 0 } };
const ALONE = { maxWorkers: 1, sequence: { groupOrder: 1 } };
// The first run installs the editors.
const TIME_LIMITS = { testTimeout: 120_000, hookTimeout: 1_200_000 };

export default defineConfig({
  test: {
    globalSetup: "test/editors/support/install-neovim.js",
    sequence: { sequencer: startingWith("neovim-guards.test.js") },
    projects: [
      ...["current", "oldest"].map((age) => ({
        ...SIDE_BY_SIDE,
        name: `neovim-${age}`,
        include: [ON_EACH_NEOVIM],
        provide: { neovim: age },
      })),
      { ...ALONE, name: "others", include: ["test/editors/*.test.js"], exclude: [ON_EACH_NEOVIM] },
    ].map((project) => ({ test: { ...project, ...TIME_LIMITS } })),
  },
});
