// The hook, with stdin as Claude Code 2.1.358 sends it.
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { waitUntilNothingIsLeft } from "../../support/leftovers.js";
import { sidecarOf } from "../../support/processes.js";
import { startProgram } from "../../support/program.js";
import { SYSTEM_NODE } from "../../support/scratch.js";
import { attachScreen, CLI } from "../../support/sidecar.js";
import { until } from "../../support/until.js";

export const SILENT = { code: 0, stdout: "", stderr: "" };

export const claudeQuestion = (question, labels = ["Yes", "No"], more = undefined) => ({
  question,
  header: "Choice",
  options: labels.map((label) => ({ label, description: `About ${label}` })),
  multiSelect: false,
  ...more,
});
export const DEPLOY = claudeQuestion("Deploy now?");

const event = (name, more) => ({
  session_id: "29f25ab2-b61e-4385-82ae-e523f31ccc66",
  transcript_path: "/home/me/.claude/projects/-srv-shop/29f25ab2-b61e-4385-82ae-e523f31ccc66.jsonl",
  cwd: "/srv/shop",
  prompt_id: "7830cf9a-fd02-4a29-b8f0-6747c0cb152d",
  permission_mode: "default",
  hook_event_name: name,
  ...more,
});

export const asked = (questions = [DEPLOY], more = undefined) =>
  event("PermissionRequest", { tool_name: "AskUserQuestion", tool_input: { questions }, ...more });

export function answered(questions = [DEPLOY], more = undefined) {
  const input = { questions, answers: { [questions[0].question]: "Yes" }, annotations: {} };
  const call = { tool_name: "AskUserQuestion", tool_input: input, tool_response: input, tool_use_id: "toolu_01" };
  return event("PostToolUse", { ...call, ...more });
}

export const turnEnded = (more) => event("Stop", { stop_hook_active: false, last_assistant_message: "Done.", ...more });

/** With no `input`, its stdin stays open. */
export const startHook = (scratch, input, env) =>
  startProgram(SYSTEM_NODE, [CLI, "hook", "claude"], {
    cwd: scratch.cwd,
    env: { ...scratch.env, ...env },
    input: typeof input === "string" ? input : JSON.stringify(input),
  });

/** A hook that waits, with a `screen` that has its question open. */
export async function openHook(scratch, input = asked(), env = undefined) {
  const hook = startHook(scratch, input, env);
  const sidecar = await sidecarOf(hook.pid);
  const screen = await attachScreen({ scratch, pid: sidecar }, { attachesImages: true });
  await screen.open();
  return { ...hook, sidecar, screen: Object.assign(screen, { scratch }) };
}

/** What Claude is given in place of the call's input. */
export async function updatedInputOf(hook) {
  return JSON.parse((await hook.exited).stdout).hookSpecificOutput.decision.updatedInput;
}

export function markers({ stateDir }) {
  const folder = join(stateDir, "hooks");
  return existsSync(folder) ? readdirSync(folder) : [];
}

export async function waitUntilHooksLeftNothing(scratch) {
  await waitUntilNothingIsLeft(scratch);
  await until(() => markers(scratch).length === 0, "the markers to go");
}
