import { EventEmitter, once } from "node:events";
import type { ReadStream } from "node:tty";
import { isKeyRelease, matchesKey, StdinBuffer, type Terminal } from "@mariozechner/pi-tui";
import { noteKey, sinceEnter } from "./held-enter.ts";
import { closeKeyboard, openKeyboard, terminalOutput } from "./tty.ts";

/**
 * Flags of kitty's keyboard protocol. The usual ones tell Shift+Enter from Enter, and name the Latin letter of a key on
 * another layout. Enter's release is reported only along with every key, text included.
 */
const KITTY = { usual: 1 | 4, releases: 1 | 2 | 4 | 8 };
const ASK_FOR_FLAGS = "\x1b[?u";
const FLAGS_REPLY = /^.\[\?\d+u$/;
/** After this time a short press of Enter has ended, and a held Enter has not begun to repeat. */
const TAP_MS = 180;
const REPLY_MS = 500;

/** Bracketed paste, kitty's protocol, and xterm's way to tell Shift+Enter from Enter. */
const MODES_ON = `\x1b[?2004h\x1b[>${KITTY.usual}u\x1b[>4;2m`;
const MODES_OFF = "\x1b[>4;0m\x1b[<u\x1b[?2004l\x1b[?25h";
/** What pi-tui sends after a resize. It owns its terminal, and wipes the scrollback too. */
const WIPE = "\x1b[2J\x1b[H\x1b[3J";

const TITLE = { save: "\x1b[22;2t", restore: "\x1b[23;2t" };

/** pi-tui's terminal on stderr and the keyboard, which leaves stdin for the call and stdout for the result. */
export class StderrTerminal implements Terminal {
  readonly kittyProtocolActive = false;
  readonly #onHangUp: () => void;
  readonly #keys = new StdinBuffer();
  readonly #reports = new EventEmitter<{ flags: []; release: [] }>();
  /** Undefined until the terminal is asked. */
  #speaksKitty: boolean | undefined;
  #keyboard: ReadStream | undefined;
  #title: string | undefined;
  #onResize = (): void => {};
  readonly #onData = (chunk: string): void => this.#keys.process(chunk);

  constructor(onHangUp: () => void) {
    this.#onHangUp = onHangUp;
  }

  get columns(): number {
    return terminalOutput().columns || 80;
  }

  get rows(): number {
    return terminalOutput().rows || 24;
  }

  start(onInput: (data: string) => void, onResize: () => void): void {
    const take = (key: string): void => {
      if (FLAGS_REPLY.test(key)) {
        this.#speaksKitty = true;
        this.#reports.emit("flags");
        return;
      }
      noteKey(matchesKey(key, "enter") && !isKeyRelease(key));
      if (isKeyRelease(key)) this.#reports.emit("release");
      else onInput(key);
    };
    this.#keys.on("data", take).on("paste", (text) => take(`\x1b[200~${text}\x1b[201~`));
    this.#onResize = onResize;
    terminalOutput().on("error", this.#onHangUp);
    process.on("exit", () => this.stop());
    this.resume();
  }

  resume(): void {
    this.#keyboard = openKeyboard().on("error", this.#onHangUp).on("end", this.#onHangUp);
    this.#keyboard.setRawMode(true).setEncoding("utf8").on("data", this.#onData).resume();
    terminalOutput().on("resize", this.#onResize);
    this.write(MODES_ON);
    if (this.#title !== undefined) this.write(`${TITLE.save}\x1b]2;${this.#title}\x07`);
  }

  /** Restores the terminal, and reads no key. Writes are dropped until it resumes. */
  pause(): void {
    this.write(MODES_OFF + (this.#title === undefined ? "" : TITLE.restore));
    const keyboard = this.#keyboard?.setRawMode(false).off("data", this.#onData);
    this.#keyboard = undefined;
    if (keyboard) closeKeyboard(keyboard.off("error", this.#onHangUp).off("end", this.#onHangUp));
    terminalOutput().off("resize", this.#onResize);
  }

  stop(): void {
    this.pause();
    this.#keys.destroy();
  }

  /** Call it once a question is up. A command that ended sooner would leave the reply to its shell. */
  askForProtocol(): void {
    if (this.#speaksKitty === undefined) this.write(ASK_FOR_FLAGS);
    this.#speaksKitty ??= false;
  }

  /** Where the terminal can report that Enter has come up again, the command need not wait for repeats. */
  async watchEnterComeUp(): Promise<void> {
    const left = Math.floor(TAP_MS - sinceEnter());
    if (!this.#speaksKitty || !this.#keyboard || left <= 0) return;
    const report = (name: "flags" | "release", ms: number): Promise<unknown> =>
      once(this.#reports, name, { signal: AbortSignal.timeout(ms) }).catch(() => {});
    this.write(`\x1b[=${KITTY.releases}u`);
    await report("release", left);
    // The reply comes after every report that was already on its way, so none is left for the shell.
    this.write(`\x1b[=${KITTY.usual}u${ASK_FOR_FLAGS}`);
    await report("flags", REPLY_MS);
  }

  write(data: string): void {
    if (!this.#keyboard) return;
    const scrollAway = (): string => `\x1b[${this.rows}H${"\n".repeat(this.rows)}\x1b[H`;
    terminalOutput().write(data.replace(WIPE, scrollAway));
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

  // The title and the progress bar are the shell's, and `watchEnterComeUp` leaves no release to drain.
  setTitle(): void {}
  setProgress(): void {}
  async drainInput(): Promise<void> {}
}
