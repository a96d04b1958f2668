// What Claude Code writes to a hook's stdin. Pure.
import { isRecord } from "../../../protocol/plain-data.ts";
import { digest } from "../../../protocol/state-folder/folders.ts";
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
  secret?: boolean;
}

export interface ClaudeCall {
  /** Names the session, or one agent in it. */
  conversation: string;
  sessionId: string;
  folder: string | undefined;
  /** As Claude sent them, with any fields that are not named here. */
  questions: ClaudeQuestion[];
}

export interface ClaudeAnswers extends ClaudeCall {
  answersDigest: string;
  /** Claude's own time-out ended its dialog. */
  timedOut: boolean;
}

export type ClaudeEvent =
  | ({ kind: "asked" } & ClaudeCall)
  | ({ kind: "answered" } & ClaudeAnswers)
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

/** Two inputs of the tool get the same digest if they hold the same answers and notes. */
export function digestOfAnswers(
  questions: ClaudeQuestion[],
  { answers, annotations }: Record<string, unknown>,
): string {
  const at = (record: unknown, name: string): unknown => (isRecord(record) ? record[name] : undefined);
  const given = questions.map(({ question }) => [at(answers, question), at(at(annotations, question), "notes")]);
  return digest(JSON.stringify(given));
}

/** Throws if it is not JSON. */
export function readClaudeEvent(stdin: string): ClaudeEvent {
  const input: unknown = JSON.parse(stdin);
  if (!isRecord(input) || typeof input.session_id !== "string") return ignored("no session");
  const { hook_event_name: event, session_id: sessionId, tool_input: given, tool_response: response, cwd } = input;
  const conversation = JSON.stringify([sessionId, input.agent_id]);
  if (event === "Stop") return { kind: "turnEnded", conversation };
  if (event !== "PermissionRequest" && event !== "PostToolUse") return ignored("unknown event");
  // Our reply also grants permission, so never reply for another tool, even if the user has widened the matcher.
  if (input.tool_name !== QUESTION_TOOL) return ignored("another tool");
  const toolInput = isRecord(given) ? given : {};
  const { questions } = toolInput;
  if (!Array.isArray(questions) || !questions.every(isQuestion)) return ignored("unknown shape of questions");
  const call = { conversation, sessionId, folder: typeof cwd === "string" ? cwd : undefined, questions };
  if (event === "PermissionRequest") return { kind: "asked", ...call };
  const timedOut = isRecord(response) && typeof response.afkTimeoutMs === "number";
  return { kind: "answered", ...call, answersDigest: digestOfAnswers(questions, toolInput), timedOut };
}
