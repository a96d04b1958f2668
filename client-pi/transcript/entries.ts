// What the extension stores in pi's session, and reading it back. Each format has a version.
import type { ToolCall } from "@mariozechner/pi-ai";
import type { ExtensionAPI, ExtensionContext, SessionEntry } from "@mariozechner/pi-coding-agent";
import type { Origin } from "../../protocol/schemas/call.ts";
import type { Details } from "../../protocol/schemas/details.ts";
import type { Params } from "../../protocol/schemas/methods.ts";
import { isDetails } from "../../protocol/validators.generated.js";

/** A message to the model with answers that no tool call is waiting for. Its `details` are the result's. */
export const ANSWERS_MESSAGE = "ask-user-answers";

export interface Opened {
  key: string;
  call: unknown;
  reopen?: boolean;
  origin?: Origin;
}

interface Entries {
  /** `session` keeps a fork, which copies entries, from inheriting the mode. */
  "ask-user-mode": { auto: boolean; session: string };
  /** A result that the model is not given. */
  "ask-user-record": { details: Details };
  /** A questionnaire that no tool call holds, so that it can be found after a crash. */
  "ask-user-opened": Opened;
  /** The user aborted the turn that asked this, so it is not brought back. */
  "ask-user-aborted": { key: string };
}

export function append<Type extends keyof Entries>(pi: ExtensionAPI, type: Type, data: Entries[Type]): void {
  pi.appendEntry(type, { version: 1, ...data });
}

export function dataOf<Type extends keyof Entries>(
  entry: SessionEntry,
  type: Type,
): Partial<Entries[Type]> | undefined {
  if (entry.type !== "custom" || entry.customType !== type) return undefined;
  const data = entry.data as (Entries[Type] & { version?: unknown }) | null | undefined;
  return data?.version === 1 ? data : undefined;
}

/** The result that an entry holds, wherever it is kept. Another extension's details don't pass. */
export function detailsIn(entry: SessionEntry): Details | undefined {
  let stored: unknown = dataOf(entry, "ask-user-record")?.details;
  if (entry.type === "message" && entry.message.role === "toolResult") stored = entry.message.details;
  if (entry.type === "custom_message" && entry.customType === ANSWERS_MESSAGE) stored = entry.details;
  return isDetails(stored) ? stored : undefined;
}

export function isAutoOn({ sessionManager }: ExtensionContext): boolean {
  const mode = sessionManager
    .getBranch()
    .map((entry) => dataOf(entry, "ask-user-mode"))
    .findLast(Boolean);
  return mode?.auto === true && mode.session === sessionManager.getSessionId();
}

/** Of a message that the model finished. pi runs no call of one that was cut off. */
export function toolCallsIn(message: { role: string; stopReason?: string; content?: unknown }): ToolCall[] {
  const finished = message.role === "assistant" && message.stopReason !== "aborted" && message.stopReason !== "error";
  return finished && Array.isArray(message.content) ? message.content.filter((part) => part?.type === "toolCall") : [];
}

/** Models reuse call ids, so the session and the entry are part of the key. */
export const keyOf = (ctx: ExtensionContext, entryId: string, callId: string): string =>
  `${ctx.sessionManager.getSessionId()}:${entryId}:${callId}`;

export type Asked = Opened & ({ kind: "tool"; callId: string } | { kind: "command" });

export const paramsOf = ({ call, key, reopen, origin }: Opened): Params<"ask"> => ({
  arguments: call,
  key,
  reopen,
  origin,
});

/** The questionnaires that an entry opened. */
export function askedIn(ctx: ExtensionContext, entry: SessionEntry, toolName: string): Asked[] {
  const opened = dataOf(entry, "ask-user-opened");
  if (typeof opened?.key === "string") return [{ ...opened, kind: "command", key: opened.key, call: opened.call }];
  return (entry.type === "message" ? toolCallsIn(entry.message) : [])
    .filter(({ name }) => name === toolName)
    .map(({ id, arguments: call }) => ({ kind: "tool", callId: id, key: keyOf(ctx, entry.id, id), call }));
}
