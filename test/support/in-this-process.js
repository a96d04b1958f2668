// Runs the built sidecar with no process of its own. Each run evaluates the bundle anew and hands it a `process` with
// its own streams and environment, so that runs share no state, and nothing that one leaves behind reaches another.
import { EventEmitter } from "node:events";
import { readFileSync } from "node:fs";
import files from "node:fs/promises";
import { createRequire, Module } from "node:module";
import os from "node:os";
import { PassThrough } from "node:stream";
import { onCleanUp } from "./cleanup.js";

const compiled = new Map();
const served = new Set();

function compile(path) {
  const wrapper = new Module(path);
  // Unlike `new Function`, this leaves `import()` working.
  wrapper._compile(`module.exports = function (process, require) {${readFileSync(path, "utf8")}\n}`, path);
  return compiled.set(path, wrapper.exports).get(path);
}

function standInProcess(path, cwd, env) {
  const events = new EventEmitter();
  const own = {
    env,
    argv: [process.execPath, path],
    ppid: process.pid,
    // The sidecar destroys it once its work is done.
    stdin: new PassThrough({ autoDestroy: false }),
    stdout: new PassThrough(),
    cwd: () => cwd,
    on: events.on.bind(events),
    once: events.once.bind(events),
    hasExited: false,
    exit(code) {
      own.hasExited = true;
      events.emit("exit", code);
      events.removeAllListeners();
    },
  };
  return Object.setPrototypeOf(own, process);
}

/** Work that is under way at the exit stops at its next step, and so does not make the removed scratch again. */
function filesUntilExit(own) {
  const untilExit = (call) => (own.hasExited ? new Promise(() => {}) : call());
  const guarded = (value) => (typeof value === "function" ? (...given) => untilExit(() => value(...given)) : value);
  return Object.fromEntries(Object.entries(files).map(([name, value]) => [name, guarded(value)]));
}

/** Gives the host's ends of its stdin and stdout. It ends with the test, as it does when a host has gone. */
export function runInThisProcess(path, scratch, moreEnv) {
  if (served.has(scratch.root)) throw new Error("Two sidecars in one scratch need a pid each. Use startSidecar.");
  served.add(scratch.root);
  const env = { ...scratch.env, ...moreEnv };
  const hasOwnPreload = env.NODE_OPTIONS && !env.NODE_OPTIONS.includes("precompiled.cjs");
  if (hasOwnPreload) throw new Error("A preload needs a process. Use startSidecar.");
  const own = standInProcess(path, scratch.cwd, env);
  const builtIn = {
    process: own,
    "fs/promises": filesUntilExit(own),
    os: { ...os, homedir: () => env.HOME, tmpdir: () => env.TMPDIR },
  };
  const requireHere = createRequire(path);
  (compiled.get(path) ?? compile(path))(own, (name) => builtIn[name.replace(/^node:/, "")] ?? requireHere(name));

  const ended = new Promise((resolve) => own.stdin.on("close", resolve));
  onCleanUp(async () => {
    own.stdout.resume();
    own.stdin.end();
    await ended;
    own.exit(0);
  });
  return { input: own.stdout, output: own.stdin };
}
