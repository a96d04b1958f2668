import * as vscode from "vscode";
import { withoutLastTime } from "../../../protocol/result/waiting-words.ts";
import type { InputDialog, InputReply, SelectDialog, SelectReply } from "../../../protocol/schemas/dialog.ts";
import type { Params } from "../../../protocol/schemas/methods.ts";
import type { LeftDrafts } from "./left-drafts.ts";
import type { QuickInputGuard } from "./quick-input-guard.ts";
import { type Control, inputBoxFor, isSameDialog, quickPickFor } from "./quick-inputs.ts";
import { needsReadingPane, ReadingPane } from "./reading-pane.ts";
import { WithdrawnInput } from "./withdrawn-input.ts";

const DISMISS: vscode.QuickInputButton = { iconPath: new vscode.ThemeIcon("close"), tooltip: "Dismiss (Escape)" };
const LIST: vscode.QuickInputButton = {
  iconPath: new vscode.ThemeIcon("list-ordered"),
  tooltip: "List Waiting Questions",
};

interface OpenDialog {
  show(): void;
  hide(): void;
  escape(): void;
  /** The user has picked another questionnaire, so no message is needed when the sidecar withdraws this dialog. */
  isReplaced: boolean;
}

interface Draft {
  questionnaire: string;
  dialog: InputDialog;
  text: string;
}

const closeOtherInput = (): void => void vscode.commands.executeCommand("workbench.action.closeQuickOpen");
/** Turns our binding of Escape on or off. */
const bindEscape = (on: boolean): Thenable<void> =>
  vscode.commands.executeCommand("setContext", "askSidecar.dialogShown", on);

/**
 * Shows the sidecar's dialogs, one at a time. VS Code hides a quick input without saying why, so Escape is bound to a
 * command of ours, and an input that is hidden any other way waits in the status bar.
 */
export class Dialogs implements vscode.Disposable {
  #open: OpenDialog | undefined;
  #questionnaire = "";
  /** No dialog opens until this has settled. */
  #aside: Promise<unknown> | undefined;
  readonly #leftDrafts: LeftDrafts;
  /** Kept until the next dialog opens. */
  #withdrawn: WithdrawnInput | undefined;
  readonly #guard: QuickInputGuard;
  readonly #holdCountdown: (held: boolean) => void;
  /** The text of the last box that closed without being accepted. */
  #draft: Draft | undefined;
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
  );

  /** The countdown runs only while a dialog is in view with no text in it. */
  constructor(guard: QuickInputGuard, leftDrafts: LeftDrafts, holdCountdown: (held: boolean) => void) {
    this.#leftDrafts = leftDrafts;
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
      const questionnaire = this.#questionnaire;
      const left = this.#leftDrafts.take(questionnaire, dialog);
      const last = this.#draft && isSameDialog(this.#draft.dialog, dialog) ? this.#draft.text : undefined;
      const control = inputBoxFor(dialog, left ?? last);
      const keep = (text: string): void => {
        if (!dialog.secret) this.#draft = { questionnaire, dialog, text };
      };
      if (left !== undefined) keep(left);
      control.input.onDidChangeValue(keep);
      return control;
    };
    const reply = await this.#present(dialog, makeBox, signal);
    if (reply) this.#draft = undefined;
    return reply;
  }

  attend(attention: Params<"attention">): void {
    if (attention.active) {
      this.#questionnaire = attention.id;
      this.#guard.arm(attention.byRequest);
      return;
    }
    void this.#withdrawn?.announce(attention);
    if (attention.pending) void this.#keepDraftOf(attention.id);
  }

  /** Returns whether there is a dialog. */
  showAgain(): boolean {
    this.#open?.show();
    return this.#open !== undefined;
  }

  /** Keeps dialogs out of view, unanswered, until `use` says whether the open one comes back. */
  async stepAside(use: () => Promise<boolean>): Promise<void> {
    this.#open?.hide();
    const used = use().then((comesBack) => {
      if (!comesBack) return;
      // A second Enter or Escape that was meant for the list must not end the dialog.
      this.#guard.arm(true);
      this.#open?.show();
    });
    this.#aside = used.catch(() => {});
    await used;
  }

  /** `open` has the sidecar show this questionnaire, and is not called if it does already. */
  async switchTo(id: string, open: () => Promise<void>): Promise<void> {
    if (id === this.#questionnaire && this.#open) return;
    const left = this.#open;
    if (left) left.isReplaced = true;
    try {
      await open();
    } finally {
      if (left) left.isReplaced = false;
    }
  }

  dispose(): void {
    this.#parts.dispose();
  }

  /** Other boxes will be shown before this questionnaire is opened again. */
  async #keepDraftOf(questionnaire: string): Promise<void> {
    await this.#withdrawn?.closed;
    const draft = this.#draft;
    if (draft?.questionnaire !== questionnaire) return;
    this.#leftDrafts.keep(questionnaire, draft.dialog, draft.text);
    this.#draft = undefined;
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
    await this.#aside;
    signal.throwIfAborted();
    this.#withdrawn = undefined;
    if (needsReadingPane(withoutLastTime(dialog))) this.#pane.open(dialog);
    // The same dialog has the same kind of reply.
    const control = resumed ? (resumed.resume() as Control<Reply>) : makeControl();
    return this.#awaitReply(control, resumed?.inView ?? false, signal);
  }

  #awaitReply<Reply>(control: Control<Reply>, inView: boolean, signal: AbortSignal): Promise<Reply | null> {
    const { dialog, input, show, read } = control;
    const questionnaire = this.#questionnaire;
    let startingText = input.value;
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
        if (open.isReplaced) {
          if (!("items" in dialog)) this.#leftDrafts.keep(questionnaire, dialog, input.value);
          this.#draft = undefined;
          input.dispose();
        } else {
          this.#withdrawn = new WithdrawnInput(control, wasVisible);
        }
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
        input.onDidTriggerButton((button) =>
          button === LIST ? vscode.commands.executeCommand("askSidecar.listWaiting") : reply(null),
        ),
      );
      signal.addEventListener("abort", withdraw);
      input.buttons = [LIST, DISMISS];
      input.ignoreFocusOut = true;
      const shown = (): void => void setVisible(true).then(() => this.#guard.shown());
      const open: OpenDialog = {
        show: () => {
          startingText = input.value;
          this.#waiting.hide();
          show();
          shown();
        },
        hide: () => {
          setVisible(false);
          input.hide();
        },
        escape: () => (visible ? void reply(null) : closeOtherInput()),
        isReplaced: false,
      };
      this.#open = open;
      // Showing it again would put the cursor back behind keys that are still on their way.
      if (inView) shown();
      else open.show();
    });
  }
}
