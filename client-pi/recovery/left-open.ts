// Reads from the session which questionnaires still lack a result.
import type { ExtensionContext, SessionEntry } from "@mariozechner/pi-coding-agent";
import { readCall } from "../../protocol/call/read-call.ts";
import { isFinal } from "../../protocol/result/result.ts";
import type { Details } from "../../protocol/schemas/details.ts";
import { wasSkippedByAbort } from "../compat/pi-tool-errors.ts";
import { type Asked, askedIn, toolResultOf } from "../transcript/asked.ts";
import { dataOf, detailsIn, toldIn } from "../transcript/entries.ts";
import { isFinishedReply, messagesIn } from "../transcript/tool-calls.ts";
import { keysOfAnotherPi } from "./another-pi.ts";

/** The model that waited for an answer has spoken again. */
const movedOn = ({ kind }: Asked, later: SessionEntry[]): boolean =>
  kind === "tool" && messagesIn(later).some(isFinishedReply);

/** A call that failed has been answered with its error. One that pi never ran, after an abort, has not. */
function failed(asked: Asked, later: SessionEntry[]): boolean {
  const result = toolResultOf(asked, later);
  return result?.isError === true && !wasSkippedByAbort(result);
}

function pendingIn(entry: SessionEntry): Details | undefined {
  const details = detailsIn(entry);
  return details?.ending === "pending" && details.key !== undefined ? details : undefined;
}

function ends(entry: SessionEntry, key: string | undefined): boolean {
  // A questionnaire that was opened again is that entry's from then on.
  if (dataOf(entry, "ask-user-opened")?.key === key) return true;
  const details = detailsIn(entry);
  return details !== undefined && details.key === key && isFinal(details);
}

/** It is not to take the screen again. */
function settles(entry: SessionEntry, { kind, key }: Asked): boolean {
  if (kind === "tool" && dataOf(entry, "ask-user-aborted")?.key === key) return true;
  if (dataOf(entry, "ask-user-joined")?.key === key) return true;
  return ends(entry, key) || pendingIn(entry)?.key === key;
}

const after = (entries: SessionEntry[], { id }: SessionEntry): SessionEntry[] =>
  entries.slice(entries.findLastIndex((entry) => entry.id === id) + 1);

/** A fork starts with copies of older entries, whose questions belong to the session that it came from. */
function ownEntries({ sessionManager }: ExtensionContext, entries: SessionEntry[]): SessionEntry[] {
  const begun = sessionManager.getHeader()?.timestamp ?? "";
  return entries.filter(({ timestamp }) => timestamp >= begun);
}

/** Those of this branch that were left for later, and that have no result on any branch. */
export function stillPending(ctx: ExtensionContext): Details[] {
  const { sessionManager } = ctx;
  const latest = new Map<string | undefined, { entry: SessionEntry; details: Details }>();
  for (const entry of ownEntries(ctx, sessionManager.getBranch())) {
    const details = pendingIn(entry);
    if (details && !keysOfAnotherPi(ctx).has(details.key)) latest.set(details.key, { entry, details });
  }
  return [...latest.values()].flatMap(({ entry, details }) =>
    after(sessionManager.getEntries(), entry).some((later) => ends(later, details.key)) ? [] : details,
  );
}

/** Whether the model asked this and has no result yet. It did not ask what a command opened. */
export function modelAwaits({ sessionManager }: ExtensionContext, key: string | undefined): boolean {
  const branch = sessionManager.getBranch();
  if (!branch.some((entry) => dataOf(entry, "ask-user-opened")?.key === key)) return true;
  const told = branch.flatMap((entry) => toldIn(entry) ?? []);
  return told.findLast((details) => details.key === key && details.ending !== "interrupted")?.ending === "pending";
}

/** Those asked since the user last spoke, in order. */
export function leftOpen(ctx: ExtensionContext, toolName: string): Asked[] {
  const { sessionManager } = ctx;
  const branch = sessionManager.getBranch();
  const spoke = branch.findLastIndex((entry) => entry.type === "message" && entry.message.role === "user");
  const tail = ownEntries(ctx, branch.slice(spoke + 1));
  return tail.flatMap((entry) =>
    askedIn(ctx, entry, toolName).filter(
      (asked) =>
        !keysOfAnotherPi(ctx).has(asked.key) &&
        !movedOn(asked, after(tail, entry)) &&
        !failed(asked, after(tail, entry)) &&
        // A result on any branch counts, or going back in the tree would ask again.
        !after(sessionManager.getEntries(), entry).some((later) => settles(later, asked)) &&
        readCall(asked.call).kind === "call",
    ),
  );
}
