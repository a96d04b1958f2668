// pi cuts a tool result short before it summarises it, so the summary may lack what the user said.
import type { ExtensionContext } from "@mariozechner/pi-coding-agent";
import { Latest } from "../../protocol/plain-data.ts";
import { recapOf } from "../../protocol/result/recap.ts";
import type { Details } from "../../protocol/schemas/details.ts";
import { toldIn } from "../transcript/entries.ts";
import type { Message } from "../transcript/tool-calls.ts";
import { stillPending } from "./left-open.ts";

/** The model's last result for each questionnaire, where that has gone into the summary. */
function summarisedResults(ctx: ExtensionContext): Details[] {
  const branch = ctx.sessionManager.getBranch();
  const end = branch.findLastIndex(({ type }) => type === "compaction");
  const compaction = branch[end];
  if (compaction?.type !== "compaction") return [];
  const results = new Map<string, Details>();
  let isKept = false;
  for (const entry of branch.slice(0, end)) {
    isKept ||= entry.id === compaction.firstKeptEntryId;
    const details = toldIn(entry);
    const key = details?.key ?? entry.id;
    // An aborted call leaves the questionnaire that it joined pending.
    if (!details || (details.ending === "interrupted" && results.has(key))) continue;
    results.delete(key);
    if (!isKept) results.set(key, details);
  }
  const pending = stillPending(ctx).map(({ key }) => key);
  return [...results.values()].filter(({ ending, key }) => ending !== "pending" || pending.includes(key));
}

/** Follows a summary with the user's answers. They read the same on each call, so a provider's cache holds. */
export class Recap {
  readonly #text = new Latest<string | undefined>();

  addTo(messages: Message[], ctx: ExtensionContext, toolName: string): Message[] {
    const at = messages.findIndex(({ role }) => role === "compactionSummary");
    const summary = messages[at];
    if (summary?.role !== "compactionSummary") return messages;
    const { timestamp } = summary;
    const content = this.#text.get([timestamp, summary.summary], () => recapOf(summarisedResults(ctx), toolName));
    if (!content) return messages;
    return messages.toSpliced(at + 1, 0, {
      role: "custom",
      customType: "ask-user-recap",
      content,
      display: false,
      timestamp,
    });
  }
}
