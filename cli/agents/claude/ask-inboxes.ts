// The hook that waits beside Claude's dialog. Its question is in the shared sidecar, to which every inbox attaches.
import { spawn } from "node:child_process";
import { reportWait } from "../../../client/waits/report-wait.ts";
import { cleanLine } from "../../../protocol/clean-text.ts";
import { FileWatch } from "../../../protocol/file-watch.ts";
import { ownCommand } from "../../../protocol/install/own-command.ts";
import { loadSharedSettings } from "../../../protocol/settings/shared.ts";
import { isRunning } from "../../../protocol/state-folder/is-running.ts";
import { trace } from "../../../protocol/wire/trace.ts";
import { Interruption } from "../../interruption.ts";
import { CLI_SCRIPT, STARTER } from "../../own-sidecar.ts";
import { sessionIdIn } from "../session-id.ts";
import { callOf } from "./claude-call.ts";
import { AFTER_SIGNAL } from "./claude-events.ts";
import { type ClaudeCall, digestOfAnswers } from "./claude-input.ts";
import { answeredInput, replyWith } from "./claude-reply.ts";
import { addNotes, type Marker, notesIn, ownMarker, pathOf, removeMarker } from "./markers.ts";
import { askOf } from "./outcome.ts";

const CHECK_CLAUDE_MS = 500;

function howToGoOn({ sessionId }: ClaudeCall): string {
  const resume = sessionIdIn(sessionId) ? `claude --resume ${sessionId}` : "claude --resume";
  return `Answer in Claude Code. If it has quit, run \`${resume}\` in that folder.`;
}

/** Keeps the marker on disk, even if it is deleted. The signal aborts when Claude has moved on, or is gone. */
function keepMarker(marker: Marker, { folder }: ClaudeCall): { signal: AbortSignal; stop(): void } {
  const over = new AbortController();
  const check = (): void => {
    // Check the process too, since a killed Claude sends no signal.
    if (notesIn(marker)?.isOver || !isRunning(marker.claudePid)) over.abort();
  };
  addNotes(marker, { folder });
  const watch = new FileWatch({ paths: () => [pathOf(marker)], isUrgent: true, changed: check });
  watch.isOn = true;
  const timer = setInterval(() => {
    try {
      if (!notesIn(marker)) addNotes(marker, { folder });
    } catch {
      // The state folder was deleted, and can't be made again yet.
    }
    check();
  }, CHECK_CLAUDE_MS).unref();
  check();
  return {
    signal: over.signal,
    stop() {
      watch.isOn = false;
      clearInterval(timer);
    },
  };
}

/**
 * Starts a process that finds out whether Claude is quitting. This hook can't, since a quitting Claude waits for it.
 */
function handOverAfterSignal({ name }: Marker): void {
  const child = spawn(...ownCommand(CLI_SCRIPT, "hook", "claude"), {
    detached: true,
    windowsHide: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  child.stdin.end(AFTER_SIGNAL + name);
  child.unref();
}

/** Resolves with what to print: the answers, if a person submits before Claude has moved on, or a warning. */
export async function askInboxes(call: ClaudeCall): Promise<object | undefined> {
  const { settings, warning } = loadSharedSettings();
  if (!settings.share) {
    trace("hook ignored", { cause: "sharing is off" });
    // `systemMessage` is the documented way to warn the person. Claude Code 2.1 drops it for this event, so the next
    // hook repeats the warning.
    return warning ? { systemMessage: `ask-sidecar: ${cleanLine(warning)}` } : undefined;
  }
  const { questions, folder, conversation } = call;
  const { signal: signalled } = new Interruption();
  const marker = ownMarker(call);
  const kept = keepMarker(marker, call);
  const signal = AbortSignal.any([signalled, kept.signal]);
  let isNeededLater = false;
  try {
    // Asking now would ring every inbox for a question that is already over.
    if (signal.aborted) return undefined;
    const report = {
      ...askOf(marker, { folder }),
      agent: "claude",
      pid: marker.claudePid,
      wait: { kind: "question" as const, arguments: callOf(questions) },
      findsDrafts: { pid: marker.claudePid, scope: conversation },
      howToGoOn: howToGoOn(call),
    };
    const answered = await reportWait(STARTER, report, signal);
    if (signal.aborted) {
      isNeededLater = isRunning(marker.claudePid);
      if (isNeededLater && signalled.aborted) handOverAfterSignal(marker);
    } else if (answered) {
      // Claude may ignore the reply, so it is the hook after Claude's answer that acknowledges it.
      const input = answeredInput(questions, answered.details);
      addNotes(marker, { folder, reply: { digest: digestOfAnswers(questions, input), at: Date.now() } });
      isNeededLater = true;
      return replyWith(input);
    }
    return undefined;
  } finally {
    kept.stop();
    if (!isNeededLater) removeMarker(marker);
  }
}
