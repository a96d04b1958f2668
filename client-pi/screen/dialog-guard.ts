import { type Component, getKeybindings, truncateToWidth } from "@mariozechner/pi-tui";
import {
  type Effect,
  isWithdrawal,
  type Keystroke,
  type KeyTarget,
  paintNow,
  StrayWords,
  TOO_SOON,
  textOf,
  WORDS_IN_A_LIST,
} from "../../client/panel/index.ts";
import type { Ending } from "../../protocol/schemas/details.ts";
import type { SelectDialog } from "../../protocol/schemas/dialog.ts";
import type { Intent } from "../../protocol/schemas/intent.ts";
import { editorHasFocus, focusedIn, isSuspended, stacksDialogs, textInDialog } from "../compat/pi-versions.ts";
import { isUserBusy, LOOK_MS, type PiTerminal, showPendingBanner } from "./pending-banner.ts";

/** How long keys wait for the next dialog. After that they are pi's again, so that Esc always gets the user out. */
const GAP_MS = 1000;
const UP = "\x1b[A";
const DOWN = "\x1b[B";

interface Setting extends PiTerminal {
  key: string;
  /** Tells the countdown what the dialogs' replies don't. */
  report(intent: Intent): void;
}

export interface Dialog<Reply> {
  show(signal: AbortSignal): Promise<Reply>;
  /** Absent for a text box. `active` is the row that the cursor should start on. */
  list?: Pick<SelectDialog, "items" | "active">;
}

/** pi's text box holds one line, and would run pasted lines together. */
const bytesOf = (stroke: Keystroke): string =>
  stroke.kind === "key" ? stroke.data : `\x1b[200~${stroke.text.replaceAll("\n", " ")}\x1b[201~`;

/** pi's list has no key that jumps, and stops at its ends. */
const keysToRow = (row: number, count: number): string[] => [...Array(count).fill(UP), ...Array(row).fill(DOWN)];

/** The keys that pi's list must get for this one. The options are numbered, and come first. */
function inList(stroke: Keystroke, { items }: Pick<SelectDialog, "items">): { effect: Effect; keys: string[] } {
  const text = textOf(stroke) ?? "";
  const keys = [bytesOf(stroke)];
  if (/^[1-9]$/.test(text) && items[Number(text) - 1]?.number === Number(text)) {
    return { effect: "move", keys: keysToRow(Number(text) - 1, items.length) };
  }
  if (stroke.kind === "key" && (text === "\n" || getKeybindings().matches(stroke.data, "tui.select.confirm"))) {
    return { effect: "choose", keys };
  }
  return { effect: /^[jk]?$/.test(text) ? "move" : "nothing", keys };
}

/**
 * Gives one questionnaire in pi's terminal dialogs the panel's care: no stray key answers it, no key that is typed
 * ahead lands in pi's editor, and it comes back when it is displaced.
 */
export class DialogGuard implements KeyTarget {
  readonly #setting: Setting;
  readonly #typedAhead: Keystroke[] = [];
  readonly #words = new StrayWords();
  readonly #stopListening: () => void;
  /** The latest dialog. None before the user has the questionnaire in front of them. */
  #latest: { dialog: Component | undefined; list: Dialog<unknown>["list"]; repliedAt: number } | undefined;
  #keys: "never had" | "has" | "lost" = "never had";
  #closed: { ending: Ending | undefined } | undefined;

  constructor(setting: Setting) {
    this.#setting = setting;
    this.#stopListening = setting.ctx.ui.onTerminalInput((data) => (this.#takes(data) ? { consume: true } : undefined));
  }

  get isEditing(): boolean {
    return this.#latest !== undefined && !this.#latest.list && this.#latest.repliedAt === Infinity;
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
    this.#setting.ctx.ui.notify(TOO_SOON);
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
      const leave = showPendingBanner({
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
  async #stay<Reply>({ show, list }: Dialog<Reply>, withdrawal: AbortSignal): Promise<{ reply: Reply } | undefined> {
    const { ctx, tui, keyboard } = this.#setting;
    const closing = new AbortController();
    const replied = show(closing.signal);
    const latest = { dialog: focusedIn(tui), list, repliedAt: Infinity };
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
    for (const key of keysToRow(list?.active ?? 0, 0)) latest.dialog?.handleInput?.(key);
    this.#forward();
    try {
      const outcome = await Promise.race([gaveUp, replied.then((reply) => ({ reply }))]);
      if (outcome) latest.repliedAt = performance.now();
      // pi's box can't be opened again with its text.
      const dismissed = outcome?.reply === null && textInDialog(latest.dialog).trim();
      if (dismissed) keyboard.tellUnsent("You left the box, so this text was not sent:", dismissed);
      return outcome;
    } finally {
      clearInterval(looking);
      withdrawal.removeEventListener("abort", giveUp);
    }
  }

  /** Hands the dialog the keys that wait, until one of them closes it. */
  #forward(): void {
    const { ctx, tui, keyboard } = this.#setting;
    const { dialog, list } = this.#latest ?? {};
    while (!editorHasFocus(tui) && focusedIn(tui) === dialog) {
      const stroke = this.#typedAhead.shift();
      if (!stroke) break;
      const { effect, keys } = list ? inList(stroke, list) : { effect: "other" as const, keys: [bytesOf(stroke)] };
      const word = this.#words.read(stroke, effect, performance.now());
      if (word) {
        keyboard.distrust([...word, ...this.#typedAhead.splice(0)]);
        ctx.ui.notify(WORDS_IN_A_LIST);
      } else {
        for (const key of keys) dialog?.handleInput?.(key);
      }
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
