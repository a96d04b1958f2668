import * as vscode from "vscode";
import { whatHappened } from "../../../protocol/result/summary.ts";
import type { Ending } from "../../../protocol/schemas/details.ts";
import type { Control } from "./quick-inputs.ts";
import { plain } from "./quick-inputs.ts";

const SENTENCE_PAUSE_MS = 2000;

/** The window's messages come in order, so all that it sent before this reply has arrived. */
const roundTrip = (): Thenable<void> => vscode.commands.executeCommand("setContext", "askSidecar.roundTrip", true);

async function offerText(news: string, text: string): Promise<void> {
  const copy = await vscode.window.showWarningMessage(plain(`${news} Not sent: ${text}`), "Copy");
  if (copy) await vscode.env.clipboard.writeText(text);
}

/** The input of a dialog that the sidecar took back. One with text in it stays open for the rest of the sentence. */
export class WithdrawnInput {
  readonly #input: Control<unknown>["input"];
  readonly #closing = new AbortController();
  #announced = false;
  /** Gives its last text. */
  readonly closed: Promise<string>;

  constructor(input: Control<unknown>["input"], visible: boolean) {
    this.#input = input;
    const close = (): void => this.#closing.abort();
    const pause = setTimeout(() => this.closeUnlessTyping(), SENTENCE_PAUSE_MS);
    this.closed = new Promise((resolve) => {
      this.#closing.signal.addEventListener("abort", () => {
        clearTimeout(pause);
        resolve(input.value);
        input.dispose();
      });
    });
    input.onDidChangeValue(() => pause.refresh());
    input.onDidAccept(close);
    input.onDidTriggerButton(close);
    input.onDidHide(close);
    if (!visible) close();
    else if (input.value === "") void this.closeUnlessTyping();
  }

  /** The text that an extension sees lags behind the window's, by much in a remote or busy one. */
  async closeUnlessTyping(): Promise<void> {
    const seen = this.#input.value;
    await roundTrip();
    if (this.#input.value === seen) this.#closing.abort();
  }

  /** Its questionnaire is gone for good: says why, and hands back the text. */
  async announce(ending: Ending | undefined): Promise<void> {
    if (this.#announced) return;
    this.#announced = true;
    const news = whatHappened(ending);
    if (!this.#closing.signal.aborted) this.#input.title = news;
    vscode.window.setStatusBarMessage(`$(question) ${news}`, 5000);
    const text = await this.closed;
    if (text !== "") await offerText(news, text);
  }
}
