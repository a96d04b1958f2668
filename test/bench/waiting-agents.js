// For each agent: how to start it with or without us, and how its model reads a file or meets a permission prompt.
import { join } from "node:path";
import { addAgent } from "../agents/support/agents.js";
import { APPROVAL_DIALOG, escalated } from "../agents/support/codex.js";
import { bash, PERMISSION_DIALOG } from "../agents/support/opencode.js";
import { callTool } from "../support/model.js";
import { NEW, startPi } from "../support/pi.js";
import { ROOT } from "../support/scratch.js";
import { SIZE } from "./inbox.js";

/** Each `start` resolves with the terminal, its `scratch`, and `script(calls, text?)`, which queues a message for each. */
const vendors = (name, prepare) => async (withUs) => {
  const { scratch, model, setUp, openTerminal } = await addAgent(name);
  prepare?.(scratch);
  if (withUs) await setUp();
  function script(calls, text) {
    for (const [tool, args] of calls) model.call(`^${tool}$`, args);
    if (text) model.say(text);
  }
  return Object.assign(await openTerminal([], SIZE), { scratch, model, script });
};

/** pi has no permission prompts of its own, so another extension asks before each command. */
async function pi(withUs) {
  const extensions = [join(ROOT, "test/client-pi/fixtures/gate.ts")];
  const terminal = await startPi(NEW, { ours: withUs, extensions, ...SIZE });
  const script = (calls, text) =>
    terminal.model.script(...calls.map((call) => callTool(...call)), ...(text ? [text] : []));
  return Object.assign(terminal, { script });
}

/** `beforePrompt` outlasts the time for which an agent holds its dialog back after Enter, which would hide a delay. */
export const WAITING_AGENTS = {
  claude: {
    start: vendors("claude"),
    read: (path) => ["Read", { file_path: path }],
    run: (command) => ["Bash", { command }],
    beforePrompt: [["Bash", { command: "sleep 1" }]],
    dialog: "Do you want to proceed?",
  },
  codex: {
    start: vendors("codex"),
    read: (path) => ["exec_command", { cmd: `cat ${path}` }],
    run: (cmd) => ["exec_command", escalated(cmd)],
    beforePrompt: [["exec_command", { cmd: "sleep 1" }]],
    dialog: APPROVAL_DIALOG,
  },
  gemini: {
    start: vendors("gemini"),
    read: (path) => ["read_file", { file_path: path }],
    run: (command) => ["run_shell_command", { command }],
    dialog: "Allow once",
  },
  opencode: {
    start: vendors("opencode", (scratch) => scratch.write("project/opencode.json", { permission: { bash: "ask" } })),
    read: (path) => ["read", { filePath: path }],
    run: (command) => ["bash", bash(command)],
    dialog: PERMISSION_DIALOG,
  },
  pi: {
    start: pi,
    read: (path) => ["read", { path }],
    run: (command) => ["bash", { command }],
    dialog: "Let it run",
  },
};
