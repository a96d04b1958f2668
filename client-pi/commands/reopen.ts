import { setTimeout as sleep } from "node:timers/promises";
import { saidIn } from "../../client/history.ts";
import { isByUser } from "../../protocol/result/outline.ts";
import { askerIn } from "../../protocol/result/summary.ts";
import type { Details } from "../../protocol/schemas/details.ts";
import { entryId, hasEntry } from "../../protocol/state-folder/entry-id.ts";
import { askAndSend } from "../recovery/outside-tool-calls.ts";
import type { Session } from "../session.ts";
import { askedIn } from "../transcript/asked.ts";
import { detailsIn } from "../transcript/entries.ts";
import { detailsFor } from "../transcript/past-calls.ts";
import { openPending } from "./open.ts";

/** A slow disk costs the notice, not the question. */
const LOOK_MS = 500;

/** The questionnaire that the user saw last on this branch, with or without a result. */
function lastSeen({ ctx, settings }: Session): Details | undefined {
  const branch = ctx.sessionManager.getBranch();
  let inMessage = false;
  for (const [index, entry] of [...branch.entries()].reverse()) {
    const details = detailsIn(entry);
    if (details && entry.type === "message") inMessage = true;
    else if (details && !inMessage) return details;
    if (inMessage && entry.type !== "message") continue;
    const calls = askedIn(ctx, entry, settings.toolName).flatMap(
      (asked) => detailsFor(asked, branch.slice(index)) ?? [],
    );
    // The calls that follow an unfinished one in its message were never shown.
    if (calls.length > 0) return calls.find(({ ending }) => ending === "interrupted") ?? calls.at(-1);
  }
  return undefined;
}

async function lostItsAnswers({ key, origin, answers, message }: Details): Promise<boolean> {
  if (!answers.some(isByUser) && !message) return false;
  return key === undefined || !(await Promise.race([hasEntry(key, origin), sleep(LOOK_MS, true, { ref: false })]));
}

export async function reopenCall(session: Session, details: Details): Promise<void> {
  const { notices, settings, branchLeft } = session;
  const { title, description, questions, origin, key = crypto.randomUUID() } = details;
  const { pending, outbox } = session;
  const isPending = pending.resume().some((other) => other.key === key);
  if (outbox.take(key)) {
    notices.tell("Taken back. The model did not get it.");
    if (isPending) pending.askAgain(details, true);
  } else if (isPending && !pending.isOpen(key)) {
    notices.tell("It is on its way to the model already, so your new result will follow it.");
  }
  if (pending.isOpen(key)) return openPending(session, entryId("host", key, origin));
  const isLost = await lostItsAnswers(details);
  if (branchLeft.aborted) return;
  if (session.asks.isOpen(key)) return notices.tell(`It is still open. Press ${settings.collapseKey} to see it.`);
  if (isLost) notices.warn(`Its earlier answers are no longer in the journal. They were: ${saidIn(details)}`);
  // The panel names the first asker, though the new result is not for it.
  const asker = askerIn({ name: origin?.name });
  if (asker) notices.tell(`Submitting sends these answers to this session's model, and not to ${asker}.`);
  await askAndSend(session, { key, call: { title, description, questions }, reopen: true, origin });
}

export async function reopen(session: Session): Promise<void> {
  const details = session.outbox.newest?.details ?? lastSeen(session);
  if (details) await reopenCall(session, details);
  else session.notices.tell("There is no questionnaire on this branch to reopen.");
}
