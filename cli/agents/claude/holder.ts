// The process that holds one wait in the shared sidecar. It outlives its hook, since Claude acts on a hook's answer only
// once the hook has exited, and only then can anyone see whether Claude took that answer.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { BY_THE_PERSON } from "../../../client/sidecar/asker.ts";
import { sharedAsker } from "../../../client/sidecar/socket-asker.ts";
import { type AnsweredWait, reportWait, type WaitReport } from "../../../client/waits/report-wait.ts";
import { ANY_FILE, FileWatch } from "../../../protocol/file-watch.ts";
import { withTitle } from "../../../protocol/result/summary.ts";
import { isRunning } from "../../../protocol/state-folder/is-running.ts";
import { STARTER } from "../../own-sidecar.ts";
import { sessionIdIn } from "../session-id.ts";
import { AGENT_TITLES } from "../titles.ts";
import { type ClaudeSession, TIMED_OUT } from "./claude-input.ts";
import { type Fate, fateOf, LATE_MS, type WaitNote } from "./fate.ts";
import type { HeldWait } from "./held-wait.ts";
import { addNote, namesOfNotes, noteNamed, notesDirectory } from "./notes.ts";
import { outputFor, waitOf } from "./prompts.ts";
import { watchStatus } from "./status.ts";
import { lastMessageOf, titleOf } from "./transcript.ts";

/** A killed Claude sends no signal, and nothing else tells another process that it has ended. */
const CHECK_CLAUDE_MS = 1000;
/** If Claude has not acted on an answer by then, it has ignored it. */
const TAKING_MS = 5000;

/** Lets the hook exit, with this output or with none. The hook reads only the first line. */
const releaseHook = (printed?: object): void =>
  void process.stdout.write(`${printed ? JSON.stringify(printed) : ""}\n`);

function nameOf(session: ClaudeSession): string {
  const subagent = session.agentId === undefined ? "" : `, subagent ${session.agentType ?? ""}`.trimEnd();
  return withTitle(AGENT_TITLES.claude, titleOf(session)) + subagent;
}

function reportOf({ prompt, session, claudePid, readOnly, opened }: HeldWait): WaitReport & { key: string } {
  const resume = sessionIdIn(session.sessionId) ? `claude --resume ${session.sessionId}` : "claude --resume";
  return {
    agent: "claude",
    key: `claude/${opened.wait}`,
    origin: { name: nameOf(session), cwd: session.folder },
    pid: claudePid,
    lastMessage: prompt.kind === "reply" ? prompt.message : lastMessageOf(session),
    wait: { ...waitOf(prompt, { folder: session.folder, exists: existsSync }), readOnly },
    howToGoOn: `Answer in Claude Code. If it has quit, run \`${resume}\` in that folder.`,
    ...(prompt.kind === "question" && {
      findsDrafts: { pid: claudePid, scope: JSON.stringify([session.sessionId, session.agentId]) },
    }),
  };
}

/** Follows a wait's fate. It remembers each note, since notes are soon removed. */
class FateWatch {
  fate: Fate = {};
  /** Claude has ended, or says that it no longer waits. */
  hasMovedOn = false;
  readonly #held: HeldWait;
  readonly #notes = new Map<string, WaitNote | undefined>();
  readonly #listeners = new Set<() => void>();

  constructor(held: HeldWait) {
    this.#held = held;
    const changed = (): void => this.#look();
    new FileWatch({ paths: () => [join(notesDirectory(), ANY_FILE)], isUrgent: true, changed }).isOn = true;
    const movedOn = (): void => {
      this.hasMovedOn = true;
      this.#look();
    };
    setInterval(() => isRunning(held.claudePid) || movedOn(), CHECK_CLAUDE_MS);
    if (!held.hasMod && (held.prompt.kind !== "question" || held.readOnly)) watchStatus(held, movedOn);
    this.#look();
  }

