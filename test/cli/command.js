import { readFileSync } from "node:fs";
import { join } from "node:path";
import { startProgram } from "../support/program.js";
import { ROOT, SYSTEM_NODE } from "../support/scratch.js";
import { CLI } from "../support/sidecar.js";
import { Terminal } from "../support/terminal.js";

export const DEPLOY = { tab: "Deploy", question: "Deploy now?", options: ["Yes", "No"] };

/** The command with no terminal. */
export const startCommand = (scratch, args, { input = "", env } = {}) =>
  startProgram(SYSTEM_NODE, [CLI, ...args], { cwd: scratch.cwd, env: { ...scratch.env, ...env }, input });

export const runCommand = (...args) => startCommand(...args).exited;

export const inTerminal = (scratch, args, size) =>
  new Terminal(SYSTEM_NODE, [CLI, ...args], { cwd: scratch.cwd, env: scratch.env, ...size });

/** A shell script on a terminal, in which `ask_sidecar` is the command. */
export const inShell = (scratch, script) =>
  new Terminal("sh", ["-c", `ask_sidecar() { "$NODE" "$CLI" "$@"; }; ${script}`], {
    cwd: scratch.cwd,
    env: { ...scratch.env, NODE: SYSTEM_NODE, CLI },
  });

export const { version } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
