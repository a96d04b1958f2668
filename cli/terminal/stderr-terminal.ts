import type { ReadStream } from "node:tty";
import { StdinBuffer, type Terminal } from "@mariozechner/pi-tui";
import { openKeyboard } from "./tty.ts";

/** Bracketed paste, and kitty's and xterm's ways to tell Shift+Enter from Enter. */
const MODES_ON = "\x1b[?2004h\x1b[>1u\x1b[>4;2m";
const MODES_OFF = "\x1b[>4;0m\x1b[<u\x1b[?2004l\x1b[?25h";
/** What pi-tui sends after a resize. It owns its terminal, and wipes the scrollback too. */
const WIPE = "\x1b[2J\x1b[H\x1b[3J";

const TITLE = { save: "\x1b[22;2t", restore: "\x1b[23;2t" };

/** pi-tui's terminal on stderr and the keyboard, which leaves stdin for the call and stdout for the result. */
export class StderrTerminal implements Terminal {
  readonly kittyProtocolActive = false;
  readonly #onHangUp: () => void;
  readonly #keys = new StdinBuffer();
  #keyboard: ReadStream | undefined;
  #title: string | undefined;
  #onResize = (): void => {};
  readonly #onData = (chunk: string): void => this.#keys.process(chunk);

  constructor(onHangUp: () => void) {
    this.#onHangUp = onHangUp;
  }

  get columns(): number {
    return process.stderr.columns || 80;
  }

  get rows(): number {
    return process.stderr.rows || 24;
  }

  start(onInput: (data: string) => void, onResize: () => void): void {
    this.#keys.on("data", onInput).on("paste", (text) => onInput(`\x1b[200~${text}\x1b[201~`));
    this.#onResize = onResize;
    process.stderr.on("error", this.#onHangUp);
    process.on("exit", () => this.stop());
    this.resume();
  }

  resume(): void {
    this.#keyboard = openKeyboard().on("error", this.#onHangUp).on("end", this.#onHangUp);
    this.#keyboard.setRawMode(true).setEncoding("utf8").on("data", this.#onData).resume();
    process.stderr.on("resize", this.#onResize);
    this.write(MODES_ON);
    if (this.#title !== undefined) this.write(`${TITLE.save}\x1b]2;${this.#title}\x07`);
  }

  /** Restores the terminal, and reads no key. Writes are dropped until it resumes. */
  pause(): void {
    this.write(MODES_OFF + (this.#title === undefined ? "" : TITLE.restore));
    const keyboard = this.#keyboard?.setRawMode(false).off("data", this.#onData);
    this.#keyboard = undefined;
    // stdin can't be opened again, and no other stream stops reading when it is paused.
    if (keyboard && keyboard === process.stdin)
      keyboard.pause().off("error", this.#onHangUp).off("end", this.#onHangUp);
    else keyboard?.destroy();
    process.stderr.off("resize", this.#onResize);
  }

  stop(): void {
    this.pause();
    this.#keys.destroy();
  }

  write(data: string): void {
    if (!this.#keyboard) return;
    const scrollAway = (): string => `\x1b[${this.rows}H${"\n".repeat(this.rows)}\x1b[H`;
    process.stderr.write(data.replace(WIPE, scrollAway));
  }

  /** For as long as the terminal is ours. */
  showTitle(title: string): void {
    if (title !== this.#title) this.write(`${this.#title === undefined ? TITLE.save : ""}\x1b]2;${title}\x07`);
    this.#title = title;
  }

  hideCursor = (): void => this.write("\x1b[?25l");
  showCursor = (): void => this.write("\x1b[?25h");
  clearLine = (): void => this.write("\x1b[K");
  clearFromCursor = (): void => this.write("\x1b[J");
  clearScreen = (): void => this.write(WIPE);
  moveBy = (lines: number): void => this.write(lines === 0 ? "" : `\x1b[${Math.abs(lines)}${lines > 0 ? "B" : "A"}`);

  // The title and the progress bar are the shell's, and no key release is asked for that would need draining.
  setTitle(): void {}
  setProgress(): void {}
  async drainInput(): Promise<void> {}
}
