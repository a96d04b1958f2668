import { type Component, truncateToWidth } from "@mariozechner/pi-tui";
import type { Ending } from "../../protocol/schemas/details.ts";
import type { Intent } from "../../protocol/schemas/intent.ts";
import { isWithdrawal, type Keystroke, type KeyTarget, paintNow, textOf } from "../panel/index.ts";
import { editorHasFocus, focusedIn, isSuspended, stacksDialogs, textInDialog } from "../pi-lines.ts";
import { isUserBusy, LOOK_MS, type PiTerminal, waitOnDoorstep } from "./doorstep.ts";

/** How long keys wait for the next dialog. After that they are pi's again, so that Esc always gets the user out. */
const GAP_MS = 1000;
const DOWN: Keystroke = { kind: "key", data: "\x1b[B" };

interface Setting extends PiTerminal {
  key: string;
  /** Tells the countdown what the dialogs' replies don't. */
  report(intent: Intent): void;
}

export interface Dialog<Reply> {
  show(signal: AbortSignal): Promise<Reply>;
  /** The row that the cursor should start on. */
  active?: number;
  isTextBox?: boolean;
}

/** pi's text box holds one line, and would run pasted lines together. */
const bytesOf = (stroke: Keystroke): string =>
  stroke.kind === "key" ? stroke.data : `\x1b[200~${stroke.text.replaceAll("\n", " ")}\x1b[201~`;

/**
 * Gives one questionnaire in pi's terminal dialogs the panel's care: no stray key answers it, no key that is typed
 * ahead lands in pi's editor, and it comes back when it is displaced.
 */
export class DialogGuard implements KeyTarget {
  readonly #setting: Setting;
  readonly #typedAhead: Keystroke[] = [];
  readonly #stopListening: () => void;
  /** The latest dialog. None before the user has the questionnaire in front of them. */
  #latest: { dialog: Component | undefined; isTextBox: boolean; repliedAt: number } | undefined;
  #keys: "never had" | "has" | "lost" = "never had";
  #closed: { ending: Ending | undefined } | undefined;

  constructor(setting: Setting) {
    this.#setting = setting;
    this.#stopListening = setting.ctx.ui.onTerminalInput((data) => (this.#takes(data) ? { consume: true } : undefined));
  }

  get isEditing(): boolean {
    return this.#latest?.isTextBox === true && this.#latest.repliedAt === Infinity;
  }

