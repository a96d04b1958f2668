import { truncateToWidth } from "@mariozechner/pi-tui";
import { DialogKeys, type DialogList, type DialogTraits } from "../../client/panel/dialog-keys.ts";
import { paragraphs } from "../../protocol/clean-text.ts";
import type { Closing } from "../../protocol/schemas/waiting.ts";
import { openDialog } from "../compat/pi-dialogs.ts";
import { stacksDialogs } from "../compat/pi-versions.ts";
import { isUserBusy, LOOK_MS, type PiTerminal, showBanner } from "./banner.ts";
import { drawInto } from "./dialog-drawing.ts";

const CANNOT_MASK = "This version of pi can't mask its text box, so the secret is visible as you type it.";

/** Without `list` it is a text box. `show` can ask for the own answer that was typed at the list. */
export interface Dialog<Reply> {
  show(signal: AbortSignal, ownAnswer: () => string | undefined): Promise<Reply>;
  list?: DialogList;
  traits: DialogTraits;
}

/** `closed` means that the dialog was withdrawn, or that pi's editor took its place. */
type Outcome<Reply> = { kind: "replied"; reply: Reply } | { kind: "closed" | "askedForAgain" };

/** Shows one questionnaire in pi's terminal dialogs. It waits until the user is free, and returns when displaced. */
export class DialogGuard {
  readonly #keys: DialogKeys;
  readonly #options: PiTerminal;
  /** What the open dialog has no room for. */
  #overflow = "";
  #told = "";

  constructor(options: PiTerminal) {
    this.#options = options;
    const notices = { tell: (message: string) => this.#tell(message) };
    this.#keys = new DialogKeys({ ...options, notices }, (listener) => options.ctx.ui.onTerminalInput(listener));
  }

  /** For the dialog that is opening: this text stays above it, in the transcript, and Tab pages through it. */
  showAbove(text: string): void {
    this.#overflow = text;
  }

  /** The questionnaire has left the screen. */
  close(closing: Closing): void {
    this.#overflow = "";
    this.#tell();
    this.#keys.close(closing);
  }

  /** The session has ended, and nothing more may be drawn. */
  dispose(): void {
    this.#keys.dispose();
  }

  async show<Reply>(dialog: Dialog<Reply>, withdrawal: AbortSignal): Promise<Reply> {
    let mayWait = !this.#keys.hasKeys;
    for (;;) {
      if (mayWait && isUserBusy(this.#options)) await this.#waitUntilFree(withdrawal);
      withdrawal.throwIfAborted();
      const outcome = await this.#showOnce(dialog, withdrawal);
      if (outcome.kind !== "closed") this.#keys.replied(outcome.kind === "replied" && outcome.reply !== null);
      if (outcome.kind === "replied") return outcome.reply;
      withdrawal.throwIfAborted();
      this.#keys.displaced();
      mayWait = outcome.kind === "closed";
    }
  }

  /** pi replaces a notice that is the last thing in its transcript, so each one repeats the dialog's text. */
  #tell(message?: string): void {
    const text = paragraphs(this.#overflow, message);
    if (text !== this.#told) this.#options.notices.tell(text);
    this.#told = text;
  }

  #showBanner(opensItself: boolean, open: () => void): () => void {
    const text = ` ? A question waits. Press ${this.#options.collapseKey} to answer.`;
    return showBanner({ ...this.#options, opensItself, open, row: (_, width) => truncateToWidth(text, width) });
  }

  #waitUntilFree(withdrawal: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const withdraw = (): void => {
        leave();
        resolve();
      };
      const leave = this.#showBanner(true, () => {
        withdrawal.removeEventListener("abort", withdraw);
        resolve();
      });
      withdrawal.addEventListener("abort", withdraw);
    });
  }

  #showOnce<Reply>({ show, list, traits }: Dialog<Reply>, withdrawal: AbortSignal): Promise<Outcome<Reply>> {
    const { ctx, tui } = this.#options;
    const isSecret = !list && traits.secret === true;
    const closing = new AbortController();
    this.#overflow = "";
    const { dialog, replied } = openDialog(tui, () => show(closing.signal, () => this.#keys.ownAnswer));
    const drawn = drawInto(dialog, list, this.#overflow, ctx.ui.theme);
    this.#tell(isSecret && !dialog.mask() ? CANNOT_MASK : undefined);
    let stopWatching = (): void => {};
    const outcome = new Promise<Outcome<Reply>>((resolve, reject) => {
      const close = (kind: "closed" | "askedForAgain"): void => {
        resolve({ kind });
        // Old pi would close whichever dialog has taken the place of ours.
        if (stacksDialogs(ctx) || dialog.focus === "ours") closing.abort();
      };
      const giveUp = (): void => close("closed");
      const look = (): void => (dialog.focus === "editor" ? giveUp() : this.#keys.followFocus());
      const looking = dialog.isFound ? setInterval(look, LOOK_MS) : undefined;
      // If the dialog's component was not found, we can't tell whether it is still on screen. A banner offers a key
      // that opens it again.
      const hideBanner = dialog.isFound ? undefined : this.#showBanner(false, () => close("askedForAgain"));
      withdrawal.addEventListener("abort", giveUp);
      stopWatching = () => {
        clearInterval(looking);
        hideBanner?.();
        withdrawal.removeEventListener("abort", giveUp);
      };
      replied.then((reply) => resolve({ kind: "replied", reply }), reject);
      this.#keys.opened(drawn, list, traits);
    });
    return outcome.finally(stopWatching);
  }
}
