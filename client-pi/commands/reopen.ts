import { setTimeout as sleep } from "node:timers/promises";
import { saidIn } from "../../client/history.ts";
import { isByUser } from "../../protocol/result/outline.ts";
import { askerIn } from "../../protocol/result/summary.ts";
import type { Details } from "../../protocol/schemas/details.ts";
import { entryId, hasEntry } from "../../protocol/state-folder/entry-id.ts";
import { askAndSend } from "../recovery/outside-tool-calls.ts";
import type { Session } from "../session.ts";
import { lastSeen } from "../transcript/calls.ts";

/**
 * How long to wait for the journal. On a slow disk the question opens without the warning that its answers are lost.
 */
const LOOK_MS = 500;

/** Shows a pending questionnaire: the one with this id, or the one whose turn it is. */
export async function openPending(session: Session, id?: string): Promise<void> {
  session.pending.resume();
  // `resume` has sent its asks, and this waits for the sidecar so that the request below comes after them.
  await session.router.prepare();
  if (session.ended.aborted) return;
  if (!(await session.screen?.queue.openPending(id))) session.tell("No question is left for later.");
}

async function lostItsAnswers({ key, origin, answers, message }: Details): Promise<boolean> {
  if (!answers.some(isByUser) && !message) return false;
  return key === undefined || !(await Promise.race([hasEntry(key, origin), sleep(LOOK_MS, true, { ref: false })]));
}

export async function reopenCall(session: Session, details: Details): Promise<void> {
  const { pending, outbox, settings, branchLeft, tell, warn } = session;
  const { title, description, questions, origin, key = crypto.randomUUID() } = details;
  const isPending = pending.resume().some((other) => other.key === key);
  if (outbox.take(key)) {
    tell("Taken back. The model did not get it.");
    if (isPending) pending.askAgain(details, true);
  } else if (isPending && !pending.isOpen(key)) {
    tell("It is on its way to the model already, so your new result will follow it.");
  }
  if (pending.isOpen(key)) return openPending(session, entryId("host", key, origin));
  const isLost = await lostItsAnswers(details);
  if (branchLeft.aborted) return;
  if (session.asks.isOpen(key)) return tell(`It is still open. Press ${settings.collapseKey} to see it.`);
  if (isLost) warn(`Its earlier answers are no longer in the journal. They were: ${saidIn(details)}`);
  // The panel names the first asker, though the new result is not for it.
  const asker = askerIn({ name: origin?.name });
  if (asker) tell(`Submitting sends these answers to this session's model, and not to ${asker}.`);
  await askAndSend(session, { key, call: { title, description, questions }, reopen: true, origin });
}

export async function reopen(session: Session): Promise<void> {
  const details = session.outbox.newest?.details ?? lastSeen(session);
  if (details) await reopenCall(session, details);
  else session.tell("There is no questionnaire on this branch to reopen.");
}
