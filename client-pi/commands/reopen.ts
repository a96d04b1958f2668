import { readCall } from "../../protocol/read-call/index.ts";
import type { Params } from "../../protocol/schemas/methods.ts";
import { askedIn, detailsIn } from "../entries.ts";
import { deliver } from "../late-answers.ts";
import type { Session } from "../session.ts";

/** The last questionnaire on the branch, with or without a result. */
function lastAsked({ ctx, settings }: Session): Params<"ask"> | undefined {
  for (const entry of ctx.sessionManager.getBranch().toReversed()) {
    const details = detailsIn(entry);
    if (details) return { arguments: { questions: details.questions }, key: details.key, origin: details.origin };
    const asked = askedIn(ctx, entry, settings.toolName).find(({ call }) => readCall(call).kind === "call");
    if (asked) return { arguments: asked.call, key: asked.key };
  }
  return undefined;
}

export async function reopen(session: Session): Promise<void> {
  const params = lastAsked(session);
  if (!params) return session.tell("There is no questionnaire on this branch to reopen.");
  if (session.isAsking(params.key))
    return session.tell(`It is still open. Press ${session.settings.collapseKey} to see it.`);
  const { branchLeft } = session;
  const result = await session.ask({ ...params, reopen: true }, branchLeft);
  if (!branchLeft.aborted) deliver(session, [{ kind: "command", result }]);
}
