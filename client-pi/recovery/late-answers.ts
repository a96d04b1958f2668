// Answers that no running tool call waits for reach the model as a message.
import { setTimeout as sleep } from "node:timers/promises";
import { messageFor } from "../../protocol/result/result.ts";
import type { AskResult } from "../../protocol/schemas/details.ts";
import type { Session } from "../session.ts";
import { emitActions } from "../tool/actions.ts";
import type { Asked } from "../transcript/asked.ts";
import { ANSWERS_MESSAGE } from "../transcript/entries.ts";

const LOOK_MS = 50;

export interface LateAnswer {
  kind: Asked["kind"];
  result: AskResult;
}

/** The model is told of a decline only when it was the one that asked. */
const isForModel = ({ kind, result }: LateAnswer): boolean => kind === "tool" || result.details.ending !== "declined";

export async function deliver(session: Session, answers: LateAnswer[]): Promise<void> {
  const { pi, ctx, records, settings, branchLeft } = session;
  const ended = answers.filter(({ result }) => result.details.ending !== "interrupted");
  const sent = ended.filter(isForModel);
  for (const answer of ended) if (!sent.includes(answer)) records.add(ctx, answer.result.details);
  // pi would queue the message behind a running turn, and drop it if the user aborted that turn.
  while (sent.length > 0 && !branchLeft.aborted && !ctx.isIdle()) await sleep(LOOK_MS);
  if (branchLeft.aborted) return;
  for (const answer of sent) {
    const { details } = answer.result;
    // A subagent's mode-switch is not this session's.
    if (!details.origin) emitActions(pi, details);
    pi.sendMessage(
      { customType: ANSWERS_MESSAGE, content: messageFor(answer.result, settings.toolName), display: true, details },
      { triggerTurn: answer === sent.at(-1), deliverAs: "followUp" },
    );
  }
  await session.acknowledgeStored();
}
