// What we read of opencode's data, as `@opencode-ai/sdk/v2` declares it, and what its events mean for a wait. Pure.
import { isRecord } from "../../../protocol/plain-data.ts";
import { type Occasion, type OpencodeEvent, type PendingRequest, SESSION_LEFT } from "./plugin-messages.ts";

export interface SessionInfo {
  id: string;
  title: string;
  directory: string;
  parentID?: string;
  workspaceID?: string;
}

interface TextPart {
  type: "text";
  text: string;
  synthetic?: boolean;
  ignored?: boolean;
}

export interface ToolPart {
  type: "tool";
  callID: string;
  tool: string;
  state: { status: string; input: Record<string, unknown> };
}

interface AssistantInfo {
  role: "assistant";
  id: string;
  agent: string;
  providerID: string;
  modelID: string;
  variant?: string;
  path: { root: string };
  finish?: string;
  error?: unknown;
  summary?: boolean;
}

export interface SessionMessage<Info = AssistantInfo | { role: "user"; id: string }> {
  info: Info;
  parts: (TextPart | ToolPart)[];
}
export type AssistantMessage = SessionMessage<AssistantInfo>;

export interface PermissionRequest extends PendingRequest {
  permission: string;
  patterns: string[];
  metadata: Record<string, unknown>;
}

export interface OpencodeQuestion {
  question: string;
  header: string;
  options: { label: string; description: string }[];
  multiple?: boolean;
}

export interface QuestionRequest extends PendingRequest {
  questions: OpencodeQuestion[];
}

const isText = (value: unknown): boolean => typeof value === "string";
const isListOf = (value: unknown, fits: (item: unknown) => boolean): boolean =>
  Array.isArray(value) && value.every(fits);

export const isPermissionRequest = (request: PendingRequest): request is PermissionRequest =>
  isRecord(request) && isText(request.permission) && isListOf(request.patterns, isText) && isRecord(request.metadata);

const isOption = (value: unknown): boolean => isRecord(value) && isText(value.label) && isText(value.description);
const isQuestion = (value: unknown): boolean =>
  isRecord(value) && isText(value.question) && isText(value.header) && isListOf(value.options, isOption);

export const isQuestionRequest = (request: PendingRequest): request is QuestionRequest =>
  isRecord(request) && isListOf(request.questions, isQuestion);

export const isAssistants = (message: SessionMessage | undefined): message is AssistantMessage =>
  message?.info.role === "assistant";

const textOf = ({ parts }: SessionMessage): string =>
  parts
    .flatMap((part) => (part.type === "text" && !part.synthetic && !part.ignored ? part.text : []))
    .join("\n\n")
    .trim();

/** The latest that the agent has said since the person's last message. */
export const lastMessageIn = (messages: SessionMessage[]): string | undefined =>
  messages
    .slice(messages.findLastIndex(({ info }) => info.role === "user") + 1)
    .map(textOf)
    .findLast(Boolean);

/** A turn that was aborted, failed, stopped at a rejected call or only compacted the session has no closing message. */
export const isClosing = ({ info, parts }: AssistantMessage): boolean =>
  Boolean(info.finish) && !info.error && !info.summary && !parts.some(({ type }) => type === "tool");

/** A session has a title of this form until a model has named it. */
const UNTITLED = /^New session - \d{4}-/;

export const titleOf = ({ title }: SessionInfo): string | undefined => (UNTITLED.test(title) ? undefined : title);

export const turnsIdle = ({ properties }: OpencodeEvent): boolean => properties.status?.type === "idle";
export const turnsBusy = (event: OpencodeEvent): boolean => event.type === "session.status" && !turnsIdle(event);

/** Whether an event of its session ends a wait. */
export function settles(occasion: Occasion, event: OpencodeEvent): boolean {
  const { type, properties } = event;
  if (type === "session.deleted") return true;
  if (occasion.kind === "turnEnded") return turnsBusy(event) || type === SESSION_LEFT || !!properties.info?.revert;
  // An abort or a reload drops a request without a word.
  if (turnsIdle(event) || type === "server.instance.disposed") return true;
  return "request" in occasion && properties.requestID === occasion.request.id;
}
