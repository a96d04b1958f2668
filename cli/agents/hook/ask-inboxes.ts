// The hook that waits beside Claude's dialog. It owns a sidecar with no screen, to which every inbox attaches.
import { askWithDrafts } from "../../../client/sidecar/ask-with-drafts.ts";
import { Sidecar } from "../../../client/sidecar/sidecar.ts";
import { cleanLine } from "../../../protocol/clean-text.ts";
import { loadSharedSettings } from "../../../protocol/settings/shared.ts";
import { isRunning } from "../../../protocol/state-folder/is-running.ts";
import { trace } from "../../../protocol/wire/trace.ts";
import { AGENT_TITLES } from "../../agent-titles.ts";
import { Interruption } from "../../interruption.ts";
import { CLIENT, SIDECAR_SCRIPT } from "../../own-sidecar.ts";
import { callOf } from "./claude-call.ts";
import type { ClaudeCall } from "./claude-input.ts";
import { replyFor } from "./claude-reply.ts";
import { keepMarker } from "./markers.ts";

const CHECK_CLAUDE_MS = 500;
/** Only a submit reaches Claude. Any other ending would have to be a denial, which its model reads as an error. */
const UNDELIVERABLE = ["chat", "partial"];

/** A Claude that is killed signals nobody, and the shell that it ran the hook in lives on. */
function onClaudeGone(listener: () => void): void {
  const pid = Number(process.env.CLAUDE_PID) || process.ppid;
  setInterval(() => isRunning(pid) || listener(), CHECK_CLAUDE_MS).unref();
}

async function ask({ conversation, questions, folder }: ClaudeCall, signal: AbortSignal): Promise<object | undefined> {
  const sidecar = new Sidecar({
    script: SIDECAR_SCRIPT,
    client: CLIENT,
    presenter: { presents: "nothing" },
    hello: { waitsForScreens: true },
    // They are in the trace, and Claude's screen is not ours.
    handlers: { warning() {} },
  });
  try {
    const { screenSocket } = await sidecar.start();
    if (!screenSocket) throw new Error("No inbox can attach.");
    // Or it would ring in every inbox for a question that is over.
    if (signal.aborted) return undefined;
    const shownAs = { name: AGENT_TITLES.claude, cwd: folder };
    const params = { arguments: callOf(questions), shownAs, omit: UNDELIVERABLE };
    const caller = { identity: conversation, signal, isGivenUp: () => signal.aborted };
    const { details } = await askWithDrafts(sidecar, params, caller);
    return replyFor(questions, details);
  } finally {
    await sidecar.stop();
  }
}

/** Resolves with what to print: the answers, if a person submits before Claude has moved on, or a warning. */
export async function askInboxes(call: ClaudeCall): Promise<object | undefined> {
  const { settings, warning } = loadSharedSettings();
  if (!settings.share) {
    trace("hook ignored", { cause: "sharing is off" });
    // The documented way to warn the person. Claude Code 2.1 drops it for this event, so the next hook says it too.
    return warning ? { systemMessage: `ask-sidecar: ${cleanLine(warning)}` } : undefined;
  }
  const interruption = new Interruption();
  const withdraw = (): void => interruption.interrupt("SIGTERM");
  const removeMarker = keepMarker(call, withdraw);
  onClaudeGone(withdraw);
  let reply: object | undefined;
  try {
    reply = await ask(call, interruption.signal);
    return reply;
  } finally {
    // After a reply, the hook that Claude runs next removes it.
    if (!reply) removeMarker();
  }
}
