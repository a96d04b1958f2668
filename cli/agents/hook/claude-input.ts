// What Claude Code writes to a hook's stdin. Pure.
import { isRecord } from "../../../protocol/plain-data.ts";
import { QUESTION_TOOL } from "./claude-events.ts";

interface ClaudeOption {
  label: string;
  description?: string;
  preview?: string;
}

export interface ClaudeQuestion {
  question: string;
  header?: string;
  options: ClaudeOption[];
  multiSelect?: boolean;
}

export interface ClaudeCall {
  /** Names the session, or one agent in it. */
  conversation: string;
  folder: string | undefined;
  /** As Claude sent them, with any fields that are not named here. */
  questions: ClaudeQuestion[];
}

export type ClaudeEvent =
  | ({ kind: "asked" | "answered" } & ClaudeCall)
  | { kind: "turnEnded"; conversation: string }
  /** `cause` is in our own words, for the trace. */
  | { kind: "ignored"; cause: string };

const isTextOrAbsent = (value: unknown): value is string | undefined =>
  value === undefined || typeof value === "string";

const isOption = (value: unknown): value is ClaudeOption =>
  isRecord(value) && typeof value.label === "string" && [value.description, value.preview].every(isTextOrAbsent);

const isQuestion = (value: unknown): value is ClaudeQuestion =>
  isRecord(value) &&
  typeof value.question === "string" &&
  isTextOrAbsent(value.header) &&
  typeof (value.multiSelect ?? false) === "boolean" &&
  Array.isArray(value.options) &&
  value.options.every(isOption);

const ignored = (cause: string): ClaudeEvent => ({ kind: "ignored", cause });

/** Throws if it is not JSON. */
export function readClaudeEvent(stdin: string): ClaudeEvent {
  const input: unknown = JSON.parse(stdin);
  if (!isRecord(input) || typeof input.session_id !== "string") return ignored("no session");
  const { hook_event_name: event, tool_input: call, cwd } = input;
  const conversation = JSON.stringify([input.session_id, input.agent_id]);
  if (event === "Stop") return { kind: "turnEnded", conversation };
  if (event !== "PermissionRequest" && event !== "PostToolUse") return ignored("unknown event");
  // An answer is also a permission, so a wider matcher must get none.
  if (input.tool_name !== QUESTION_TOOL) return ignored("another tool");
  const questions = isRecord(call) ? call.questions : undefined;
  if (!Array.isArray(questions) || !questions.every(isQuestion)) return ignored("unknown shape of questions");
  const folder = typeof cwd === "string" ? cwd : undefined;
  return { kind: event === "PermissionRequest" ? "asked" : "answered", conversation, folder, questions };
}
