import * as vscode from "vscode";
import type { Sidecar } from "../../../client/sidecar/sidecar.ts";
import { ageOf, factsOf } from "../../../protocol/result/waiting-words.ts";
import type { Waiting } from "../../../protocol/schemas/waiting.ts";
import { withTilde } from "../../../protocol/state-folder/folders.ts";
import type { Dialogs } from "./dialogs.ts";
import { plainLine } from "./quick-inputs.ts";

interface Row extends vscode.QuickPickItem {
  id: string;
}

/** `pushedAside`: another picker took the list's place, and must keep it. */
type Outcome = { kind: "picked"; id: string } | { kind: "back" } | { kind: "pushedAside" };

const bindEscape = (on: boolean): Thenable<void> =>
  vscode.commands.executeCommand("setContext", "askSidecar.listShown", on);

function rowOf(item: Waiting): Row {
  const { id, question, asker, folder } = item;
  const status = [ageOf(item, Date.now()), ...factsOf(item)];
  const about = [asker, folder && withTilde(folder), ...status];
  return { id, label: plainLine(question), detail: plainLine(about.filter(Boolean).join(" · ")) };
}

/** Lists this window's queue, to take a questionnaire out of turn. No key in it answers or declines. */
export class WaitingPicker implements vscode.Disposable {
  readonly #sidecar: Sidecar;
  readonly #dialogs: Dialogs;
  #running: Promise<void> | undefined;
  #list: { stillWaiting: Set<string>; back(): void } | undefined;
  readonly #commands = vscode.Disposable.from(
    vscode.commands.registerCommand("askSidecar.listWaiting", () => this.#run()),
    vscode.commands.registerCommand("askSidecar.leaveList", () => this.#list?.back()),
  );

  constructor(sidecar: Sidecar, dialogs: Dialogs) {
    this.#sidecar = sidecar;
    this.#dialogs = dialogs;
    // The window keeps the binding when an extension host crashes with the list open.
    void bindEscape(false);
  }

  /**
   * Called when a questionnaire ends. The list closes once it has nothing left to pick, or it would hold later
   * questions back.
   */
  drop(id: string): void {
    this.#list?.stillWaiting.delete(id);
    if (this.#list?.stillWaiting.size === 0) this.#list.back();
  }

  dispose(): void {
    this.#commands.dispose();
  }

  #run(): Promise<void> {
    this.#running ??= this.#dialogs
      .stepAside(() => this.#choose())
      .finally(() => {
        this.#running = undefined;
      });
    return this.#running;
  }

  /** Returns whether a dialog may take the list's place. */
  async #choose(): Promise<boolean> {
    const { items } = await this.#sidecar.listWaiting();
    if (items.length === 0) {
      void vscode.window.showInformationMessage("No question is waiting.");
      return true;
    }
    const outcome = await this.#pick(items);
    if (outcome.kind !== "picked") return outcome.kind === "back";
    await this.#dialogs
      .switchTo(outcome.id, () => this.#sidecar.openWaiting(outcome.id))
      .catch(() => void vscode.window.showInformationMessage("That question no longer waits."));
    return true;
  }

  async #pick(items: Waiting[]): Promise<Outcome> {
    const input = vscode.window.createQuickPick<Row>();
    input.title = `${items.length} waiting`;
    input.placeholder = "Pick one to answer now. Escape goes back";
    input.items = items.map(rowOf);
    input.matchOnDetail = true;
    input.ignoreFocusOut = true;
    input.buttons = [vscode.QuickInputButtons.Back];
    const outcome = await new Promise<Outcome>((resolve) => {
      const back = (): void => resolve({ kind: "back" });
      this.#list = { stillWaiting: new Set(items.map(({ id }) => id)), back };
      input.onDidTriggerButton(back);
      input.onDidHide(() => resolve({ kind: "pushedAside" }));
      input.onDidAccept(() => {
        const [row] = input.selectedItems;
        if (row) resolve({ kind: "picked", id: row.id });
      });
      void bindEscape(true);
      input.show();
    });
    this.#list = undefined;
    void bindEscape(false);
    input.dispose();
    return outcome;
  }
}
