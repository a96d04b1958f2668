// Reads from the session which questionnaires still lack a result.
import type { ExtensionContext, SessionEntry } from "@mariozechner/pi-coding-agent";
import { readCall } from "../../protocol/call/read-call.ts";
import { wasSkippedByAbort } from "../compat/pi-tool-errors.ts";
import { type Asked, askedIn, toolResultOf } from "../transcript/asked.ts";
import { dataOf, detailsIn } from "../transcript/entries.ts";
import { isFinishedReply, messagesIn } from "../transcript/tool-calls.ts";

/** The model that waited for an answer has spoken again. */
const movedOn = ({ kind }: Asked, later: SessionEntry[]): boolean =>
  kind === "tool" && messagesIn(later).some(isFinishedReply);

/** A call that failed has been answered with its error. One that pi never ran, after an abort, has not. */
function failed(asked: Asked, later: SessionEntry[]): boolean {
  const result = toolResultOf(asked, later);
  return result?.isError === true && !wasSkippedByAbort(result);
}

function settles(entry: SessionEntry, { kind, key }: Asked): boolean {
  if (kind === "tool" && dataOf(entry, "ask-user-aborted")?.key === key) return true;
  // A questionnaire that was opened again is that entry's from then on.
  if (dataOf(entry, "ask-user-opened")?.key === key) return true;
  const details = detailsIn(entry);
  return details?.key === key && details.ending !== "interrupted";
}

const after = (entries: SessionEntry[], { id }: SessionEntry): SessionEntry[] =>
  entries.slice(entries.findLastIndex((entry) => entry.id === id) + 1);

/** Those asked since the user last spoke, in order. */
export function leftOpen(ctx: ExtensionContext, toolName: string): Asked[] {
  const { sessionManager } = ctx;
  const branch = sessionManager.getBranch();
  const spoke = branch.findLastIndex((entry) => entry.type === "message" && entry.message.role === "user");
  // A fork starts with copies of older entries, whose questions belong to the session that it came from.
  const begun = sessionManager.getHeader()?.timestamp ?? "";
  const tail = branch.slice(spoke + 1).filter(({ timestamp }) => timestamp >= begun);
  return tail.flatMap((entry) =>
    askedIn(ctx, entry, toolName).filter(
      (asked) =>
        !movedOn(asked, after(tail, entry)) &&
        !failed(asked, after(tail, entry)) &&
        // A result on any branch counts, or going back in the tree would ask again.
        !after(sessionManager.getEntries(), entry).some((later) => settles(later, asked)) &&
        readCall(asked.call).kind === "call",
    ),
  );
}
