// The hook, with stdin as Claude Code 2.1.358 sends it.
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { entryId } from "../../../protocol/state-folder/entry-id.ts";
import { waitUntilNothingIsLeft } from "../../support/leftovers.js";
import { missedOn } from "../../support/missed.js";
import { commandOf } from "../../support/processes.js";
import { startProgram } from "../../support/program.js";
import { SYSTEM_NODE } from "../../support/scratch.js";
import { announcements, attachScreen, CLI, sharedSidecarIn, startSidecar } from "../../support/sidecar.js";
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

/** Claude has run its tool with this input. */
export const took = (input, response = input) =>
  event("PostToolUse", {
    tool_name: "AskUserQuestion",
    tool_input: input,
    tool_response: response,
    tool_use_id: "toolu_01",
  });

export const answered = (answer = "Yes") =>
  took({ questions: [DEPLOY], answers: { [DEPLOY.question]: answer }, annotations: {} });

export const turnEnded = (more) => event("Stop", { stop_hook_active: false, last_assistant_message: "Done.", ...more });

/** With no `input`, its stdin stays open. */
export const startHook = (scratch, input, env, flags = []) =>
  startProgram(SYSTEM_NODE, [CLI, "hook", "claude", ...flags], {
    cwd: scratch.cwd,
    env: { ...scratch.env, CLAUDE_CODE_SESSION_ATTENDED: "1", ...env },
    input: typeof input === "string" ? input : JSON.stringify(input),
  });

const screensIn = new WeakMap();

/** A screen on the shared sidecar, once a hook has started that. `missed()` resolves with what is listed as missed. */
export async function attachToShared(scratch) {
  const pid = await sharedSidecarIn(scratch);
  const screen = await attachScreen({ scratch, pid }, { attachesImages: true });
  screensIn.set(scratch, [...(screensIn.get(scratch) ?? []), screen]);
  return Object.assign(screen, { scratch, pid, missed: () => missedOn(screen) });
}

/** A hook that waits, with a `screen` that has its question open. */
export async function openHook(scratch, input = asked(), env = undefined, flags = []) {
  const hook = startHook(scratch, input, env, flags);
  const screen = await attachToShared(scratch);
  const opened = await until(() => notes(scratch).find((name) => name.endsWith(`_${hook.pid}`)), "its note");
  const id = entryId("socket", `claude/${opened.split("_")[5]}`, { name: "Claude Code", cwd: input.cwd });
  await until(async () => (await screen.waiting()).some((row) => row.id === id), "its question");
  await screen.request("waiting/open", { id });
  return { ...hook, screen };
}

/** What Claude is given in place of the call's input. */
export async function updatedInputOf(hook) {
  return JSON.parse((await hook.exited).stdout).hookSpecificOutput.decision.updatedInput;
}

export function notes({ stateDir }) {
  const folder = join(stateDir, "hooks");
  return existsSync(folder) ? readdirSync(folder) : [];
}

/** The pids of the hooks, and of the processes that hold their waits. */
export const hooksIn = (scratch) => scratch.processes().filter((pid) => commandOf(pid).includes(" hook claude"));

/** A screen keeps the shared sidecar running. */
function detachScreens(scratch) {
  for (const screen of screensIn.get(scratch) ?? []) screen.socket.destroy();
}

/** What is missed once the shared sidecar has gone. Until then it may wait for a later hook, and list less. */
export async function missedInTheEnd(scratch) {
  detachScreens(scratch);
  await until(() => announcements(scratch).length === 0, "the shared sidecar to end");
  return missedOn(await startSidecar({ scratch }));
}

export async function waitUntilHooksLeftNothing(scratch) {
  detachScreens(scratch);
  await waitUntilNothingIsLeft(scratch);
}
