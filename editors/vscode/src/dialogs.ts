import * as vscode from "vscode";
import type { InputDialog, InputReply, SelectDialog, SelectReply } from "../../../protocol/schemas/dialog.ts";
import type { ArrivalGuard } from "./arrival-guard.ts";
import { type Control, inputBoxFor, quickPickFor } from "./quick-inputs.ts";
import { needsReadingPane, ReadingPane } from "./reading-pane.ts";

const DISMISS: vscode.QuickInputButton = { iconPath: new vscode.ThemeIcon("close"), tooltip: "Dismiss (Escape)" };

const closeOtherInput = (): void => void vscode.commands.executeCommand("workbench.action.closeQuickOpen");
/** Turns our binding of Escape on or off. */
const bindEscape = (on: boolean): Thenable<void> =>
  vscode.commands.executeCommand("setContext", "askSidecar.dialogShown", on);

/**
 * Shows the sidecar's dialogs, one at a time. VS Code hides a quick input without saying why, so Escape is bound to a
 * command of ours, and an input that is hidden any other way waits in the status bar.
 */
export class Dialogs implements vscode.Disposable {
  #open: { show(): void; escape(): void } | undefined;
  readonly #guard: ArrivalGuard;
  /** The text of the last box that closed without being accepted. */
  #draft: { dialog: string; text: string } | undefined;
  readonly #pane = new ReadingPane();
  readonly #waiting = Object.assign(vscode.window.createStatusBarItem(vscode.StatusBarAlignment.Left), {
    name: "Waiting question",
    text: "$(question) A question waits",
    command: "askSidecar.show",
    backgroundColor: new vscode.ThemeColor("statusBarItem.warningBackground"),
  });
  readonly #parts = vscode.Disposable.from(
    this.#pane,
    this.#waiting,
    vscode.commands.registerCommand("askSidecar.dismiss", () => (this.#open?.escape ?? closeOtherInput)()),
    vscode.commands.registerCommand("askSidecar.show", () => {
      if (this.#open) this.#open.show();
      else void vscode.window.showInformationMessage("No question is waiting.");
    }),
  );

  constructor(guard: ArrivalGuard) {
    this.#guard = guard;
    // The window keeps the binding when an extension host crashes with a dialog open.
    void bindEscape(false);
  }

  select(dialog: SelectDialog, signal: AbortSignal): Promise<SelectReply> {
    return this.#present(dialog, quickPickFor(dialog), signal);
  }

  async input(dialog: InputDialog, signal: AbortSignal): Promise<InputReply> {
    const identity = JSON.stringify(dialog);
    const control = inputBoxFor(dialog, this.#draft?.dialog === identity ? this.#draft.text : undefined);
    control.input.onDidChangeValue((text) => {
      this.#draft = { dialog: identity, text };
    });
    const reply = await this.#present(dialog, control, signal);
    if (reply) this.#draft = undefined;
    return reply;
  }

  dispose(): void {
    this.#parts.dispose();
  }

  async #present<Reply>(
    dialog: SelectDialog | InputDialog,
    control: Control<Reply>,
    signal: AbortSignal,
  ): Promise<Reply | null> {
    try {
      await this.#guard.pauseInTyping(signal);
      signal.throwIfAborted();
      if (needsReadingPane(dialog)) this.#pane.open(dialog);
      return await this.#awaitReply(control, signal);
    } finally {
      control.input.dispose();
    }
  }

  #awaitReply<Reply>({ input, show, read }: Control<Reply>, signal: AbortSignal): Promise<Reply | null> {
    const startingText = input.value;
    let visible = false;
    return new Promise((resolve, reject) => {
      const setVisible = (value: boolean): Thenable<void> => {
        visible = value;
        return bindEscape(value);
      };
      const end = (): void => {
        signal.removeEventListener("abort", withdraw);
        hiding.dispose();
        setVisible(false);
        this.#open = undefined;
        this.#waiting.hide();
        this.#pane.close();
      };
      const reply = (value: Reply | null | undefined): void => {
        if (value === undefined || this.#guard.deaf) return;
        end();
        resolve(value);
      };
      const withdraw = (): void => {
        end();
        vscode.window.setStatusBarMessage("$(question) The question was withdrawn", 5000);
        reject(signal.reason);
      };
      const hiding = input.onDidHide(() => {
        setVisible(false);
        this.#waiting.show();
      });
      signal.addEventListener("abort", withdraw);
      input.onDidChangeValue((text) => {
        if (!this.#guard.deaf || text === startingText) return;
        // The user is typing somewhere else, so the focus goes back there.
        input.hide();
        input.value = startingText;
      });
      input.onDidAccept(() => reply(read()));
      input.onDidTriggerButton(() => reply(null));
      input.buttons = [DISMISS];
      input.ignoreFocusOut = true;
      this.#open = {
        show: () => {
          this.#waiting.hide();
          show();
          void setVisible(true).then(() => this.#guard.shown());
        },
        escape: () => (visible ? reply(null) : closeOtherInput()),
      };
      this.#open.show();
    });
  }
}
