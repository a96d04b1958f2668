// What the model reads differs from the session where pi's own record would mislead it. None of this is stored.
import type { ExtensionContext } from "@mariozechner/pi-coding-agent";
import { readCall } from "../../protocol/call/read-call.ts";
import { Latest } from "../../protocol/plain-data.ts";
import { recapOf } from "../../protocol/result/recap.ts";
import { interruptedResult, isFinal, LAPSED_TEXT } from "../../protocol/result/result.ts";
import type { Details } from "../../protocol/schemas/details.ts";
import { isDetails } from "../../protocol/validators.generated.js";
import { withNobodyToAsk } from "../compat/pi-tool-errors.ts";
import { deliveryOf } from "../later/outbox.ts";
import type { SessionContext } from "../session-context.ts";
import { callsAt, type Message, resultsAfter } from "../transcript/calls.ts";
import { storedResults } from "../transcript/entries.ts";
import { stillPending } from "./left-open.ts";

/** pi keeps its queue through some aborts, and no extension can tell which. A message may then be stored twice. */
function withoutRepeats(messages: Message[]): Message[] {
  const seen = new Set<string>();
  return messages.filter((message) => {
    const delivery = deliveryOf(message);
    return delivery === undefined || (!seen.has(delivery) && seen.add(delivery));
  });
}

/** Gives each call that lost its result to a crash an `interrupted` one. pi would say `No result provided`. */
function withLostResults(messages: Message[], toolName: string): Message[] {
  const addedAfter = new Map<Message, Message[]>();
  for (const [index, message] of messages.entries()) {
    const { timestamp } = message;
    const standIns = callsAt(messages, index, toolName).flatMap(({ callId, call, result }): Message[] => {
      if (result || readCall(call).kind !== "call") return [];
      const content = [{ type: "text" as const, text: interruptedResult(call, callId).text }];
      return [{ role: "toolResult", toolCallId: callId, toolName, content, isError: false, timestamp }];
    });
    // After the results that did arrive: only their order tells calls with one id apart.
    if (standIns.length > 0) addedAfter.set(resultsAfter(messages, index).at(-1) ?? message, standIns);
  }
  return messages.flatMap((message) => [message, ...(addedAfter.get(message) ?? [])]);
}

const detailsOf = (message: Message): Details | undefined =>
  "details" in message && isDetails(message.details) ? message.details : undefined;

/** A fork, or a branch whose answer went to another, has a pending result that nothing will follow. It says so instead. */
function withLapsedResults(messages: Message[], { ctx, asks }: SessionContext): Message[] {
  const promised = new Set<string | undefined>();
  for (const details of messages.map(detailsOf)) {
    if (details?.ending === "pending" && !asks.isOpen(details.key ?? "")) promised.add(details.key);
    else if (details && isFinal(details)) promised.delete(details.key);
  }
  if (promised.size === 0) return messages;
  for (const { key } of stillPending(ctx)) promised.delete(key);
  return messages.map((message) => {
    const details = detailsOf(message);
    const hasLapsed = message.role === "toolResult" && details?.ending === "pending" && promised.has(details.key);
    return hasLapsed ? { ...message, content: [{ type: "text", text: LAPSED_TEXT }] } : message;
  });
}

/** The model's last result for each questionnaire, where that has gone into the summary. */
function summarisedResults(ctx: ExtensionContext): Details[] {
  const branch = ctx.sessionManager.getBranch();
  const end = branch.findLastIndex(({ type }) => type === "compaction");
  const compaction = branch[end];
  if (compaction?.type !== "compaction") return [];
  const firstKept = branch.findIndex(({ id }) => id === compaction.firstKeptEntryId);
  const results = new Map<string, Details>();
  for (const { entry, index, details, isTold } of storedResults(ctx)) {
    const key = details.key ?? entry.id;
    // An aborted call leaves the questionnaire that it joined pending.
    if (!isTold || index > end || (details.ending === "interrupted" && results.has(key))) continue;
    results.delete(key);
    if (firstKept < 0 || index < firstKept) results.set(key, details);
  }
  const pending = stillPending(ctx).map(({ key }) => key);
  return [...results.values()].filter(({ ending, key }) => ending !== "pending" || pending.includes(key));
}

/** The recap's text must be the same for each model call, so that the provider's prompt cache stays valid. */
const recap = new Latest<string | undefined>();

/** pi cuts a tool result short before it summarises it, so the user's answers follow the summary. */
function withRecap(messages: Message[], { ctx, settings }: SessionContext): Message[] {
  return messages.flatMap((message): Message[] => {
    if (message.role !== "compactionSummary") return [message];
    const { timestamp, summary } = message;
    const content = recap.get([timestamp, summary], () => recapOf(summarisedResults(ctx), settings.toolName));
    if (!content) return [message];
    return [message, { role: "custom", customType: "ask-user-recap", content, display: false, timestamp }];
  });
}

export function repairContext(session: SessionContext, messages: Message[]): Message[] {
  const { toolName } = session.settings;
  const repaired = withLostResults(withNobodyToAsk(withoutRepeats(messages), toolName), toolName);
  return withRecap(withLapsedResults(repaired, session), session);
}
