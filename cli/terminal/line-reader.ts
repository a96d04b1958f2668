import { setTimeout as sleep } from "node:timers/promises";
import type { ReadStream } from "node:tty";
import { cleanText } from "../../protocol/clean-text.ts";
import { KEY_TIMES } from "../../protocol/key-times.ts";
import type { Interruption } from "../interruption.ts";
import { mayBeRepeat, noteKey } from "./held-enter.ts";
import { closeKeyboard, hasTerminal, hasTerminalOnStdin, openKeyboard, terminalOutput } from "./tty.ts";

/** Lines that follow each other this closely are one paste. */
const PASTE_GAP_MS = 30;
const [CTRL_C, CTRL_D, CTRL_U] = ["\x03", "\x04", "\x15"];
const BACKSPACES = "\x7f\b";

/** What the terminal does to a line by itself, except in raw mode. */
function edited(keys: string): string {
  const kept: string[] = [];
  for (const key of keys.slice(keys.lastIndexOf(CTRL_U) + 1)) {
    if (BACKSPACES.includes(key)) kept.pop();
    else kept.push(key);
  }
  return kept.join("");
}

interface Reading {
  prompt: string;
  shownAt: number;
  /** Null for the end of input, which Ctrl+D sends. */
  resolve(line: string | null): void;
}

/** Reads lines that the terminal itself edits and echoes, with no escape sequence. Only a secret is read in raw mode. */
export class LineReader {
  readonly #interruption: Interruption;
  readonly #keyboard: ReadStream = openKeyboard();
  #reading: Reading | undefined;
  #typed = "";
  #hasEnded = false;
  #timer: NodeJS.Timeout | undefined;
  readonly #onData = (keys: string): void => this.#take(keys);

  constructor(interruption: Interruption) {
    this.#interruption = interruption;
    const hangUp = (): void => interruption.interrupt("SIGHUP");
    terminalOutput().on("error", hangUp);
    this.#keyboard.setEncoding("utf8").on("data", this.#onData).on("error", hangUp);
    // A terminal that was closed ends the input too, and that is no decline.
    this.#keyboard.on("end", () => (hasTerminal() || hasTerminalOnStdin() ? this.#end() : hangUp()));
  }

  /** Rejects when `signal` aborts. */
  async read(prompt: string, signal: AbortSignal, isSecret = false): Promise<string | null> {
    signal.throwIfAborted();
    if (this.#hasEnded) return null;
    if (isSecret) this.#keyboard.setRawMode(true);
    terminalOutput().write(prompt);
    const line = await new Promise<string | null | undefined>((resolve) => {
      this.#reading = { prompt, shownAt: performance.now(), resolve };
      signal.addEventListener("abort", () => resolve(undefined));
    });
    this.#reading = undefined;
    if (isSecret || typeof line !== "string") terminalOutput().write("\n");
    if (line === undefined) await this.#dropUnfinishedLine();
    if (!this.#keyboard.destroyed) this.#keyboard.setRawMode(false);
    if (line === undefined) throw signal.reason;
    return line;
  }

  close(): void {
    clearTimeout(this.#timer);
    closeKeyboard(this.#keyboard.off("data", this.#onData));
  }

  /** The shell would get half an answer as the start of a command. Raw mode hands it to this process instead. */
  async #dropUnfinishedLine(): Promise<void> {
    if (this.#keyboard.destroyed) return;
    this.#keyboard.setRawMode(true);
    await sleep(PASTE_GAP_MS);
    this.#typed = "";
  }

  #take(keys: string): void {
    if (keys.includes(CTRL_C)) this.#interruption.pressCtrlC();
    else if (keys === CTRL_D) this.#end();
    else this.#typed += keys;
    clearTimeout(this.#timer);
    if (/[\r\n]$/.test(this.#typed)) this.#timer = setTimeout(() => this.#finishLine(), PASTE_GAP_MS);
  }

  #finishLine(): void {
    const [reading, line] = [this.#reading, cleanText(edited(this.#typed)).replace(/\n+$/, "")];
    const isUnseen = performance.now() < (reading?.shownAt ?? 0) + KEY_TIMES.reaction || (line === "" && mayBeRepeat());
    this.#typed = "";
    noteKey(true);
    if (!isUnseen) reading?.resolve(line);
    else if (reading) terminalOutput().write(`${line && "That came too soon for this question.\n"}${reading.prompt}`);
  }

  #end(): void {
    this.#hasEnded = true;
    this.#reading?.resolve(null);
  }
}
