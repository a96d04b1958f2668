// How a late answer gets into a turn that is running, on each line of pi.
import type { ExtensionAPI, ExtensionContext } from "@mariozechner/pi-coding-agent";
import { isRecord } from "../../protocol/plain-data.ts";
import { isNewLine } from "../compat/pi-versions.ts";
import { ANSWERS_MESSAGE } from "../transcript/entries.ts";
import type { Message } from "../transcript/tool-calls.ts";
import type { Outbox } from "./outbox.ts";

function deliveryOf(message: Message): string | undefined {
  const details = message.role === "custom" && message.customType === ANSWERS_MESSAGE ? message.details : undefined;
  return isRecord(details) && typeof details.delivery === "string" ? details.delivery : undefined;
}

/** Each hook is the last one that pi waits for before a model call that is due anyway. */
export function deliverIntoTurns(pi: ExtensionAPI, outbox: () => Outbox | undefined): void {
  // Old pi lets a turn run on after its session has ended, when a context can't be read.
  const mayHandOver = (ctx: ExtensionContext): boolean => outbox()?.isEmpty === false && !ctx.signal?.aborted;
  pi.on("turn_end", async ({ toolResults }, ctx) => {
    if (!isNewLine(ctx) || !mayHandOver(ctx)) return;
    if (toolResults.length > 0 || ctx.hasPendingMessages()) await outbox()?.appendToTurn();
  });
  // A retry starts a run with no turn's end before it.
  pi.on("agent_start", async (_, ctx) => {
    if (isNewLine(ctx) && mayHandOver(ctx)) await outbox()?.steer();
  });
  pi.on("tool_result", async (_, ctx) => {
    if (!isNewLine(ctx) && mayHandOver(ctx)) await outbox()?.steer();
  });
  pi.on("message_end", ({ message }) => {
    const delivery = deliveryOf(message);
    if (delivery) outbox()?.stored(delivery);
  });
  pi.on("agent_end", () => outbox()?.reclaimQueued());
}

/** pi keeps its queue through some aborts, and no extension can tell which. A message may then be stored twice. */
export function withoutRepeats(messages: Message[]): Message[] {
  const seen = new Set<string>();
  return messages.filter((message) => {
    const delivery = deliveryOf(message);
    return delivery === undefined || (!seen.has(delivery) && seen.add(delivery));
  });
}
