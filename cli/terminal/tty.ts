import type { StdioOptions } from "node:child_process";
import { closeSync, openSync } from "node:fs";
import { isatty, ReadStream } from "node:tty";

const DEVICE = process.platform === "win32" ? "\\\\.\\CONIN$" : "/dev/tty";

/** Whether there is a screen on stderr and a keyboard to go with it. */
export function hasTerminal(): boolean {
  if (!isatty(2)) return false;
  if (isatty(0)) return true;
  try {
    closeSync(openSync(DEVICE, "r+"));
    return true;
  } catch {
    return false;
  }
}

/** stdin may be a pipe that carried the call. */
export const openKeyboard = (): ReadStream => (isatty(0) ? process.stdin : new ReadStream(openSync(DEVICE, "r+")));

/** For another program that needs the screen and the keyboard. stdout may be a pipe too, and is for the result. */
export async function withTerminalStdio<Value>(work: (stdio: StdioOptions) => Promise<Value>): Promise<Value> {
  const keyboard = isatty(0) ? 0 : openSync(DEVICE, "r+");
  try {
    return await work([keyboard, 2, 2]);
  } finally {
    if (keyboard !== 0) closeSync(keyboard);
  }
}
