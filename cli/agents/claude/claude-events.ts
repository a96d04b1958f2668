export const QUESTION_TOOL = "AskUserQuestion";
/** A hook that got a signal starts another, and writes this and a marker's name to its stdin. */
export const AFTER_SIGNAL = "claude-signalled";

/**
 * The hooks that `setup` installs. Each runs `ask-sidecar hook claude`, which reads its event from stdin.
 * Esc and quitting need no row, since Claude then signals the hook that waits.
 */
export const CLAUDE_HOOKS: { event: string; matcher?: string; timeoutSeconds: number; async?: true }[] = [
  // This hook runs beside Claude's dialog, for as long as the question is in the inboxes.
  { event: "PermissionRequest", matcher: QUESTION_TOOL, timeoutSeconds: 7 * 86_400 },
  // Claude has its answers, which may or may not be those that the first hook printed.
  { event: "PostToolUse", matcher: QUESTION_TOOL, timeoutSeconds: 30, async: true },
  // The turn is over. No narrower event follows a call that was denied, as by another hook.
  { event: "Stop", timeoutSeconds: 30, async: true },
];
