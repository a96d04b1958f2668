import * as vscode from "vscode";
import type { Ending } from "../../../protocol/schemas/details.ts";
import type { InputDialog, InputReply, SelectDialog, SelectReply } from "../../../protocol/schemas/dialog.ts";
import type { QuickInputGuard } from "./quick-input-guard.ts";
import { type Control, inputBoxFor, isSameDialog, quickPickFor } from "./quick-inputs.ts";
import { needsReadingPane, ReadingPane } from "./reading-pane.ts";
import { WithdrawnInput } from "./withdrawn-input.ts";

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
  /** Kept until the next dialog opens. */
  #withdrawn: WithdrawnInput | undefined;
  readonly #guard: QuickInputGuard;
  readonly #holdCountdown: (held: boolean) => void;
  /** The text of the last box that closed without being accepted. */
  #draft: { dialog: InputDialog; text: string } | undefined;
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

  /** The countdown runs only while a dialog is in view with no text in it. */
  constructor(guard: QuickInputGuard, holdCountdown: (held: boolean) => void) {
    this.#guard = guard;
    this.#holdCountdown = holdCountdown;
    // The window keeps the binding when an extension host crashes with a dialog open.
    void bindEscape(false);
  }

  select(dialog: SelectDialog, signal: AbortSignal): Promise<SelectReply> {
    return this.#present(dialog, () => quickPickFor(dialog), signal);
  }

  async input(dialog: InputDialog, signal: AbortSignal): Promise<InputReply> {
    const makeBox = (): Control<InputReply> => {
      const draft = this.#draft && isSameDialog(this.#draft.dialog, dialog) ? this.#draft.text : undefined;
      const control = inputBoxFor(dialog, draft);
      control.input.onDidChangeValue((text) => {
        if (!dialog.secret) this.#draft = { dialog, text };
      });
      return control;
    };
    const reply = await this.#present(dialog, makeBox, signal);
    if (reply) this.#draft = undefined;
    return reply;
  }

  questionnaireLeft(ending: Ending | undefined): void {
    void this.#withdrawn?.announce(ending);
  }

  dispose(): void {
    this.#parts.dispose();
  }

  async #present<Reply>(
    dialog: SelectDialog | InputDialog,
    makeControl: () => Control<Reply>,
    signal: AbortSignal,
  ): Promise<Reply | null> {
    const last = this.#withdrawn;
    const resumed = last?.canResume(dialog) ? last : undefined;
    if (last && !resumed) {
      // Any other dialog is unexpected, even of the same questionnaire, and waits for the end of the sentence.
      this.#guard.arm();
      void last.announce();
      await last.closed;
    }
    await this.#guard.pauseInTyping(signal);
    if (resumed && !resumed.inView) await resumed.closed;
    signal.throwIfAborted();
    this.#withdrawn = undefined;
    if (needsReadingPane(dialog)) this.#pane.open(dialog);
    // The same dialog has the same kind of reply.
    const control = resumed ? (resumed.resume() as Control<Reply>) : makeControl();
    return this.#awaitReply(control, resumed?.inView ?? false, signal);
  }

  #awaitReply<Reply>(control: Control<Reply>, inView: boolean, signal: AbortSignal): Promise<Reply | null> {
    const { input, show, read } = control;
    const startingText = input.value;
    let visible = false;
    let ended = false;
    return new Promise((resolve, reject) => {
      const report = (): void => this.#holdCountdown(!visible || input.value !== "");
      const setVisible = (value: boolean): Thenable<void> => {
        visible = value;
        report();
        return bindEscape(value);
      };
      const end = (): void => {
        ended = true;
        signal.removeEventListener("abort", withdraw);
        listeners.dispose();
        setVisible(false);
        this.#open = undefined;
        this.#waiting.hide();
        this.#pane.close();
      };
      const reply = async (value: Reply | null | undefined): Promise<void> => {
        if (!(await this.#guard.admitsPress()) || value === undefined || ended) return;
        end();
        input.dispose();
        resolve(value);
      };
      const withdraw = (): void => {
        const wasVisible = visible;
        // If a restarted sidecar sends it again, it is as unexpected as a new one.
        if (!wasVisible) this.#guard.arm();
        end();
        this.#withdrawn = new WithdrawnInput(control, wasVisible);
        reject(signal.reason);
      };
      const listeners = vscode.Disposable.from(
        input.onDidHide(() => {
          setVisible(false);
          this.#waiting.show();
        }),
        input.onDidChangeValue((text) => {
          report();
          if (!this.#guard.ignoresKeys || text === startingText) return;
          // The user is typing somewhere else, so the focus goes back there.
          input.hide();
          input.value = startingText;
        }),
        input.onDidAccept(() => reply(read())),
        input.onDidTriggerButton(() => reply(null)),
      );
      signal.addEventListener("abort", withdraw);
      input.buttons = [DISMISS];
      input.ignoreFocusOut = true;
      const shown = (): void => void setVisible(true).then(() => this.#guard.shown());
      this.#open = {
        show: () => {
          this.#waiting.hide();
          show();
          shown();
        },
        escape: () => (visible ? void reply(null) : closeOtherInput()),
      };
      // Showing it again would put the cursor back behind keys that are still on their way.
      if (inView) shown();
      else this.#open.show();
    });
  }
}
