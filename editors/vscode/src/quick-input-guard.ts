import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";

const QUIET_MS = 1000;
/** Nobody reads a question and starts to answer it this soon. */
const REACTION_MS = 500;
/** A held key repeats faster than this, and a finger is slower. */
const REPEAT_MS = 120;

/** Keeps keys that were meant for something else, and the repeats of a held key, from answering a dialog. */
export class QuickInputGuard implements vscode.Disposable {
  #lastTyped = 0;
  #lastPress = { at: 0 };
  #ignoresUntil = 0;
  readonly #typing = vscode.window.onDidChangeTextEditorSelection(({ kind }) => {
    if (kind === vscode.TextEditorSelectionChangeKind.Keyboard) this.#lastTyped = Date.now();
  });

  get ignoresKeys(): boolean {
    return Date.now() < this.#ignoresUntil;
  }

  /** A new questionnaire is about to be shown. */
  arm(): void {
    this.#ignoresUntil = Number.POSITIVE_INFINITY;
  }

  /** Typing can be seen in editors only, not in terminals or in chat. */
  async pauseInTyping(signal: AbortSignal): Promise<void> {
    while (this.ignoresKeys && Date.now() - this.#lastTyped < QUIET_MS) await sleep(100, undefined, { signal });
  }

  /** The window has drawn a dialog. */
  shown(): void {
    this.#ignoresUntil = Math.min(this.#ignoresUntil, Date.now() + REACTION_MS);
  }

  /** Whether the Enter, Escape or click that just came is meant for the open dialog. */
  async admitsPress(): Promise<boolean> {
    const press = { at: Date.now() };
    const gap = press.at - this.#lastPress.at;
    this.#lastPress = press;
    if (this.ignoresKeys || gap < REPEAT_MS) return false;
    // The first repeat comes after a pause, like a second press. Only the repeat after it gives it away.
    // A key that went down before the questionnaire came was never seen here.
    if (gap < QUIET_MS || press.at < this.#ignoresUntil + REACTION_MS) await sleep(REPEAT_MS);
    return this.#lastPress === press;
  }

  dispose(): void {
    this.#typing.dispose();
  }
}
