import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { onCleanUp } from "./cleanup.js";
import { killTrees, processesWithVariable } from "./processes.js";
import { remove } from "./remove.js";

export const ROOT = resolve(fileURLToPath(import.meta.url), "../../..");
/** The Node that runs npm. Inside npm scripts, the `node` package shadows it with the one that new pi needs. */
export const SYSTEM_NODE = process.env.npm_node_execpath ?? process.execPath;

/** Nothing else is inherited, so no test meets the user's keys, settings, terminal or sidecar. */
const INHERITED = ["PATH", "SystemRoot"];

/** See precompile.js. A test that sets NODE_OPTIONS itself does without it. */
function precompiled() {
  const { ASK_TEST_PRECOMPILED } = process.env;
  const preload = JSON.stringify(join(ROOT, "test/support/fixtures/precompiled.cjs"));
  return ASK_TEST_PRECOMPILED && { ASK_TEST_PRECOMPILED, NODE_OPTIONS: `--require ${preload}` };
}

/**
 * Folders and an environment for real programs. Those that share one share the journal, the inbox and pi's sessions.
 * It is removed when the test ends, with any process that was started in it. With `asInstalled`, programs start
 * exactly as they do for a user, and so more slowly.
 */
export function makeScratch({ asInstalled = false } = {}) {
  // A short name, because a socket's path must fit in about 100 bytes.
  const root = realpathSync(mkdtempSync(join(tmpdir(), "ask-")));
  const [home, agentDir, cwd, stateDir, tmp] = ["home", "agent", "project", "state", "tmp"].map((name) => {
    mkdirSync(join(root, name));
    return join(root, name);
  });
  const processes = () => processesWithVariable("ASK_TEST_SCRATCH", root);
  onCleanUp(async () => {
    const gone = killTrees(...processes());
    remove(root, { force: true });
    await gone;
    remove(root, { force: true });
  });

  return {
    root,
    agentDir,
    cwd,
    stateDir,
    tmp,
    /** The pids of all that still run here, orphans included. Linux only. */
    processes,
    env: {
      ...Object.fromEntries(INHERITED.filter((name) => process.env[name]).map((name) => [name, process.env[name]])),
      HOME: home,
      TMPDIR: tmp,
      LANG: "C.UTF-8",
      TERM: "xterm-256color",
      COLORTERM: "truecolor",
      ASK_SIDECAR_STATE_DIR: stateDir,
      ASK_TEST_SCRATCH: root,
      PI_CODING_AGENT_DIR: agentDir,
      PI_OFFLINE: "1",
      ...(!asInstalled && precompiled()),
    },
    /** Writes text, bytes or JSON at a path from the root, and returns the full path. */
    write(path, content) {
      const file = resolve(root, path);
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content));
      return file;
    },
  };
}
