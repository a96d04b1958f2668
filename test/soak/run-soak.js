import { join } from "node:path";
import { NEW } from "../support/pi.js";
import { runProgram } from "../support/program.js";

// The soak imports TypeScript, which the Node that new pi runs on can do.
const [NODE] = NEW.command;

/** `dist` names another build. */
export function runSoak(args, dist) {
  const env = { PATH: process.env.PATH, ASK_TEST_DIST: dist };
  return runProgram(NODE, [join(import.meta.dirname, "main.js"), ...args], { env });
}
