// Each thing that opencode waits for: what the person is shown, and how opencode is given the answer.
import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import type { AnsweredWait, WaitReport } from "../../../client/waits/report-wait.ts";
import { approvalParts } from "./approval-parts.ts";
import { answersFor, callFor } from "./questions.ts";
import {
  type AssistantMessage,
  isAssistants,
  isClosing,
  type PermissionRequest,
  type QuestionRequest,
  type ToolPart,
  turnsIdle,
} from "./sdk-data.ts";
import type { AskingCall, OpencodeSession } from "./session.ts";

export interface OpencodeWait extends Pick<WaitReport, "wait"> {
  /** Resolves with whether opencode took the answer. */
  give(answered: AnsweredWait): Promise<boolean>;
}

/** A rejection with no message ends the turn, and would leave a person at the inbox with no row to go on from. */
const NO_REASON = "No reason was given.";
const PLAN_QUESTION = /^Plan at (.+) is complete\./s;

export async function replyWait(session: OpencodeSession, settled: AbortSignal): Promise<OpencodeWait | undefined> {
  const [last] = await session.messages(1);
  if (session.info.parentID || !isAssistants(last) || !isClosing(last)) return undefined;
  return {
    wait: { kind: "reply" },
    async give({ answer }) {
      // A message names no request that opencode could refuse, so check that the session has not moved on.
      const [latest] = await session.messages(1);
      if (answer.kind !== "text" || latest?.info.id !== last.info.id || settled.aborted) return false;
      return session.prompt(answer.text, last);
    },
  };
}

export function approvalWait(session: OpencodeSession, request: PermissionRequest, call?: ToolPart): OpencodeWait {
  const { parentID, title } = session.info;
  return {
    wait: {
      kind: "approval",
      tool: request.permission,
      parts: [...approvalParts(request, call), ...(parentID ? [{ label: "Subagent", text: title }] : [])],
      takesReason: true,
      readOnly: request.tool && !call ? "notWhole" : undefined,
    },
    async give({ answer }) {
      if (answer.kind !== "allow" && answer.kind !== "deny") return false;
      const reply =
        answer.kind === "allow" ? { reply: "once" } : { reply: "reject", message: answer.reason || NO_REASON };
      return (await session.call("permission.reply", { requestID: request.id, ...reply })).isOk;
    },
  };
}

const answerQuestion = async (
  session: OpencodeSession,
  { id }: QuestionRequest,
  answers: string[][],
): Promise<boolean> => (await session.call("question.reply", { requestID: id, answers })).isOk;

/** The tool `plan_exit` asks a question, and takes every answer but "No" for the plan's approval. */
async function planWait(
  session: OpencodeSession,
  request: QuestionRequest,
  message: AssistantMessage,
): Promise<OpencodeWait> {
  const [{ question = "", options = [] } = {}] = request.questions;
  const path = PLAN_QUESTION.exec(question)?.[1];
  const plan = path && (await readFile(resolve(message.info.path.root, path), "utf8").catch(() => undefined));
  const isKnown = plan && options.map(({ label }) => label).join() === "Yes,No";
  return {
    wait: { kind: "plan", plan: plan || question, readOnly: isKnown ? undefined : "notWhole" },
    async give({ answer }) {
      if (answer.kind === "allow") return answerQuestion(session, request, [["Yes"]]);
      if (answer.kind !== "deny") return false;
      // "No" ends the turn and has no room for comments, so they follow as the person's next message.
      const ended = session.nextEvent(turnsIdle);
      if (!(await answerQuestion(session, request, [["No"]]))) return false;
      return !answer.reason || ((await ended) !== undefined && session.prompt(answer.reason, message));
    },
  };
}

export async function questionWait(
  session: OpencodeSession,
  request: QuestionRequest,
  call?: AskingCall,
): Promise<OpencodeWait> {
  if (call?.part.tool === "plan_exit") return planWait(session, request, call.message);
  // Another tool might act on an answer as `plan_exit` does.
  const readOnly = call?.part.tool === "question" ? undefined : "agentCannot";
  return {
    wait: { kind: "question", arguments: callFor(request.questions), readOnly },
    give: ({ details }) => answerQuestion(session, request, answersFor(request.questions, details)),
  };
}
