import type { Session } from "../session.ts";

/** Shows a pending questionnaire: the one with this id, or the one whose turn it is. */
export async function openPending(session: Session, id?: string): Promise<void> {
  session.pending.resume();
  // Behind the asks that this has made.
  await session.router.prepare();
  if (session.ended.aborted) return;
  if (!(await session.screen?.queue.openPending(id))) session.notices.tell("No question is left for later.");
}
