// Answers that no running tool call waits for reach the model as a message.
import { setTimeout as sleep } from "node:timers/promises";
import { messageFor } from "../../protocol/result/result.ts";
import type { AskResult } from "../../protocol/schemas/details.ts";
import type { Session } from "../session.ts";
import { contentForPi } from "../tool/content.ts";
import { emitActions } from "../tool/definition.ts";
import { type Asked, paramsOf } from "../transcript/asked.ts";
import { ANSWERS_MESSAGE, append, type Opened, storedResults } from "../transcript/entries.ts";
import { leftOpen } from "./left-open.ts";

const LOOK_MS = 50;

interface LateAnswer {
  kind: Asked["kind"];
  result: AskResult;
}

/** The model is told of a decline only when it was the one that asked. */
const isForModel = ({ kind, result }: LateAnswer): boolean => kind === "tool" || result.details.ending !== "declined";

async function lateMessage(result: AskResult, toolName: string, cwd: string) {
  const text = messageFor(result, toolName);
  const parts = await contentForPi({ ...result, text }, cwd);
  return { content: parts.length > 1 ? parts : text, details: result.details };
}

async function deliver(session: Session, answers: LateAnswer[]): Promise<void> {
  const { pi, ctx, records, notices, settings, branchLeft } = session;
  const ended = answers.filter(({ result }) => result.details.ending !== "interrupted");
  const sent = ended.filter(isForModel);
  for (const answer of ended) if (!sent.includes(answer)) records.add(answer.result.details, notices);
  const { cwd } = ctx;
  const messages = await Promise.all(sent.map(({ result }) => lateMessage(result, settings.toolName, cwd)));
  // pi would queue the message behind a running turn, and drop it if the user aborted that turn.
  while (sent.length > 0 && !branchLeft.aborted && !ctx.isIdle()) await sleep(LOOK_MS);
  if (branchLeft.aborted) return;
  for (const message of messages) {
    const { details } = message;
    // A subagent's mode-switch is not this session's.
    if (!details.origin) emitActions(pi, details);
    pi.sendMessage(
      { customType: ANSWERS_MESSAGE, display: true, ...message },
      { triggerTurn: message === messages.at(-1), deliverAs: "followUp" },
    );
  }
  await session.asks.acknowledge(() => storedResults(ctx));
}

/** Asks a command's questionnaire, and sends the answers as a message. Its entry brings it back after a crash. */
export async function askAndSend(session: Session, opened: Opened): Promise<void> {
  const { branchLeft } = session;
  append(session.pi, "ask-user-opened", opened);
  const result = await session.router.ask(paramsOf(opened), branchLeft);
  if (!branchLeft.aborted) await deliver(session, [{ kind: "command", result }]);
}

/** Brings back what was open when pi died. */
export async function recover(session: Session): Promise<void> {
  const { ctx, settings, branchLeft } = session;
  // The calls of a turn that has already begun look left open too.
  if (!ctx.isIdle()) return;
  const answers: LateAnswer[] = [];
  for (const asked of leftOpen(ctx, settings.toolName)) {
    if (session.asks.isOpen(asked.key)) continue;
    answers.push({ kind: asked.kind, result: await session.router.ask(paramsOf(asked), branchLeft) });
    if (branchLeft.aborted) return;
  }
  await deliver(session, answers);
}
