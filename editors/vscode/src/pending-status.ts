import * as vscode from "vscode";
import { PENDING_MARK } from "../../../protocol/result/waiting-words.ts";
import type { Params } from "../../../protocol/schemas/methods.ts";
import { WaitingMirror } from "../../../protocol/waiting-changes.ts";

/** A pending questionnaire opens no dialog, so the status bar says how many there are, and leads to their list. */
export class PendingStatus implements vscode.Disposable {
  readonly #waiting = new WaitingMirror();
  readonly #item = Object.assign(
    vscode.window.createStatusBarItem("askSidecar.pending", vscode.StatusBarAlignment.Left),
    {
      name: "Questions for later",
      tooltip: "List Waiting Questions",
      command: "askSidecar.listWaiting",
    },
  );

  get count(): number {
    return this.#waiting.items.filter(({ pending }) => pending).length;
  }

  follow(changes: Params<"waiting/changed">): void {
    // Only a new sidecar sends a report with no changes, so such a report starts the list afresh.
    this.#waiting.follow(changes, changes.items.length + changes.gone.length === 0);
    this.#draw();
  }

  clear(): void {
    this.#waiting.clear();
    this.#draw();
  }

  dispose(): void {
    this.#item.dispose();
  }

  #draw(): void {
    const { count } = this;
    this.#item.text = `$(question) ${count} ${count === 1 ? "question" : "questions"} ${PENDING_MARK}`;
    if (count > 0) this.#item.show();
    else this.#item.hide();
  }
}
