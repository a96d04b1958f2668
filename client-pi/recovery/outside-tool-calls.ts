// Questionnaires that no tool call waits for: a command's, and those that a crash or an abort left open.
import type { AskResult } from "../../protocol/schemas/details.ts";
import { InAnotherPi } from "../later/pending-questions.ts";
import type { Session } from "../session.ts";
import type { Asked } from "../transcript/calls.ts";
import { append, type Opened } from "../transcript/entries.ts";
import { keysOfAnotherPi, leftOpen } from "./left-open.ts";

/** A pi that aborts its turn because it is closing has closed long before this. */
const STILL_ALIVE_MS = 1000;

/**
 * If the questionnaire is left for later, that is recorded at once, since only the session's record can bring it back.
 */
async function ask(session: Session, { call, key, reopen, origin, callId }: Asked): Promise<AskResult> {
  const { pending, branchLeft } = session;
  const byPerson = callId === undefined || undefined;
  const result = await pending.ask({ arguments: call, key, reopen, origin, byPerson }, branchLeft);
  if (result.details.ending === "pending" && !branchLeft.aborted) session.record(result.details);
  return result;
}

/** Asks a command's questionnaire, and sends the answers as a message. Its entry brings it back after a crash. */
export async function askAndSend(session: Session, opened: Opened): Promise<void> {
  const { branchLeft } = session;
  append(session.pi, "ask-user-opened", opened);
  const result = await ask(session, opened);
  if (!branchLeft.aborted) session.deliver(result);
}

/** Brings back what was open when pi died. */
export async function recover(session: Session): Promise<void> {
  const { ctx, branchLeft } = session;
  // The calls of a turn that has already begun look left open too.
  const open = ctx.isIdle() ? leftOpen(session) : [];
  session.pending.resume();
  const results: AskResult[] = [];
  const refused = keysOfAnotherPi(ctx);
  try {
    for (const asked of open) {
      if (session.asks.isOpen(asked.key)) continue;
      results.push(await ask(session, asked));
      if (branchLeft.aborted) return;
    }
  } catch (error) {
    // The other pi has one call of this turn and will go on to the rest, so this pi leaves all of them alone.
    if (error instanceof InAnotherPi) for (const { key } of open) refused.add(key);
    throw error;
  }
  // The turn that asked was cut short, so even a decline takes it up again.
  for (const result of results) session.deliver(result, true);
}

/**
 * Keeps the questions of a turn that the user aborted from coming back, and from being listed as missed. pi aborts the
 * same way when it closes.
 */
export function markAborts(session: Session): void {
  const { pi, ctx, asks, shared, ended } = session;
  /** The tool calls that a resumed session would ask again. */
  const openCalls = (): Asked[] =>
    (!ended.aborted && ctx.hasUI ? leftOpen(session) : []).filter(({ callId }) => callId !== undefined);
  let aborted: Asked[] = [];
  let timer: NodeJS.Timeout | undefined;
  function mark(): void {
    for (const { key } of aborted.splice(0)) {
      append(pi, "ask-user-aborted", { key });
      void shared.current?.sidecar.acknowledge({ key, cancelled: true });
    }
  }

  pi.on("agent_end", () => {
    aborted.push(...openCalls().filter(({ key }) => !asks.isOpen(key)));
    clearTimeout(timer);
    if (aborted.length > 0) timer = setTimeout(mark, STILL_ALIVE_MS).unref();
  });
  pi.on("session_shutdown", ({ reason }) => {
    // Old pi lets the turn run on while it closes, and a model that replies would have moved on from its question.
    if (!ctx.isIdle() && openCalls().length > 0) ctx.abort();
    // pi reloads only between turns, so that abort was the user's.
    if (reason === "reload") mark();
    aborted = [];
  });
}
