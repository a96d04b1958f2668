import { sameQuestions } from "../../protocol/call/queries.ts";
import { readOrRefuse } from "../../protocol/call/read-call.ts";
import { isFinal, resultOf } from "../../protocol/result/result.ts";
import type { AskResult, Details } from "../../protocol/schemas/details.ts";
import type { Session } from "../session.ts";
import { append, storedResults } from "../transcript/entries.ts";

/** Asks for a tool call. The same questions as a pending one's join it, and those of a chat start from its answers. */
export async function askForModel(
  session: Session,
  given: unknown,
  key: string,
  stop: AbortSignal,
): Promise<AskResult> {
  const { pi, ctx, pending, outbox, screen } = session;
  const call = screen?.hasMadeWay && ctx.hasPendingMessages() ? { ...readOrRefuse(given), wait: false } : given;
  const earlier = storedResults(ctx).map(({ details }) => details);
  const hasAny = (ending: Details["ending"]): boolean => earlier.some((details) => details.ending === ending);
  // Reading a large call takes time, so it is left to the sidecar unless there is something to compare it with.
  const read = hasAny("pending") || hasAny("redirected") ? readOrRefuse(call) : undefined;
  const isSame = (details: Details): boolean => read !== undefined && !details.origin && sameQuestions(details, read);
  const joined = hasAny("pending") ? pending.resume().find(isSame) : undefined;
  if (joined?.key === undefined) {
    const last = earlier.findLast((details) => isFinal(details) && isSame(details));
    const startsFrom = last?.ending === "redirected" ? last.key : undefined;
    return pending.ask({ arguments: call, key, startsFrom }, stop);
  }

  const joins = joined.key;
  append(pi, "ask-user-joined", { key, joins });
  // It has just been answered. If pi has the message already, that follows this result.
  if (!pending.isOpen(joins)) return outbox.take(joins) ?? resultOf(joined);
  const result = await pending.ask({ arguments: call, key, joins }, stop);
  if (result.details.key === joins && isFinal(result.details)) {
    pending.settle(joins);
    outbox.take(joins);
  }
  return result;
}
