import { spawn } from "node:child_process";
import { onCleanUp } from "./cleanup.js";
import { killTrees } from "./processes.js";

/**
 * Starts a program on pipes. `exited` resolves with `{code, signal, stdout, stderr}`. With `input`, stdin gets that
 * text and is closed. `keepStdout: false` leaves stdout to the caller.
 */
export function startProgram(command, args, { cwd, env, input, keepStdout = true } = {}) {
  const child = spawn(command, args, { cwd, env });
  const kept = { stdout: [], stderr: [] };
  const text = (name) => Buffer.concat(kept[name]).toString();
  if (keepStdout) child.stdout.on("data", (chunk) => kept.stdout.push(chunk));
  child.stderr.on("data", (chunk) => kept.stderr.push(chunk));
  child.stdin.on("error", () => {});
  if (input !== undefined) child.stdin.end(input);
  onCleanUp(() => child.pid && child.exitCode === null && child.signalCode === null && killTrees(child.pid));

  return {
    child,
    pid: child.pid,
    stdout: () => text("stdout"),
    stderr: () => text("stderr"),
    kill: (signal = "SIGKILL") => child.kill(signal),
    exited: new Promise((resolve, reject) => {
      child.on("error", reject);
      child.on("close", (code, signal) => resolve({ code, signal, stdout: text("stdout"), stderr: text("stderr") }));
    }),
  };
}

/** Runs a program to its end, with an empty stdin unless `input` is given. */
export const runProgram = (command, args, options) => startProgram(command, args, { input: "", ...options }).exited;
