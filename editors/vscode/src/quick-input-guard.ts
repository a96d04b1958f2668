import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";
import { KEY_TIMES } from "../../../protocol/key-times.ts";

/** Keeps keys that were meant for something else, and the repeats of a held key, from answering a dialog. */
export class QuickInputGuard implements vscode.Disposable {
  #lastTyped = 0;
  #lastPress = { at: 0 };
  #ignoresUntil = 0;
  #reaction: number = KEY_TIMES.interruption;
  readonly #typing = vscode.window.onDidChangeTextEditorSelection(({ kind }) => {
    if (kind === vscode.TextEditorSelectionChangeKind.Keyboard) this.#lastTyped = Date.now();
  });

  get ignoresKeys(): boolean {
    return Date.now() < this.#ignoresUntil;
  }

  /** A dialog is about to be shown. One that the person asked for is kept only from a double press. */
  arm(isRequested = false): void {
    this.#reaction = isRequested ? KEY_TIMES.reaction : KEY_TIMES.interruption;
    this.#ignoresUntil = Number.POSITIVE_INFINITY;
  }

  /** Typing can be seen in editors only, not in terminals or in chat. */
  async pauseInTyping(signal: AbortSignal): Promise<void> {
    while (this.ignoresKeys && Date.now() - this.#lastTyped < KEY_TIMES.quiet) await sleep(100, undefined, { signal });
  }

  /** The window has drawn a dialog. */
  shown(): void {
    this.#ignoresUntil = Math.min(this.#ignoresUntil, Date.now() + this.#reaction);
  }

  /** Whether the Enter, Escape or click that just came is meant for the open dialog. */
  async admitsPress(): Promise<boolean> {
    const press = { at: Date.now() };
    const gap = press.at - this.#lastPress.at;
    this.#lastPress = press;
    if (this.ignoresKeys || gap < KEY_TIMES.repeat) return false;
    // The first repeat comes after a pause, like a second press. Only the repeat after it gives it away.
    // A key that went down before the questionnaire came was never seen here.
    if (gap < KEY_TIMES.holdDelay || press.at < this.#ignoresUntil + KEY_TIMES.interruption)
      await sleep(KEY_TIMES.repeat);
    return this.#lastPress === press;
  }

  dispose(): void {
    this.#typing.dispose();
  }
}
