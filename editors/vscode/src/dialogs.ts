import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";
import type { InputDialog, InputReply, SelectDialog, SelectReply } from "../../../protocol/schemas/dialog.ts";
import { type Control, inputBoxFor, quickPickFor } from "./quick-inputs.ts";
import { needsReadingPane, ReadingPane } from "./reading-pane.ts";

/** Keys meant for an editor must not answer: a dialog waits for a pause in typing, and is deaf to Enter at first. */
const QUIET_MS = 1000;
const DEAF_MS = 250;
const DISMISS: vscode.QuickInputButton = { iconPath: new vscode.ThemeIcon("close"), tooltip: "Dismiss (Escape)" };

/**
 * Shows the sidecar's dialogs, one at a time. VS Code hides a quick input without saying why, so Escape is bound to a
 * command of ours, and an input that is hidden any other way waits in the status bar.
 */
export class Dialogs implements vscode.Disposable {
  #open: { show(): void; escape(): void } | undefined;
  #lastTyped = 0;
  #lastReply = 0;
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
    vscode.window.onDidChangeTextEditorSelection(({ kind }) => {
      if (kind === vscode.TextEditorSelectionChangeKind.Keyboard) this.#lastTyped = Date.now();
    }),
  );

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
      while (Date.now() - this.#lastTyped < QUIET_MS) await sleep(100, undefined, { signal });
      signal.throwIfAborted();
      if (needsReadingPane(dialog)) this.#pane.open(dialog);
      return await this.#awaitReply(control, signal);
    } finally {
      control.input.dispose();
    }
  }

  #awaitReply<Reply>({ input, show, read }: Control<Reply>, signal: AbortSignal): Promise<Reply | null> {
    const deafUntil = Date.now() - this.#lastReply > QUIET_MS ? Date.now() + DEAF_MS : 0;
    let visible = false;
    return new Promise((resolve, reject) => {
      const setVisible = (value: boolean): void => {
        visible = value;
        void vscode.commands.executeCommand("setContext", "askSidecar.dialogShown", value);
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
        if (value === undefined || Date.now() < deafUntil) return;
        this.#lastReply = Date.now();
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
      input.onDidAccept(() => reply(read()));
      input.onDidTriggerButton(() => reply(null));
      input.buttons = [DISMISS];
      input.ignoreFocusOut = true;
      this.#open = {
        show: () => {
          this.#waiting.hide();
          setVisible(true);
          show();
        },
        escape: () => (visible ? reply(null) : closeOtherInput()),
      };
      this.#open.show();
    });
  }
}

const closeOtherInput = (): void => void vscode.commands.executeCommand("workbench.action.closeQuickOpen");
