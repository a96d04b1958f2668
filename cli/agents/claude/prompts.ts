// A prompt of Claude's as a wait of ours, and the person's answer as what the hook prints. Pure.
import type { AnsweredWait, WaitReport } from "../../../client/waits/report-wait.ts";
import type { InputPart } from "../../../protocol/schemas/agent-wait.ts";
import { callOf } from "../own-questions/call.ts";
import { type ClaudePrompt, outcomeOfAnswers, outcomeOfRefusal, WENT_AHEAD } from "./claude-input.ts";
import { answeredInput } from "./claude-reply.ts";

const SHELL_TOOLS = ["Bash", "PowerShell"];

/** A list shows the start of the first part, so the fields that name a target come first. */
const TARGETS = ["file_path", "notebook_path", "url"];
const rankOf = ([name]: [string, unknown]): number => (TARGETS.includes(name) ? 0 : 1);

const partsOfFields = (fields: Record<string, unknown>): InputPart[] =>
  Object.entries(fields)
    .sort((a, b) => rankOf(a) - rankOf(b))
    .map(([label, value]) => ({
      label,
      text: typeof value === "string" ? value : JSON.stringify(value, undefined, 2),
    }));

const linesIn = (text: string): string[] => (text === "" ? [] : text.split("\n"));

/** Both texts whole. The lines that they share at the start and at the end are shown once, as unchanged. */
function diffOf(before: string[], after: string[]): string {
  const most = Math.min(before.length, after.length);
  let [start, end] = [0, 0];
  while (start < most && before[start] === after[start]) start++;
  while (start + end < most && before.at(-1 - end) === after.at(-1 - end)) end++;
  const signed = (sign: string, lines: string[]): string[] => lines.map((line) => sign + line);
  return [
    ...signed(" ", before.slice(0, start)),
    ...signed("-", before.slice(start, before.length - end)),
    ...signed("+", after.slice(start, after.length - end)),
    ...signed(" ", before.slice(before.length - end)),
  ].join("\n");
}

/** What a prompt does not say, and the person needs to judge it. */
interface Surroundings {
  folder: string | undefined;
  exists(path: string): boolean;
}

/** Every field of the input is shown, also those that we don't know. */
function partsOf(tool: string, input: Record<string, unknown>, { folder, exists }: Surroundings): InputPart[] {
  const { command, ...besidesCommand } = input;
  if (SHELL_TOOLS.includes(tool) && typeof command === "string") {
    const where = folder === undefined ? [] : [{ label: "folder", text: folder }];
    return [{ text: command, as: "shell" }, ...where, ...partsOfFields(besidesCommand)];
  }
  const { old_string: before, new_string: after, ...besidesEdit } = input;
  if (tool === "Edit" && typeof before === "string" && typeof after === "string") {
    const diff = diffOf(linesIn(before), linesIn(after));
    return [...partsOfFields(besidesEdit), { text: diff, as: "diff" }];
  }
  const { content, ...besidesContent } = input;
  if (tool === "Write" && typeof content === "string" && exists(String(input.file_path)))
    return [...partsOfFields(besidesContent), { label: "This replaces all that the file holds now", text: content }];
  return partsOfFields(input);
}

export function waitOf(prompt: ClaudePrompt, surroundings: Surroundings): WaitReport["wait"] {
  switch (prompt.kind) {
    case "question":
      // Claude has no secret questions, so such a field could only be its model's invention.
      return { kind: "question", arguments: callOf(prompt.questions.map((it) => ({ ...it, secret: undefined }))) };
    case "plan":
      return { kind: "plan", plan: prompt.plan };
    case "approval":
      return {
        kind: "approval",
        tool: prompt.tool,
        parts: partsOf(prompt.tool, prompt.input, surroundings),
        takesReason: true,
      };
    case "dialog": {
      const { name, message, isForm } = prompt;
      if (!isForm)
        return { kind: "approval", tool: name, parts: [{ text: message ?? "Claude's dialog has the details." }] };
      const question = `The MCP server “${name}” asks: ${message}`;
      return { kind: "question", arguments: callOf([{ question, header: "Form", options: [] }]) };
    }
    case "reply":
      return { kind: "reply" };
  }
}

/** What the hook prints, and the outcome that shows that Claude has taken it. */
export interface ClaudeOutput {
  printed: object;
  outcome: string;
}

const decided = (decision: object, outcome: string): ClaudeOutput => ({
  printed: { hookSpecificOutput: { hookEventName: "PermissionRequest", decision } },
  outcome,
});

/** Claude gives its model the bare message as an error, so the message must say whose it is. */
function denied(what: string, reason: string | undefined): ClaudeOutput {
  const message = reason ? `${what} The user said:\n${reason}` : what;
  return decided({ behavior: "deny", message }, outcomeOfRefusal(message));
}

/** Without this, Claude may return to a wider mode that it had before the plan, and our screens show no mode. */
const ASK_BEFORE_EDITS = { type: "setMode", mode: "default", destination: "session" };

/** Claude refuses a mod's message that starts with a slash, even after a space. A path is therefore quoted. */
const asMessage = (text: string): string => text.replace(/^\/\S*/, "`$&`");

/** Undefined if the answer is of a kind that this prompt does not take. */
export function outputFor(prompt: ClaudePrompt, { answer, details }: AnsweredWait): ClaudeOutput | undefined {
  if (prompt.kind === "dialog") return undefined;
  if (prompt.kind === "reply")
    return answer.kind === "text" ? { printed: { text: asMessage(answer.text) }, outcome: WENT_AHEAD } : undefined;
  if (prompt.kind === "question") {
    if (answer.kind !== "answers") return undefined;
    const updatedInput = answeredInput(prompt.questions, details);
    return decided({ behavior: "allow", updatedInput }, outcomeOfAnswers(prompt.questions, updatedInput));
  }
  const isPlan = prompt.kind === "plan";
  if (answer.kind === "deny")
    return denied(isPlan ? "The user did not approve this plan." : "The user denied this tool call.", answer.reason);
  if (answer.kind !== "allow") return undefined;
  // Claude takes the approval of a plan only with `updatedInput`, and under an ask rule it takes no other with it.
  const ofPlan = isPlan && { updatedInput: prompt.input, updatedPermissions: [ASK_BEFORE_EDITS] };
  return decided({ behavior: "allow", ...ofPlan }, WENT_AHEAD);
}
