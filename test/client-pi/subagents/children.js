// A parent pi, and the agents that ask in its panel.

import { join } from "node:path";
import { askUser, callTool } from "../../support/model.js";
import { startPrintPi } from "../../support/pi.js";
import { startProgram } from "../../support/program.js";
import { ROOT, SYSTEM_NODE } from "../../support/scratch.js";
import { CLI } from "../../support/sidecar.js";
import { socketIn } from "../../support/sockets.js";

let tasks = 100;

export const fixture = (name) => join(import.meta.dirname, "fixtures", name);

/** One model serves the parent and all its descendants. An agent's requests are those that hold its task. */
export const hasTask = (task) => (request) =>
  request.messages.some(({ role, content }) => role === "user" && JSON.stringify(content).includes(task));

/** The agent with this task takes one step, and then says that it is done. */
export function assign(model, task, step) {
  model.when(hasTask(task), ({ messages }) => (messages.some(({ role }) => role === "tool") ? "Finished." : step));
  return hasTask(task);
}

/** A step that runs a command with pi's bash tool. */
export const run = (...words) =>
  callTool("bash", { command: words.map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(" ") });

export const piCommand = (line, ...args) => [...line.command, "-e", ROOT, "--no-session", ...args];

/** A `pi -p` that asks `call`, with what a descendant of `parent` inherits. It does not depend on the parent's turn. */
export async function startChild(line, parent, call, { env, ...options } = {}) {
  const { scratch, model } = parent;
  const task = `Task ${++tasks}`;
  const isChild = assign(model, task, askUser(call));
  const inherited = { ASK_SIDECAR_SOCKET: await socketIn(scratch), ...env };
  const child = await startPrintPi(line, task, { scratch, model, args: ["--no-session"], env: inherited, ...options });
  return {
    ...child,
    isChild,
    result: () => model.nextResult(isChild),
    resultText: () => model.nextResultText(isChild),
  };
}

/** The same with `ask-sidecar ask`, which starts faster. */
export async function startScript({ scratch }, call, name) {
  const env = { ...scratch.env, ASK_SIDECAR_SOCKET: await socketIn(scratch) };
  const input = JSON.stringify(call);
  const script = startProgram(SYSTEM_NODE, [CLI, "ask", "--name", name], { cwd: scratch.cwd, env, input });
  return { ...script, result: async () => JSON.parse((await script.exited).stdout) };
}
