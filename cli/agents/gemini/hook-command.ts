// The line of Bash that Gemini CLI runs before each permission prompt.
import { shellQuoted } from "../../../protocol/shell-quoted.ts";

/** The hook's own parent is gone by the time it runs, so this variable names Gemini's process. */
export const PID_VARIABLE = "ASKING_GEMINI_PID";

/**
 * Gemini shows its prompt only once the hook has exited and closed its output. So the shell leaves our command in the
 * background, and Gemini does not wait even for Node.js to start. The shell reads the input first, because Gemini closes
 * that pipe when the hook exits. `printf` is built in, so the input is in no process's arguments.
 */
export function hookCommand(launcher: string): string {
  const quoted = shellQuoted(launcher);
  const piped = `printf %s "$ask_sidecar_input" | ${PID_VARIABLE}=$PPID ${quoted} hook gemini`;
  return `if [ -x ${quoted} ]; then ask_sidecar_input=$(cat); { ${piped}; } >/dev/null 2>&1 & fi # ask-sidecar`;
}
