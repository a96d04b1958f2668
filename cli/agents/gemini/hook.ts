// `ask-sidecar hook gemini` lists one prompt until it is settled. It runs in the background; see hook-command.ts.
import { existsSync, readFileSync } from "node:fs";
import { join, resolve, sep } from "node:path";
import { json } from "node:stream/consumers";
import { BY_THE_PERSON } from "../../../client/sidecar/asker.ts";
import { noteFault } from "../../../client/waits/adapter-faults.ts";
import { reportWait } from "../../../client/waits/report-wait.ts";
import { withTitle } from "../../../protocol/result/summary.ts";
import { isRunning } from "../../../protocol/state-folder/is-running.ts";
import { STARTER } from "../../own-sidecar.ts";
import { AGENT_TITLES } from "../titles.ts";
import { PID_VARIABLE } from "./hook-command.ts";
import { watchForLaterPrompt } from "./later-prompts.ts";
import { type GeminiPrompt, readPrompt } from "./prompt.ts";
import { watchForCommand } from "./started-commands.ts";
import { changedAt, readTranscript, subagentTranscripts, type Transcript } from "./transcript.ts";
import { typeOf } from "./waits.ts";

const AGENT = "gemini";
/** No event tells that another process has exited or started a child. */
const LOOK_MS = 500;

/** The model names its plan from the project's folder or from that of the plans, and it must be in the latter. */
function readPlan(name: string, cwd: string): string | undefined {
  const plans = process.env.GEMINI_PLANS_DIR;
  const path = plans && [cwd, plans].map((from) => resolve(from, name)).find((it) => it.startsWith(join(plans, sep)));
  return path && existsSync(path) ? readFileSync(path, "utf8") : undefined;
}

/** Returns the function that tells whether the conversation has moved since the prompt, as after No or Esc. */
function watchTranscript(path: string, { at }: GeminiPrompt): () => boolean {
  let readAt = 0;
  return () => {
    const before = readAt;
    readAt = changedAt(path);
    return readAt !== before && readTranscript(path).movedAt > at;
  };
}

async function listPrompt(prompt: GeminiPrompt, pid: number): Promise<void> {
  const hasLaterPrompt = watchForLaterPrompt(pid, prompt.at);
  const { command } = prompt.details;
  const hasStarted = typeof command === "string" ? watchForCommand(pid, command) : () => false;
  const type = typeOf(prompt);
  if (!type) return noteFault(AGENT, "It showed a type of prompt that this release does not know.");
  const main = readTranscript(prompt.transcriptPath);
  const callsIn = ({ openCalls }: Transcript) => openCalls.filter((call) => type.isFor(call, prompt));
  const asking =
    [...subagentTranscripts(prompt), main].find((it) => it.movedAt >= main.movedAt && callsIn(it).length > 0) ?? main;
  const signs = [
    hasLaterPrompt,
    hasStarted,
    ...[...new Set([main, asking])].map(({ path }) => watchTranscript(path, prompt)),
  ];

  const settled = new AbortController();
  function look(): void {
    if (!isRunning(pid) || signs.some((hasShown) => hasShown())) settled.abort(BY_THE_PERSON);
  }
  look();
  const looking = setInterval(look, LOOK_MS);
  const report = {
    agent: AGENT,
    origin: { name: withTitle(AGENT_TITLES.gemini, main.firstRequest), cwd: prompt.cwd },
    pid,
    lastMessage: asking.lastMessage ?? main.lastMessage,
    wait: type.wait(prompt, callsIn(asking), readPlan),
  };
  (await reportWait(STARTER, report, settled.signal))?.notTaken();
  clearInterval(looking);
}

export default async function hook(): Promise<void> {
  const reading = readPrompt(await json(process.stdin).catch(() => undefined));
  if (reading.kind === "otherNotification") return;
  if (reading.kind === "unknown") return noteFault(AGENT, "Its hook got a message that this release does not know.");
  await listPrompt(reading.prompt, Number(process.env[PID_VARIABLE]) || process.ppid);
}
