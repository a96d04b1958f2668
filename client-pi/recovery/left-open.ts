// Reads from the session which questionnaires still lack a result.
import type { ExtensionContext, SessionEntry } from "@mariozechner/pi-coding-agent";
import { readCall } from "../../protocol/call/read-call.ts";
import { isFinal } from "../../protocol/result/result.ts";
import type { Details } from "../../protocol/schemas/details.ts";
import { wasSkippedByAbort } from "../compat/pi-tool-errors.ts";
import type { SessionContext } from "../session-context.ts";
import { type Asked, isFinishedReply, readBranch } from "../transcript/calls.ts";
import { dataOf, detailsIn, storedResults } from "../transcript/entries.ts";

// The keys are kept on `globalThis`. The other pi shares the session's file, and a module's variable would not outlast
// /reload.
const REFUSED = Symbol.for("pi-ask-sidecar.refused-keys");

/**
 * The keys of the questionnaires that another pi has open. This pi can't see that pi's results, so a key stays until
 * the session is read again.
 */
export function keysOfAnotherPi({ sessionManager }: ExtensionContext): Set<string | undefined> {
  const processWide = globalThis as { [REFUSED]?: WeakMap<object, Set<string | undefined>> };
  processWide[REFUSED] ??= new WeakMap();
  // pi makes a new header each time that it reads a session.
  const header = sessionManager.getHeader() ?? sessionManager;
  const keys = processWide[REFUSED].get(header) ?? new Set();
  processWide[REFUSED].set(header, keys);
  return keys;
}

type Test = (later: SessionEntry) => boolean;

/**
 * Whether this pi must still ask what `entry` left open: no other session or pi owns it, and no later entry ends or
 * `settles` it.
 */
function isStillOurs(ctx: ExtensionContext, entry: SessionEntry, key: string | undefined, settles?: Test): boolean {
  const { sessionManager } = ctx;
  // A fork starts with copies of older entries, whose questions belong to the session that it came from.
  if (entry.timestamp < (sessionManager.getHeader()?.timestamp ?? "") || keysOfAnotherPi(ctx).has(key)) return false;
  // A result on any branch counts, or going back in the tree would ask again.
  const all = sessionManager.getEntries();
  return !all.slice(all.findLastIndex(({ id }) => id === entry.id) + 1).some((later) => {
    const details = detailsIn(later);
    // If a later entry opened the questionnaire again, that later entry owns it.
    const ends = details ? details.key === key && isFinal(details) : dataOf(later, "ask-user-opened")?.key === key;
    return ends || settles?.(later);
  });
}

/** The calls of this branch that were left for later, and that have no result on any branch. */
export function stillPending(ctx: ExtensionContext): Details[] {
  const pending = storedResults(ctx).filter(({ details }) => details.ending === "pending" && details.key !== undefined);
  const latest = new Map(pending.map((stored) => [stored.details.key, stored]));
  return [...latest.values()].flatMap(({ entry, details }) => (isStillOurs(ctx, entry, details.key) ? details : []));
}

/** Whether the model asked this and has no result yet. It did not ask what a command opened. */
export function modelAwaits(ctx: ExtensionContext, key: string | undefined): boolean {
  if (!ctx.sessionManager.getBranch().some((entry) => dataOf(entry, "ask-user-opened")?.key === key)) return true;
  const told = storedResults(ctx).flatMap(({ details, isTold }) => (isTold ? details : []));
  return told.findLast((details) => details.key === key && details.ending !== "interrupted")?.ending === "pending";
}

/**
 * Whether `entry` keeps a questionnaire that has no result off the screen: it was aborted, left for later, or joined to
 * another.
 */
function putsAway(entry: SessionEntry, { callId, key }: Asked): boolean {
  if (callId !== undefined && dataOf(entry, "ask-user-aborted")?.key === key) return true;
  const details = detailsIn(entry);
  return (details?.ending === "pending" ? details : dataOf(entry, "ask-user-joined"))?.key === key;
}

/**
 * A failed call needs no other result than its error. A call that pi skipped after an abort does not count as failed.
 */
const failed = ({ result }: Asked): boolean => result?.isError === true && !wasSkippedByAbort(result);

/** The open calls that were asked since the user last spoke, in order. */
export function leftOpen(session: SessionContext): Asked[] {
  const branch = readBranch(session);
  const tail = branch.slice(branch.findLastIndex(({ message }) => message?.role === "user") + 1);
  const lastReply = tail.findLast(({ message }) => isFinishedReply(message))?.entry;
  return tail.flatMap(({ entry, asked }) =>
    asked.filter(
      (one) =>
        // A model that has spoken again has moved on from its question.
        (one.callId === undefined || entry === lastReply) &&
        !failed(one) &&
        isStillOurs(session.ctx, entry, one.key, (later) => putsAway(later, one)) &&
        readCall(one.call).kind === "call",
    ),
  );
}
