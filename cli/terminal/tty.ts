// Which of this process's streams lead to the person's terminal.
import type { StdioOptions } from "node:child_process";
import { closeSync, fstatSync, openSync } from "node:fs";
import { isatty, ReadStream, WriteStream } from "node:tty";

const [KEYBOARD, SCREEN] =
  process.platform === "win32" ? ["\\\\.\\CONIN$", "\\\\.\\CONOUT$"] : ["/dev/tty", "/dev/tty"];

/** Whether a terminal controls this process, whatever its streams lead to. */
export function hasControllingTerminal(): boolean {
  try {
    closeSync(openSync(KEYBOARD, "r+"));
    return true;
  } catch {
    return false;
  }
}

/** Whether there is a screen on stderr and a keyboard to go with it. */
export const hasTerminal = (): boolean => isatty(2) && (isatty(0) || hasControllingTerminal());

/** Whether a person may be at the terminal, although stderr goes elsewhere, such as to a log. */
export const hasTerminalOnStdin = (): boolean => isatty(0) && hasControllingTerminal();

/** A dumb terminal prints escape sequences instead of obeying them. */
export const isDumbTerminal = (): boolean => process.env.TERM === "dumb";

/** The number of the device that questions are drawn on. */
export const terminalDevice = (): number => fstatSync(isatty(2) ? 2 : 0).rdev;

export const stdoutIsTheTerminal = (): boolean => isatty(1) && fstatSync(1).rdev === terminalDevice();

/** stdin may be a pipe that carried the call. */
export const openKeyboard = (): ReadStream => (isatty(0) ? process.stdin : new ReadStream(openSync(KEYBOARD, "r+")));

/** stdin can't be opened again, and no other stream stops reading when it is paused. */
export const closeKeyboard = (keyboard: ReadStream): void =>
  void (keyboard === process.stdin ? keyboard.pause() : keyboard.destroy());

function openScreen(): WriteStream {
  const stream: WriteStream & { _refreshSize?(): void } = new WriteStream(openSync(SCREEN, "r+"));
  // Node follows a resize only for stdout and stderr, and has no public way to read a stream's size again.
  process.on("SIGWINCH", () => stream._refreshSize?.());
  return stream;
}

let screen: WriteStream | undefined;

/** Where questions are drawn: stderr, or the terminal itself where stderr is redirected. */
export function terminalOutput(): WriteStream {
  screen ??= isatty(2) ? process.stderr : openScreen();
  return screen;
}

/** For another program that needs the screen and the keyboard. stdout may be a pipe too, and is for the result. */
export async function withTerminalStdio<Value>(work: (stdio: StdioOptions) => Promise<Value>): Promise<Value> {
  const keyboard = isatty(0) ? 0 : openSync(KEYBOARD, "r+");
  const output = isatty(2) ? 2 : openSync(SCREEN, "r+");
  try {
    return await work([keyboard, output, output]);
  } finally {
    for (const opened of [keyboard, output]) if (opened > 2) closeSync(opened);
  }
}

/**
 * As Node exits, it gives each terminal among its standard streams the modes that it found at its start. Those may have
 * been another prompt's raw mode, and another program may have the terminal by then. Node passes over a closed stream.
 */
export function keepTerminalModesAtExit(): void {
  if (process.platform === "win32") return;
  process.on("exit", () => {
    // A terminal that nobody has open hangs up, and the signal would take the place of the exit code.
    if (hasControllingTerminal()) openSync(KEYBOARD, "r");
    for (const stream of [0, 1, 2]) if (isatty(stream)) closeSync(stream);
  });
}
