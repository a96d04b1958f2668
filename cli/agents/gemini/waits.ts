// What each type of Gemini CLI's prompts is in the inbox. No hook can answer a prompt, so all can only be read.
import { resolve } from "node:path";
import type { WaitReport } from "../../../client/waits/report-wait.ts";
import { readCall } from "../../../protocol/call/read-call.ts";
import { isRecord } from "../../../protocol/plain-data.ts";
import type { GeminiPrompt } from "./prompt.ts";
import type { GeminiCall } from "./transcript.ts";

type Wait = WaitReport["wait"];
type Part = Extract<Wait, { kind: "approval" }>["parts"][number];

interface PromptType {
  /** Whether the prompt may be for this call. Gemini gives the hook no id of the call, and few of its arguments. */
  isFor(call: GeminiCall, prompt: GeminiPrompt): boolean;
  wait(prompt: GeminiPrompt, calls: GeminiCall[], readPlan: (name: string, cwd: string) => string | undefined): Wait;
}

const SHELL = "run_shell_command";
const readOnly = "agentCannot";

function part(label: string, value: unknown, as?: Part["as"]): Part[] {
  if (value === undefined) return [];
  return [{ label, text: typeof value === "string" ? value : JSON.stringify(value, null, 2), as }];
}

/** The arguments that the prompt's own details lack. If several calls fit the prompt, each is shown under a number. */
function argumentParts(calls: GeminiCall[], shown: string[] = []): Part[] {
  if (calls.length === 0) return part("Arguments", "Only Gemini CLI's terminal has the rest of this call.");
  return calls.flatMap(({ args }, at) =>
    Object.entries(args).flatMap(([name, value]) => {
      const label = calls.length > 1 ? `${name} (call ${at + 1} of ${calls.length})` : name;
      return shown.includes(name) ? [] : part(label, value, name === "command" ? "shell" : undefined);
    }),
  );
}

const approval = (tool: string, ...parts: Part[][]): Wait => ({
  kind: "approval",
  readOnly,
  tool,
  parts: parts.flat(),
});

function questionOf(given: unknown): unknown {
  if (!isRecord(given)) return given;
  const { header, question, type, options, multiSelect } = given;
  return { tab: header, question, multiSelect, options: type === "yesno" ? ["Yes", "No"] : options };
}

/** By `details.type`. */
const PROMPT_TYPES: Record<string, PromptType> = {
  exec: {
    // Gemini takes a wrapper such as `bash -c` off the command that it shows.
    isFor: ({ name, args }, { details }) => name === SHELL && String(args.command).includes(String(details.command)),
    wait({ details: { command } }, calls) {
      const same = calls.filter(({ args }) => args.command === command);
      const others = same.length > 0 ? argumentParts(same, ["command"]) : argumentParts(calls);
      return approval("Shell", part("Command", command, "shell"), others);
    },
  },
  sandbox_expansion: {
    isFor: ({ name }) => name === SHELL,
    wait: ({ details }, calls) => approval("Shell", part("Request", details.title), argumentParts(calls)),
  },
  edit: {
    isFor: ({ args }, { cwd, details }) => resolve(cwd, String(args.file_path)) === details.filePath,
    wait: ({ details }) => approval("Edit", part("File", details.filePath), part("Change", details.fileDiff, "diff")),
  },
  mcp: {
    isFor: ({ name }, { details }) => name === `mcp_${details.serverName}_${details.toolName}`,
    wait: ({ details }, calls) => approval(`${details.toolName} (${details.serverName})`, argumentParts(calls)),
  },
  info: {
    isFor: () => true,
    wait: ({ details }, [call, ...others]) =>
      approval(
        call && others.length === 0 ? call.name : "a tool",
        part("Request", details.title),
        part("Details", details.prompt),
        part("Addresses", details.urls),
      ),
  },
  ask_user: {
    isFor: ({ name }) => name === "ask_user",
    wait(_, calls) {
      const call = { questions: calls.flatMap(({ args }) => args.questions).map(questionOf) };
      if (readCall(call).kind === "call") return { kind: "question", readOnly, arguments: call };
      return approval("Ask User", argumentParts(calls));
    },
  },
  exit_plan_mode: {
    isFor: ({ name }) => name === "exit_plan_mode",
    wait({ cwd }, [call], readPlan) {
      const plan = call && readPlan(String(call.args.plan_filename).trim(), cwd);
      return { kind: "plan", readOnly, plan: plan ?? "Only Gemini CLI's terminal has this plan." };
    },
  },
};

export const typeOf = ({ details }: GeminiPrompt): PromptType | undefined =>
  Object.entries(PROMPT_TYPES).find(([type]) => type === details.type)?.[1];
