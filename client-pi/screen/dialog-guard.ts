import { truncateToWidth } from "@mariozechner/pi-tui";
import { DialogKeys, type DialogKeysOptions, type DialogList } from "../../client/panel/dialog-keys.ts";
import { openDialog } from "../compat/pi-dialogs.ts";
import { stacksDialogs } from "../compat/pi-versions.ts";
import { isUserBusy, LOOK_MS, type PiTerminal, showPendingBanner } from "./pending-banner.ts";

type GuardOptions = PiTerminal & DialogKeysOptions;

export interface Dialog<Reply> {
  show(signal: AbortSignal): Promise<Reply>;
  /** Absent for a text box. */
  list?: DialogList;
}

/** `closed` is a withdrawal, or pi's editor in its place. */
type Outcome<Reply> = { kind: "replied"; reply: Reply } | { kind: "closed" | "askedForAgain" };

/** Shows one questionnaire in pi's terminal dialogs. It waits until the user is free, and returns when displaced. */
export class DialogGuard {
  readonly keys: DialogKeys;
  readonly #options: GuardOptions;

  constructor(options: GuardOptions) {
    this.#options = options;
    this.keys = new DialogKeys(options, (listener) => options.ctx.ui.onTerminalInput(listener));
  }

  async show<Reply>(dialog: Dialog<Reply>, withdrawal: AbortSignal): Promise<Reply> {
    let mayWait = !this.keys.hasKeys;
    for (;;) {
      if (mayWait && isUserBusy(this.#options)) await this.#waitUntilFree(withdrawal);
      withdrawal.throwIfAborted();
      const outcome = await this.#showOnce(dialog, withdrawal);
      if (outcome.kind !== "closed") this.keys.replied(outcome.kind === "replied" && outcome.reply !== null);
      if (outcome.kind === "replied") return outcome.reply;
      withdrawal.throwIfAborted();
      this.keys.displaced();
      mayWait = outcome.kind === "closed";
    }
  }

  #showBanner(opensItself: boolean, open: () => void): () => void {
    const text = ` ? A question waits. Press ${this.#options.collapseKey} to answer.`;
    return showPendingBanner({ ...this.#options, opensItself, open, row: (_, width) => truncateToWidth(text, width) });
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

  #showOnce<Reply>({ show, list }: Dialog<Reply>, withdrawal: AbortSignal): Promise<Outcome<Reply>> {
    const { ctx, tui } = this.#options;
    const closing = new AbortController();
    const { dialog, replied } = openDialog(tui, () => show(closing.signal));
    let stopWatching = (): void => {};
    const outcome = new Promise<Outcome<Reply>>((resolve, reject) => {
      const close = (kind: "closed" | "askedForAgain"): void => {
        resolve({ kind });
        // Old pi would close whichever dialog has taken the place of ours.
        if (stacksDialogs(ctx) || dialog.focus === "ours") closing.abort();
      };
      const giveUp = (): void => close("closed");
      const look = (): void => (dialog.focus === "editor" ? giveUp() : this.keys.followFocus());
      const looking = dialog.isFound ? setInterval(look, LOOK_MS) : undefined;
      // Nothing tells whether a dialog that was not found is still on the screen, so the key opens it again.
      const hideBanner = dialog.isFound ? undefined : this.#showBanner(false, () => close("askedForAgain"));
      withdrawal.addEventListener("abort", giveUp);
      stopWatching = () => {
        clearInterval(looking);
        hideBanner?.();
        withdrawal.removeEventListener("abort", giveUp);
      };
      replied.then((reply) => resolve({ kind: "replied", reply }), reject);
      this.keys.opened(dialog, list);
    });
    return outcome.finally(stopWatching);
  }
}
