// Questionnaires that no tool call waits for: a command's, and those that a crash left open.
import type { AskResult } from "../../protocol/schemas/details.ts";
import type { Session } from "../session.ts";
import { type Asked, paramsOf } from "../transcript/asked.ts";
import { append, type Opened } from "../transcript/entries.ts";
import { InAnotherPi, keysOfAnotherPi } from "./another-pi.ts";
import { leftOpen } from "./left-open.ts";

/** One that is left for later is recorded at once, since only the session brings it back. */
async function ask(session: Session, asked: Asked): Promise<AskResult> {
  const { pending, records, notices, branchLeft } = session;
  const result = await pending.ask({ ...paramsOf(asked), byPerson: asked.kind === "command" || undefined }, branchLeft);
  if (result.details.ending === "pending" && !branchLeft.aborted) records.add(result.details, notices);
  return result;
}

/** Asks a command's questionnaire, and sends the answers as a message. Its entry brings it back after a crash. */
export async function askAndSend(session: Session, opened: Opened): Promise<void> {
  const { branchLeft } = session;
  append(session.pi, "ask-user-opened", opened);
  const result = await ask(session, { ...opened, kind: "command" });
  if (!branchLeft.aborted) session.deliver(result);
}

/** Brings back what was open when pi died. */
export async function recover(session: Session): Promise<void> {
  const { ctx, settings, branchLeft } = session;
  // The calls of a turn that has already begun look left open too.
  const open = ctx.isIdle() ? leftOpen(ctx, settings.toolName) : [];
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
    // The pi that has one call of a turn goes on to the others.
    if (error instanceof InAnotherPi) for (const { key } of open) refused.add(key);
    throw error;
  }
  // The turn that asked was cut short, so even a decline takes it up again.
  for (const result of results) session.deliver(result, true);
}
