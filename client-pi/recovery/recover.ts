// Brings back what was open when pi died.
import type { Session } from "../session.ts";
import { paramsOf } from "../transcript/asked.ts";
import { deliver, type LateAnswer } from "./late-answers.ts";
import { leftOpen } from "./left-open.ts";

export async function recover(session: Session): Promise<void> {
  const { ctx, settings, branchLeft } = session;
  // The calls of a turn that has already begun look left open too.
  if (!ctx.isIdle()) return;
  const answers: LateAnswer[] = [];
  for (const asked of leftOpen(ctx, settings.toolName)) {
    if (session.isAsking(asked.key)) continue;
    answers.push({ kind: asked.kind, result: await session.ask(paramsOf(asked), branchLeft) });
    if (branchLeft.aborted) return;
  }
  await deliver(session, answers);
}
