import * as vscode from "vscode";
import { PENDING_MARK } from "../../../protocol/result/waiting-words.ts";
import type { Params } from "../../../protocol/schemas/methods.ts";

/** A pending questionnaire opens no dialog, so the status bar says how many there are, and leads to their list. */
export class PendingStatus implements vscode.Disposable {
  readonly #ids = new Set<string>();
  readonly #item = Object.assign(
    vscode.window.createStatusBarItem("askSidecar.pending", vscode.StatusBarAlignment.Left),
    {
      name: "Questions for later",
      tooltip: "List Waiting Questions",
      command: "askSidecar.listWaiting",
    },
  );

  get count(): number {
    return this.#ids.size;
  }

  follow({ items, gone }: Params<"waiting/changed">): void {
    // Only a new sidecar reports no change. It says nothing of those that went with the last one.
    if (items.length + gone.length === 0) this.#ids.clear();
    for (const { id } of [...gone, ...items]) this.#ids.delete(id);
    for (const { id, pending } of items) if (pending) this.#ids.add(id);
    this.#draw();
  }

  clear(): void {
    this.#ids.clear();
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