  get isOver(): boolean {
    return this.hasMovedOn || this.fate.settled !== undefined || this.fate.endedAt !== undefined;
  }

  noteAnswer(outcome: string): void {
    const note = { ...this.#held.opened, kind: "answered", at: Date.now(), outcome } as const;
    this.#notes.set(addNote(note), note);
    this.#look();
  }

  /** Resolves once `isDone` holds, or after `limitMs`. */
  until(isDone: () => unknown, limitMs?: number): Promise<void> {
    return new Promise((resolve) => {
      if (limitMs !== undefined) setTimeout(resolve, limitMs);
      const check = (): void => {
        if (isDone()) resolve();
      };
      this.#listeners.add(check);
      check();
    });
  }

  #look(): void {
    const { opened } = this.#held;
    for (const name of namesOfNotes(opened.conversation)) this.#notes.set(name, noteNamed(name));
    const others = [...this.#notes.values()].flatMap((note) =>
      note && !(note.kind === "opened" && note.wait === opened.wait) ? note : [],
    );
    this.fate = fateOf(opened.wait, [opened, ...others]);
    for (const listener of this.#listeners) listener();
  }
}

const isSettledByPerson = ({ settled }: Fate): boolean => settled !== undefined && settled.outcome !== TIMED_OUT;

/** Lists the wait until the person answers or dismisses it, or until `isWithdrawn`. */
async function list(
  held: HeldWait,
  watch: FateWatch,
  report: WaitReport & { key: string },
): Promise<AnsweredWait | undefined> {
  const isWithdrawn = (): boolean => watch.isOver || (watch.fate.isUnsure === true && !report.wait.readOnly);
  if (isWithdrawn()) return undefined;
  const withdrawal = new AbortController();
  void watch.until(isWithdrawn).then(() => {
    const isExplained = isSettledByPerson(watch.fate) || !watch.isOver;
    withdrawal.abort(isExplained ? BY_THE_PERSON : undefined);
  });
  const answered = await reportWait(STARTER, report, withdrawal.signal);
  if (answered) return answered;
  releaseHook();
  if (held.prompt.kind !== "question" || !watch.isOver || watch.fate.settled) return undefined;
  // A withdrawn question is listed as missed, unless the person ended it. Claude signals its hook alike for Esc and for
  // its own end, and lives on only after Esc.
  await watch.until(() => watch.fate.settled || watch.hasMovedOn, LATE_MS);
  if (isSettledByPerson(watch.fate) || (watch.fate.hasLeft && isRunning(held.claudePid)))
    await sharedAsker(STARTER).acknowledge({ key: report.key, origin: report.origin, cancelled: true });
  return undefined;
}

/** The process must exit once this resolves. */
export async function hold(held: HeldWait): Promise<void> {
  const watch = new FateWatch(held);
  // The hook may be gone.
  process.stdout.on("error", () => {});

  const report = reportOf(held);
  /** For a prompt that still waits in Claude, where no answer of ours can reach it any more. */
  async function listReadOnly(): Promise<void> {
    releaseHook();
    const wait = { ...report.wait, readOnly: "agentCannot" } as const;
    await list(held, watch, { ...report, key: `${report.key}/again`, findsDrafts: undefined, wait });
  }

  const answered = await list(held, watch, report);
  if (!answered) return watch.fate.isUnsure && !held.readOnly ? listReadOnly() : undefined;
  const output = held.readOnly || watch.isOver ? undefined : outputFor(held.prompt, answered);
  if (!output) return answered.notTaken();
  watch.noteAnswer(output.outcome);
  releaseHook(output.printed);

  await watch.until(() => watch.fate.settled || watch.hasMovedOn, TAKING_MS);
  const isTaken = (): boolean => watch.fate.settled?.outcome === output.outcome;
  if (!isTaken()) {
    answered.notTaken();
    // Claude may still get there, or the person may give the same answer in its dialog.
    await listReadOnly();
  }
  if (isTaken()) await answered.taken();
}
