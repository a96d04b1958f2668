import { chmodSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { makeScratch, SYSTEM_NODE } from "../../support/scratch.js";
import { CLI } from "../../support/sidecar.js";
import { Terminal } from "../../support/terminal.js";

/** They differ in when a Ctrl+C ends a script. `sh` is dash on Debian. */
export const SHELLS = ["sh", "bash"];

/** A shell on a terminal, with `ask-sidecar` on its PATH. With no script it is interactive, and has job control. */
export function startShell(script, { shell = "bash", scratch = makeScratch(), env, ...size } = {}) {
  const command = scratch.write("bin/ask-sidecar", `#!/bin/sh\nexec "${SYSTEM_NODE}" "${CLI}" "$@"\n`);
  chmodSync(command, 0o755);
  const PATH = `${dirname(command)}:${scratch.env.PATH}`;
  const terminal = new Terminal(shell, script === undefined ? ["--norc", "-i"] : ["-c", script], {
    cwd: scratch.cwd,
    env: { ...scratch.env, PATH, PS1: "$ ", ...env },
    ...size,
  });
  return Object.assign(terminal, { scratch, read: (name) => readFileSync(join(scratch.cwd, name), "utf8") });
}

/** Resolves with all that the script left on its terminal. */
export const leftBy = (terminal) => terminal.exited.then(() => terminal.scrollback());
