// Answers that no running tool call waits for reach the model as a message.

import { messageFor } from "../protocol/result.ts";
import type { AskResult } from "../protocol/schemas/details.ts";
import { ANSWERS_MESSAGE, type Asked } from "./entries.ts";
import type { Session } from "./session.ts";
import { emitActions } from "./tool.ts";

export interface LateAnswer {
  kind: Asked["kind"];
  result: AskResult;
}

/** The model is told of a decline only when it was the one that asked. */
const isForModel = ({ kind, result }: LateAnswer): boolean => kind === "tool" || result.details.ending !== "declined";

export function deliver(session: Session, answers: LateAnswer[]): void {
  const { pi, ctx, records, settings } = session;
  const ended = answers.filter(({ result }) => result.details.ending !== "interrupted");
  const sent = ended.filter(isForModel);
  for (const answer of ended) {
    const { details } = answer.result;
    if (!sent.includes(answer)) {
      records.add(ctx, details);
      continue;
    }
    // A subagent's mode-switch is not this session's.
    if (!details.origin) emitActions(pi, details);
    pi.sendMessage(
      { customType: ANSWERS_MESSAGE, content: messageFor(answer.result, settings.toolName), display: true, details },
      { triggerTurn: answer === sent.at(-1), deliverAs: "followUp" },
    );
  }
  void session.acknowledgeStored();
}
