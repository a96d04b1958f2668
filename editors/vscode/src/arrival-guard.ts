import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";

const QUIET_MS = 1000;
/** Nobody reads a question and starts to answer it this soon. */
const DEAF_MS = 500;

/** Keeps keys that were meant for something else from answering a questionnaire's first dialog. */
export class ArrivalGuard implements vscode.Disposable {
  #lastTyped = 0;
  #deafUntil = 0;
  readonly #typing = vscode.window.onDidChangeTextEditorSelection(({ kind }) => {
    if (kind === vscode.TextEditorSelectionChangeKind.Keyboard) this.#lastTyped = Date.now();
  });

  get deaf(): boolean {
    return Date.now() < this.#deafUntil;
  }

  /** A new questionnaire is about to be shown. */
  arm(): void {
    this.#deafUntil = Number.POSITIVE_INFINITY;
  }

  /** Typing can be seen in editors only, not in terminals or in chat. */
  async pauseInTyping(signal: AbortSignal): Promise<void> {
    while (this.deaf && Date.now() - this.#lastTyped < QUIET_MS) await sleep(100, undefined, { signal });
  }

  /** The window has drawn a dialog. */
  shown(): void {
    this.#deafUntil = Math.min(this.#deafUntil, Date.now() + DEAF_MS);
  }

  dispose(): void {
    this.#typing.dispose();
  }
}
