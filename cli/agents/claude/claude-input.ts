// What Claude Code and our mod write to a hook's stdin. Pure.

import { isRecord, stringIn } from "../../../protocol/plain-data.ts";
import { digest } from "../../../protocol/state-folder/folders.ts";
import type { OwnOption, OwnQuestion } from "../own-questions/call.ts";
import { type OtherDialog, PLAN_TOOL, QUESTION_TOOL } from "./claude-events.ts";

/** What Claude waits for. `input` and `questions` are as Claude sent them, with any fields that are not named here. */
export type ClaudePrompt =
  | { kind: "question"; questions: OwnQuestion[] }
  | { kind: "plan"; plan: string; input: Record<string, unknown> }
  | { kind: "approval"; tool: string; input: Record<string, unknown> }
  | ({ kind: "dialog" } & OtherDialog)
  | { kind: "reply"; message: string; sandbox?: unknown };

export interface ClaudeSession {
  sessionId: string;
  agentId: string | undefined;
  agentType: string | undefined;
  folder: string | undefined;
  transcriptPath: string | undefined;
}

export type ClaudeEvent =
  | ({
      session: ClaudeSession;
      /** Only the mod dates its events. */
      modAt: number | undefined;
    } & (
      | { kind: "asked"; prompt: ClaudePrompt; call: string }
      | { kind: "settled"; call: string; outcome: string }
      | { kind: "replyWithdrawn"; call: string }
      | { kind: "turnEnded"; message: string }
    ))
  /** `cause` is in our own words, for `doctor`. */
  | { kind: "unknown"; cause: string };

/** In place of a call's digest. A session waits for one reply at most. */
export const REPLY_CALL = "reply";
/** Likewise for a dialog that has no hook. The mod reports one such dialog at a time. */
export const DIALOG_CALL = "dialog";
/** The outcome of a call that was allowed, and of a reply that Claude took. */
export const WENT_AHEAD = "ahead";
/** The outcome of a question that Claude's own time-out ended. */
export const TIMED_OUT = "timeout";

const isTextOrAbsent = (value: unknown): value is string | undefined =>
  value === undefined || typeof value === "string";

const isOption = (value: unknown): value is OwnOption =>
  isRecord(value) && typeof value.label === "string" && [value.description, value.preview].every(isTextOrAbsent);

const isQuestion = (value: unknown): value is OwnQuestion =>
  isRecord(value) &&
  typeof value.question === "string" &&
  isTextOrAbsent(value.header) &&
  typeof (value.multiSelect ?? false) === "boolean" &&
  Array.isArray(value.options) &&
  value.options.every(isOption);

/** Two inputs of the question tool have the same outcome if they hold the same answers and notes. */
export function outcomeOfAnswers(questions: OwnQuestion[], { answers, annotations }: Record<string, unknown>): string {
  const at = (record: unknown, name: string): unknown => (isRecord(record) ? record[name] : undefined);
  const given = questions.map(({ question }) => [at(answers, question), at(at(annotations, question), "notes")]);
  return digest(JSON.stringify(given));
}

export const outcomeOfRefusal = (message: string): string => digest(message.trim());

function promptOf(tool: unknown, input: unknown): ClaudePrompt | undefined {
  if (typeof tool !== "string" || !isRecord(input)) return undefined;
  const { questions, plan } = input;
  if (tool === QUESTION_TOOL)
    return Array.isArray(questions) && questions.every(isQuestion) ? { kind: "question", questions } : undefined;
  return tool === PLAN_TOOL ? { kind: "plan", plan: stringIn(plan) ?? "", input } : { kind: "approval", tool, input };
}

const withSortedKeys = (_: string, value: unknown): unknown =>
  isRecord(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;

/** The part of a prompt that is the same in each event about it. Claude adds to a question and a plan on the way. */
function identityOf(prompt: ClaudePrompt): unknown {
  if (prompt.kind === "approval") return prompt;
  if (prompt.kind !== "question") return prompt.kind;
  return prompt.questions.map(({ question, options }) => [question, options.map(({ label }) => label)]);
}

export function readClaudeEvent(input: unknown): ClaudeEvent {
  if (!isRecord(input) || typeof input.session_id !== "string") return { kind: "unknown", cause: "no session" };
  const session = {
    sessionId: input.session_id,
    agentId: stringIn(input.agent_id),
    agentType: stringIn(input.agent_type),
    folder: stringIn(input.cwd),
    transcriptPath: stringIn(input.transcript_path),
  };
  const name = stringIn(input.hook_event_name) ?? "";
  const from = { session, modAt: name.startsWith("AskSidecar") ? Number(input.at) : undefined };
  const message = stringIn(input.last_assistant_message) ?? "";
  if (name === "Stop" || name === "AskSidecarTurnEnded") return { ...from, kind: "turnEnded", message };
  if (name === "AskSidecarReply")
    return { ...from, kind: "asked", call: REPLY_CALL, prompt: { kind: "reply", message, sandbox: input.sandbox } };
  if (name === "AskSidecarReplyTaken") return { ...from, kind: "settled", call: REPLY_CALL, outcome: WENT_AHEAD };
  if (name === "AskSidecarReplyWithdrawn") return { ...from, kind: "replyWithdrawn", call: REPLY_CALL };
  if (name === "AskSidecarDialog")
    return { ...from, kind: "asked", call: DIALOG_CALL, prompt: { ...(input.dialog as OtherDialog), kind: "dialog" } };
  if (name === "AskSidecarDialogClosed") return { ...from, kind: "settled", call: DIALOG_CALL, outcome: WENT_AHEAD };
  if (!["PermissionRequest", "PostToolUse", "AskSidecarSettled"].includes(name))
    return { kind: "unknown", cause: "an unknown name" };

  const { tool_input: toolInput, tool_response: response, refusal } = input;
  const prompt = promptOf(input.tool_name, toolInput);
  if (!prompt || !isRecord(toolInput)) return { kind: "unknown", cause: "a tool's input in an unknown shape" };
  // The session's id keeps anyone from guessing a secret in the input by its digest.
  const call = digest(JSON.stringify([session.sessionId, identityOf(prompt)], withSortedKeys));
  if (name === "PermissionRequest") return { ...from, kind: "asked", call, prompt };
  const settled = { ...from, kind: "settled", call } as const;
  if (prompt.kind !== "question")
    return { ...settled, outcome: typeof refusal === "string" ? outcomeOfRefusal(refusal) : WENT_AHEAD };
  const hasTimedOut = isRecord(response) && typeof response.afkTimeoutMs === "number";
  return { ...settled, outcome: hasTimedOut ? TIMED_OUT : outcomeOfAnswers(prompt.questions, toolInput) };
}
