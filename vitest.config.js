import { statSync } from "node:fs";
import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import { BaseSequencer } from "vitest/node";

const WITH_PI = "test/**/*.pi.test.js";
const ON_NEW_PI_TUI = "test/**/new-pi-tui.test.js";
// These need more than Node and npm, or the registry, so each has a command of its own.
const OTHER_SUITES = ["test/agents/**", "test/editors/**", "test/install/**", "test/web/**", "test/windows/**"];
const CORES = Math.min(availableParallelism(), 8);

const WITHOUT_PI = { env: { ASK_TEST_NO_PI: "1" } };
const PROJECTS = [
  // It replaces a module, so it needs a worker of its own.
  { ...WITHOUT_PI, name: "unit-new-pi-tui", include: [ON_NEW_PI_TUI], isolate: true },
  { name: "pi", include: [WITH_PI], exclude: OTHER_SUITES },
  {
    ...WITHOUT_PI,
    name: "unit",
    include: ["test/**/*.test.{js,ts}"],
    exclude: [WITH_PI, ON_NEW_PI_TUI, ...OTHER_SUITES],
  },
];

/**
 * A worker runs files of one project only, so the projects go in turn. A case that waits long has a small file to
 * itself. Started last, as vitest would, it holds up the end of the run. So do the large files that run commands.
 */
class SmallestFirst extends BaseSequencer {
  async sort(files) {
    const turnOf = ({ project }) => PROJECTS.findIndex(({ name }) => name === project.name);
    const sizeOf = ({ moduleId }) => statSync(moduleId).size;
    const runsCommands = ({ moduleId }) => /\/test\/(cli|soak)\//.test(moduleId);
    return files.toSorted(
      (a, b) => turnOf(a) - turnOf(b) || runsCommands(b) - runsCommands(a) || sizeOf(a) - sizeOf(b),
    );
  }
}

export default defineConfig(({ mode }) => ({
  test: {
    testTimeout: 60_000,
    hookTimeout: 60_000,
    // Most of a test is waiting for a real process, so a core has room for several.
    maxWorkers: 4 * CORES,
    // A worker runs one file after another, so a test must put back any global that it changes.
    isolate: false,
    globalSetup: "test/support/precompile.js",
    setupFiles: "test/support/fresh-modules.js",
    env: mode === "quick" ? { FUZZ_SCALE: "0.2" } : {},
    unstubEnvs: true,
    restoreMocks: true,
    sequence: { sequencer: SmallestFirst },
    projects: PROJECTS.map((test) => ({ extends: true, test })),
  },
}));
