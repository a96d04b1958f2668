// The copies of other vendors' agents that the tests run. The machine's own are never used.
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { run } from "../../support/installed-programs.js";

const VERSIONS = {
  "@anthropic-ai/claude-code": "2.1.358",
  "@openai/codex": "0.177.3",
  "@google/gemini-cli": "0.72.0",
  "opencode-ai": "1.19.5",
};
/** These put the binary for this platform in place. They are the vendors' code, so they get no real HOME either. */
const INSTALL_SCRIPTS = ["@anthropic-ai/claude-code/install.cjs", "opencode-ai/postinstall.mjs"];

const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "ask-sidecar-agents");
const PREFIX = join(CACHE, Object.values(VERSIONS).join("_"));

export const installedProgram = (name) => join(PREFIX, "node_modules", ".bin", name);

export function setup() {
  const installed = join(PREFIX, "installed");
  if (existsSync(installed)) return;
  console.log(`Installing the agents into ${PREFIX}`);
  rmSync(PREFIX, { recursive: true, force: true });
  mkdirSync(PREFIX, { recursive: true });
  writeFileSync(join(PREFIX, "package.json"), JSON.stringify({ private: true, dependencies: VERSIONS }));
  run("npm", ["install", "--prefix", PREFIX, "--ignore-scripts", "--no-audit", "--no-fund"], { cwd: PREFIX });
  const home = mkdtempSync(join(tmpdir(), "ask-"));
  try {
    for (const script of INSTALL_SCRIPTS.map((path) => join(PREFIX, "node_modules", path))) {
      run(process.execPath, [script], { cwd: dirname(script), env: { HOME: home, PATH: dirname(process.execPath) } });
    }
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
  writeFileSync(installed, "");
}
