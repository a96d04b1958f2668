import type { ExtensionContext } from "@mariozechner/pi-coding-agent";
import { isFinal, LAPSED_TEXT } from "../../protocol/result/result.ts";
import type { Details } from "../../protocol/schemas/details.ts";
import { isDetails } from "../../protocol/validators.generated.js";
import { stillPending } from "../recovery/left-open.ts";
import type { Message } from "../transcript/tool-calls.ts";

const detailsOf = (message: Message): Details | undefined =>
  "details" in message && isDetails(message.details) ? message.details : undefined;

/** A fork, or a branch whose answer went to another, has a pending result that nothing will follow. It says so instead. */
export function withLapsedResults(
  messages: Message[],
  ctx: ExtensionContext,
  isOpen: (key: string) => boolean,
): Message[] {
  const promised = new Set<string | undefined>();
  for (const details of messages.map(detailsOf)) {
    if (details?.ending === "pending") promised.add(details.key);
    else if (details && isFinal(details)) promised.delete(details.key);
  }
  for (const key of promised) if (isOpen(key ?? "")) promised.delete(key);
  if (promised.size === 0) return messages;
  for (const { key } of stillPending(ctx)) promised.delete(key);
  return messages.map((message) => {
    const details = detailsOf(message);
    const hasLapsed = message.role === "toolResult" && details?.ending === "pending" && promised.has(details.key);
    return hasLapsed ? { ...message, content: [{ type: "text", text: LAPSED_TEXT }] } : message;
  });
}