  get text(): string | undefined {
    return this.isEditing ? textInDialog(this.#latest?.dialog) + this.#typedAhead.map(textOf).join("") : undefined;
  }

  async show<Reply>(dialog: Dialog<Reply>, withdrawal: AbortSignal): Promise<Reply> {
    for (;;) {
      if (this.#keys !== "has" && isUserBusy(this.#setting)) await this.#waitUntilFree(withdrawal);
      withdrawal.throwIfAborted();
      const outcome = await this.#stay(dialog, withdrawal);
      if (outcome) return outcome.reply;
      withdrawal.throwIfAborted();
      this.#haveKeys(false);
      this.#latest = undefined;
      this.#setting.keyboard.keep(this.#typedAhead.splice(0));
    }
  }

  /** The questionnaire has left the screen. */
  close(ending: Ending | undefined): void {
    this.#closed = { ending };
    // Another dialog may have taken the keys since the last look.
    if (!editorHasFocus(this.#setting.tui)) this.#look();
    this.#setting.keyboard.close(this, ending);
  }

  take(stroke: Keystroke): void {
    this.#typedAhead.push(stroke);
    if (!this.#closed) this.#forward();
  }

  refuse(): void {
    this.#report();
  }

  release(): void {
    const { keyboard } = this.#setting;
    const { text } = this;
    this.dispose();
    if (!text?.trim()) keyboard.keep(this.#typedAhead);
    else if (isWithdrawal(this.#closed?.ending)) keyboard.tellWithdrawn(this.#closed?.ending, text);
  }

  dispose(): void {
    this.#setting.keyboard.hide(this);
    this.#stopListening();
  }

  #waitUntilFree(withdrawal: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const withdraw = (): void => {
        leave();
        resolve();
      };
      const leave = waitOnDoorstep({
        ...this.#setting,
        opensItself: true,
        row: (_, width) => truncateToWidth(` ? A question waits. Press ${this.#setting.key} to answer.`, width),
        open() {
          withdrawal.removeEventListener("abort", withdraw);
          resolve();
        },
      });
      withdrawal.addEventListener("abort", withdraw);
    });
  }

  /** One stay of a dialog on the screen. It has no outcome when it was withdrawn, or pi put its editor back over it. */
  async #stay<Reply>(
    { show, active = 0, isTextBox = false }: Dialog<Reply>,
    withdrawal: AbortSignal,
  ): Promise<{ reply: Reply } | undefined> {
    const { ctx, tui } = this.#setting;
    const closing = new AbortController();
    const replied = show(closing.signal);
    const latest = { dialog: focusedIn(tui), isTextBox, repliedAt: Infinity };
    this.#latest = latest;
    let giveUp = (): void => {};
    const gaveUp = new Promise<undefined>((resolve) => {
      giveUp = () => {
        resolve(undefined);
        // Old pi would close whichever dialog has taken the place of ours.
        if (stacksDialogs(ctx) || focusedIn(tui) === latest.dialog) closing.abort();
      };
    });
    withdrawal.addEventListener("abort", giveUp);
    const looking = setInterval(() => (editorHasFocus(tui) ? giveUp() : this.#look()), LOOK_MS);
    this.#look();
    // pi's list always starts on its first row.
    this.#typedAhead.unshift(...Array<Keystroke>(active).fill(DOWN));
    this.#forward();
    try {
      const outcome = await Promise.race([gaveUp, replied.then((reply) => ({ reply }))]);
      if (outcome) latest.repliedAt = performance.now();
      return outcome;
    } finally {
      clearInterval(looking);
      withdrawal.removeEventListener("abort", giveUp);
    }
  }

  /** Hands the dialog the keys that wait, until one of them closes it. */
  #forward(): void {
    const { tui, keyboard } = this.#setting;
    const { dialog, isTextBox } = this.#latest ?? {};
    while (!editorHasFocus(tui) && focusedIn(tui) === dialog) {
      const stroke = this.#typedAhead.shift();
      if (!stroke) break;
      const doesInList = /^[jk]$/.test(textOf(stroke) ?? "") ? "move" : "nothing";
      if (!isTextBox && keyboard.isWord(stroke, doesInList)) keyboard.keep(this.#typedAhead.splice(0));
      else dialog?.handleInput?.(bytesOf(stroke));
    }
    this.#report();
    tui.requestRender();
  }

  #takes(data: string): boolean {
    const { tui, keyboard } = this.#setting;
    if (!this.#latest) return false;
    if (!this.#closed && !editorHasFocus(tui)) this.#look();
    else if (performance.now() > this.#latest.repliedAt + GAP_MS && !this.#closed) this.#haveKeys(false);
    return this.#keys === "has" && keyboard.feed(data);
  }

  #look(): void {
    const { tui } = this.#setting;
    this.#haveKeys(focusedIn(tui) === this.#latest?.dialog && !isSuspended(tui));
  }

  #haveKeys(has: boolean): void {
    if (has === (this.#keys === "has")) return;
    const { tui, keyboard } = this.#setting;
    if (has) {
      keyboard.show(this, this.#keys === "lost");
      paintNow(tui);
      keyboard.painted();
    } else {
      keyboard.hide(this);
    }
    this.#keys = has ? "has" : "lost";
    this.#report();
  }

  /** Each report restarts the countdown. The sidecar can't see text in pi's box, so that holds it from here. */
  #report(): void {
    if (!this.#closed)
      this.#setting.report({ kind: "collapse", collapsed: this.#keys !== "has" || Boolean(this.text) });
  }
}
