// The events that `ask-sidecar hook claude` reads on stdin: Claude Code's own, and those that our mod sends.
export const QUESTION_TOOL = "AskUserQuestion";
export const PLAN_TOOL = "ExitPlanMode";

interface ClaudeHook {
  event: string;
  matcher?: string;
  timeoutSeconds: number;
  async?: true;
  /** The mod does this hook's work, and starts a process only when there is something to do. */
  onlyWithoutMod?: true;
}

/** The hooks that `setup` installs. Esc and quitting need no row, since Claude then signals the hook that waits. */
export const CLAUDE_HOOKS: ClaudeHook[] = [
  // Claude is about to show a dialog. If the person may answer in an inbox, this hook waits beside that dialog.
  { event: "PermissionRequest", timeoutSeconds: 7 * 86_400 },
  // Claude has its answers, which may or may not be those that the first hook printed.
  { event: "PostToolUse", matcher: QUESTION_TOOL, timeoutSeconds: 30, async: true },
  // The turn is over. No narrower event follows a question that was denied, as by another hook.
  { event: "Stop", timeoutSeconds: 30, async: true, onlyWithoutMod: true },
];

/** A dialog for which Claude runs no `PermissionRequest` hook. */
export interface OtherDialog {
  /** An MCP server's name if the dialog is its form, and otherwise what Claude calls the dialog. */
  name: string;
  message?: string;
  isForm?: true;
}

/** A running Claude keeps its mod across an upgrade of ours, so a new release must go on reading these. */
export type ModEvent = { session_id: string; agent_id?: string; at: number } & (
  | {
      /** A turn has ended. The hook waits, and prints the person's reply as `{text}`, or `{}` if nothing is asked. */
      hook_event_name: "AskSidecarReply";
      last_assistant_message: string;
      cwd: string;
      transcript_path: string;
      /** Claude's setting of that name. */
      sandbox: unknown;
    }
  /** A turn in which Claude may have shown a prompt is over. */
  | { hook_event_name: "AskSidecarTurnEnded" }
  | { hook_event_name: "AskSidecarDialog"; dialog: OtherDialog; cwd: string; transcript_path: string }
  | { hook_event_name: "AskSidecarDialogClosed" }
  /** Claude has taken the reply that the hook printed, or else has gone on without one. */
  | { hook_event_name: "AskSidecarReplyTaken" | "AskSidecarReplyWithdrawn" }
  | {
      /** A call that needed permission has started, or was refused. */
      hook_event_name: "AskSidecarSettled";
      tool_name: string;
      tool_input: unknown;
      /** What the model is told in place of the call's result. */
      refusal?: string;
    }
);
