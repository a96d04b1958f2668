// All that an agent's adapter needs of us: it reports a wait, withdraws it, and gets an answer to give the agent.
import { randomUUID } from "node:crypto";
import { LIMITS } from "../../protocol/constants.ts";
import type { AgentWait, WaitAnswer } from "../../protocol/schemas/agent-wait.ts";
import type { Origin } from "../../protocol/schemas/call.ts";
import type { Details } from "../../protocol/schemas/details.ts";
import type { Params } from "../../protocol/schemas/methods.ts";
import { loadSharedSettings } from "../../protocol/settings/shared.ts";
import { closingQuestionIn } from "../../protocol/waits/closing-question.ts";
import { withinLimits } from "../../protocol/waits/within-limits.ts";
import { acknowledgeSoon } from "../sidecar/asker.ts";
import type { Starter } from "../sidecar/shared-process.ts";
import { sharedAsker } from "../sidecar/socket-asker.ts";
import { noteError } from "./adapter-faults.ts";

export interface WaitReport extends Pick<Params<"ask">, "key" | "howToGoOn" | "omit" | "findsDrafts"> {
  /** The name of the agent's program, under which `doctor` shows a fault. */
  agent: string;
  origin: Origin;
  /** The agent's process that has the terminal. */
  pid?: number;
  /** Tells apart the runs of an agent that share a process. */
  session?: string;
  lastMessage?: string;
  /** A question has its call in `arguments`. */
  wait: AgentWait & { arguments?: unknown };
}

export interface AnsweredWait {
  answer: WaitAnswer;
  details: Details;
  /** The result as our tool gives it to a model. Only this holds a secret answer. */
  text: string;
  /** Call it once the agent has the answer. */
  taken(): Promise<void>;
  /** The person is told that their answer did not arrive, and their text is kept. */
  notTaken(): void;
}

/** Whether the person wants to see this wait. No process is started to find that out. */
export function isListed({ wait, lastMessage = "" }: Pick<WaitReport, "wait" | "lastMessage">): boolean {
  if (wait.kind === "reply" && !wait.question && closingQuestionIn(lastMessage) === undefined) return false;
  const { share, waits } = loadSharedSettings().settings;
  return share && waits[wait.kind];
}

/**
 * Lists a wait on every screen, until the person answers there or `signal` withdraws it. It never rejects. A question
 * that is withdrawn counts as missed, unless the signal's reason is `BY_THE_PERSON`.
 */
export async function reportWait(
  starter: Starter,
  report: WaitReport,
  signal: AbortSignal,
): Promise<AnsweredWait | undefined> {
  const { agent, origin, pid, session, lastMessage, wait, key = randomUUID(), ...flags } = report;
  const { arguments: call, ...agentWait } = wait;
  const asker = sharedAsker(starter);
  try {
    if (signal.aborted || !isListed(report)) return undefined;
    const background = lastMessage?.slice(-LIMITS.callBytes / 8);
    const params = { ...flags, key, origin, background, arguments: call, agentWait: withinLimits(agentWait) };
    // With no process and no session, each wait may be another run's.
    const where = { pid, session: session ?? (pid === undefined ? key : undefined) };
    const { details, text, answer } = await asker.ask({ ...params, process: where, besideDialog: true }, signal);
    const taken = (): Promise<void> => acknowledgeSoon(asker, { key, origin });
    const notTaken = (): void => asker.abandon(key);
    if (answer && !signal.aborted) return { answer, details, text, taken, notTaken };
    if (details.ending === "declined") await taken();
    else notTaken();
  } catch (error) {
    if (!signal.aborted) noteError(agent, `Its ${wait.kind} could not be listed`, error);
  }
  return undefined;
}
