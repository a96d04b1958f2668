import * as vscode from "vscode";
import { KEY_TIMES } from "../../../protocol/key-times.ts";
import { whatHappened } from "../../../protocol/result/summary.ts";
import type { Closing } from "../../../protocol/schemas/waiting.ts";
import type { Control } from "./quick-inputs.ts";
import { isSameDialog, plain } from "./quick-inputs.ts";

/**
 * What an extension sees of an input lags behind the window, by much in a remote or busy one. Messages come in order,
 * so all that the window sent before this reply has arrived.
 */
const roundTrip = (): Thenable<void> => vscode.commands.executeCommand("setContext", "askSidecar.roundTrip", true);

export async function offerText(news: string, text: string): Promise<void> {
  const copy = await vscode.window.showWarningMessage(plain(`${news} Not sent: ${text}`), "Copy");
  if (copy) await vscode.env.clipboard.writeText(text);
}

/**
 * The input of a dialog that the sidecar took back. One with text in it stays in view for the rest of the sentence.
 * It is kept until it is resumed or announced.
 */
export class WithdrawnInput {
  readonly #control: Control<unknown>;
  readonly #closing = new AbortController();
  readonly #listeners: vscode.Disposable;
  #outcome: "resumed" | "announced" | undefined;
  /** It is out of view, and its last key has arrived. */
  readonly closed: Promise<void>;

  constructor(control: Control<unknown>, visible: boolean) {
    this.#control = control;
    const { input } = control;
    const close = (): void => this.#closing.abort();
    const pause = setTimeout(() => this.#closeUnlessTyping(), KEY_TIMES.sentence);
    this.#listeners = vscode.Disposable.from(
      { dispose: () => clearTimeout(pause) },
      input.onDidChangeValue(() => pause.refresh()),
      input.onDidAccept(close),
      input.onDidTriggerButton(close),
      input.onDidHide(close),
    );
    this.closed = new Promise((resolve) => {
      this.#closing.signal.addEventListener("abort", () => {
        this.#listeners.dispose();
        input.hide();
        resolve(roundTrip());
      });
    });
    if (!visible) close();
    else if (input.value === "") void this.#closeUnlessTyping();
  }

  get inView(): boolean {
    return !this.#closing.signal.aborted;
  }

  /** Whether a restarted sidecar is sending this very dialog again. */
  canResume(dialog: Control<unknown>["dialog"]): boolean {
    return !this.#outcome && isSameDialog(dialog, this.#control.dialog);
  }

  /** Gives the control back as the user left it: text, filter, cursor and checks. */
  resume(): Control<unknown> {
    this.#outcome = "resumed";
    this.#listeners.dispose();
    return this.#control;
  }

  /** Its dialog is gone for good: says why, and hands back the text unless it is a secret. */
  async announce(closing: Closing = {}): Promise<void> {
    if (this.#outcome) return;
    this.#outcome = "announced";
    const { input } = this.#control;
    const news = whatHappened(closing);
    if (this.inView) input.title = news;
    vscode.window.setStatusBarMessage(`$(question) ${news}`, 5000);
    await this.closed;
    const text = "password" in input && input.password ? "" : input.value;
    input.dispose();
    if (text !== "") await offerText(news, text);
  }

  async #closeUnlessTyping(): Promise<void> {
    const seen = this.#control.input.value;
    await roundTrip();
    if (this.#outcome !== "resumed" && this.#control.input.value === seen) this.#closing.abort();
  }
}
