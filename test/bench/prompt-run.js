import { join } from "node:path";
import { makeScratch, SYSTEM_NODE } from "../support/scratch.js";
import { CLI } from "../support/sidecar.js";
import { Terminal } from "../support/terminal.js";
import { SIZE } from "./inbox.js";
import { paintedAt } from "./stopwatch.js";

const QUESTION = "Deploy now?";
/** Longer than a start, so that the emulator takes no CPU from it, and long enough to write a code cache. */
const HOLD_MS = 500;
const STARTS = 3;

const fixture = (name) => join(import.meta.dirname, "fixtures", name);

/** Each has Node's arguments, and what the whole prompt shows beside the question. */
const PROMPTS = {
  node: { args: [fixture("bare-prompt.cjs"), QUESTION], shows: /y\/N/ },
  inquirer: { args: [fixture("inquirer-confirm.js"), QUESTION], shows: /y\/N/ },
  confirm: { args: [CLI, "confirm", QUESTION], shows: /Yes/ },
  choose: { args: [CLI, "choose", QUESTION, "Staging", "Production"], shows: /Production/ },
  input: { args: [CLI, "input", QUESTION], shows: /Enter/i },
  ask: { args: [CLI, "ask", "call.json"], shows: /Production/ },
};

async function timeStart(scratch, { args, shows }) {
  const terminal = new Terminal(SYSTEM_NODE, args, { cwd: scratch.cwd, env: scratch.env, ...SIZE });
  const start = performance.now();
  const painted = await paintedAt(terminal, (screen) => screen.includes(QUESTION) && shows.test(screen), HOLD_MS);
  terminal.kill("SIGTERM");
  await terminal.exited;
  return painted - start;
}

/** For each prompt, one round: the times from starting it on a pty to its first paint. */
export function promptRuns() {
  const runOf = (prompt) => {
    const scratch = makeScratch();
    scratch.write("project/call.json", { question: QUESTION, options: ["Staging", "Production"] });
    return async () => {
      const paint = [];
      while (paint.length < STARTS) paint.push(await timeStart(scratch, prompt));
      return { paint };
    };
  };
  return Object.fromEntries(Object.entries(PROMPTS).map(([name, prompt]) => [name, runOf(prompt)]));
}
