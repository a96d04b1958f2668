// A scratch HOME for `setup`, with nothing of this machine on its PATH.
import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { runProgram } from "../../support/program.js";
import { makeScratch, ROOT, SYSTEM_NODE } from "../../support/scratch.js";
import { CLI } from "../../support/sidecar.js";

export const FILES = {
  claude: ".claude.json",
  codex: ".codex/config.toml",
  gemini: ".gemini/settings.json",
  opencode: ".config/opencode/opencode.jsonc",
};
export const LAUNCHER = ".local/share/ask-sidecar/ask-sidecar";
export const CLAUDE_SETTINGS = ".claude/settings.json";

/** A second install of the package. Returns its command. */
export function copyInstall(scratch, name) {
  const folder = join(scratch.root, name);
  for (const path of ["dist", "package.json", "client-pi/ask-sidecar.ts"]) {
    cpSync(join(ROOT, path), join(folder, path), {
      recursive: true,
      filter: (from) => !/dist.(?:web|types)$/.test(from),
    });
  }
  return join(folder, "dist", "cli.js");
}

/** Reads and writes below a scratch's HOME, and runs the command there. */
export function homeOf(scratch) {
  const path = (name) => join(scratch.env.HOME, name);
  const read = (name) => (existsSync(path(name)) ? readFileSync(path(name), "utf8") : undefined);
  const run = (cli, ...args) => runProgram(SYSTEM_NODE, [cli, ...args], scratch);
  return {
    scratch,
    path,
    read,
    run,
    json: (name) => JSON.parse(read(name)),
    write: (name, content) => scratch.write(path(name), content),
    setup: (...args) => run(CLI, "setup", ...args),
    doctor: () => run(CLI, "doctor"),
    /** Every file's text, by its name. */
    all() {
      const files = readdirSync(path(""), { recursive: true, withFileTypes: true }).filter((it) => it.isFile());
      const names = files.map(({ parentPath, name }) => relative(path(""), join(parentPath, name)));
      return Object.fromEntries(names.map((name) => [name, read(name)]));
    },
  };
}

export function makeHome(files = {}) {
  const scratch = makeScratch();
  scratch.env.PATH = join(scratch.root, "bin");
  const home = homeOf(scratch);
  for (const [name, content] of Object.entries(files)) home.write(name, content);
  return home;
}
