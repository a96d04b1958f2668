import type { SessionEntry } from "@mariozechner/pi-coding-agent";
import { readCall } from "../../protocol/call/read-call.ts";
import type { Question } from "../../protocol/schemas/call.ts";
import type { Details } from "../../protocol/schemas/details.ts";
import { isDetails } from "../../protocol/validators.generated.js";
import { wasNeverShown } from "../compat/pi-tool-errors.ts";
import { askAndSend } from "../recovery/late-answers.ts";
import type { Session } from "../session.ts";
import { type Asked, askedIn, toolResultOf } from "../transcript/asked.ts";
import { detailsIn } from "../transcript/entries.ts";

type Past = Pick<Details, "key" | "origin"> & { questions: Question[]; ending?: Details["ending"] };

/** A result's own key comes first: in a fork it names the session that asked. */
function pastOf(asked: Asked, later: SessionEntry[]): Past | undefined {
  const result = toolResultOf(asked, later);
  const details: unknown = result?.details;
  const reading = readCall(asked.call);
  if (reading.kind === "refused" || (result && wasNeverShown(result))) return undefined;
  return isDetails(details) ? details : { questions: reading.call.questions, key: asked.key, origin: asked.origin };
}

/** The questionnaire that the user saw last on this branch, with or without a result. */
function lastSeen({ ctx, settings }: Session): Past | undefined {
  const branch = ctx.sessionManager.getBranch();
  let inMessage = false;
  for (const [index, entry] of [...branch.entries()].reverse()) {
    const details = detailsIn(entry);
    if (details && entry.type === "message") inMessage = true;
    else if (details && !inMessage) return details;
    if (inMessage && entry.type !== "message") continue;
    const calls = askedIn(ctx, entry, settings.toolName).flatMap((asked) => pastOf(asked, branch.slice(index)) ?? []);
    // The calls that follow an unfinished one in its message were never shown.
    if (calls.length > 0) return calls.find(({ ending }) => !ending || ending === "interrupted") ?? calls.at(-1);
  }
  return undefined;
}

export async function reopen(session: Session): Promise<void> {
  const past = lastSeen(session);
  if (!past) return session.notices.tell("There is no questionnaire on this branch to reopen.");
  const { questions, origin, key = crypto.randomUUID() } = past;
  if (session.asks.isOpen(key))
    return session.notices.tell(`It is still open. Press ${session.settings.collapseKey} to see it.`);
  await askAndSend(session, { key, call: { questions }, reopen: true, origin });
}
