import { type Component, getKeybindings, truncateToWidth } from "@mariozechner/pi-tui";
import {
  type Effect,
  isWithdrawal,
  type Keystroke,
  type KeyTarget,
  keystrokesOf,
  paintNow,
  StrayWords,
  TOO_SOON,
  textOf,
  WORDS_IN_A_LIST,
} from "../../client/panel/index.ts";
import type { Ending } from "../../protocol/schemas/details.ts";
import type { SelectDialog } from "../../protocol/schemas/dialog.ts";
import type { Intent } from "../../protocol/schemas/intent.ts";
import { moveCursor, rowAfterKey, textInBox } from "../compat/pi-dialogs.ts";
import { findOpened, focusIn, isSuspended } from "../compat/pi-tui.ts";
import { stacksDialogs } from "../compat/pi-versions.ts";
import { isUserBusy, LOOK_MS, type PiTerminal, showPendingBanner } from "./pending-banner.ts";

/** How long keys wait for the next dialog. After that they are pi's again, so that Esc always gets the user out. */
const GAP_MS = 1000;

interface GuardOptions extends PiTerminal {
  key: string;
  /** Tells the countdown what the dialogs' replies don't. */
  report(intent: Intent): void;
}

export interface Dialog<Reply> {
  show(signal: AbortSignal): Promise<Reply>;
  /** Absent for a text box. `active` is the row that the cursor should start on. */
  list?: Pick<SelectDialog, "items" | "active">;
}

interface OpenedDialog extends Pick<Dialog<unknown>, "list"> {
  /** Undefined if it could not be found. Then pi gives it the keys itself, and only the collapse key opens the next. */
  component: Component | undefined;
  /** All that was typed at it, in case its box can't be read. */
  typed: string;
  repliedAt: number;
}

/** `closed` is a withdrawal, or pi's editor in its place. */
type Outcome<Reply> = { kind: "replied"; reply: Reply } | { kind: "closed" } | { kind: "askedForAgain" };

const textIn = ({ component, list, typed }: OpenedDialog): string => (list ? "" : (textInBox(component) ?? typed));

/** pi's text box holds one line, and would run pasted lines together. */
const bytesOf = (stroke: Keystroke): string =>
  stroke.kind === "key" ? stroke.data : `\x1b[200~${stroke.text.replaceAll("\n", " ")}\x1b[201~`;

/** The row of pi's list that this key moves to. The options are numbered, and come first. */
function rowFor(stroke: Keystroke, list: Component, { items }: Pick<SelectDialog, "items">): number | undefined {
  const text = textOf(stroke) ?? "";
  const isNumber = /^[1-9]$/.test(text) && items[Number(text) - 1]?.number === Number(text);
  return isNumber ? Number(text) - 1 : rowAfterKey(list, bytesOf(stroke), items.length);
}

/** What any other key does in pi's list. */
function effectInList(stroke: Keystroke): Effect {
  const text = textOf(stroke);
  const confirms =
    stroke.kind === "key" && (text === "\n" || getKeybindings().matches(stroke.data, "tui.select.confirm"));
  return confirms ? "choose" : text ? "nothing" : "move";
}

/**
 * Gives one questionnaire in pi's terminal dialogs the panel's care: no stray key answers it, no key that is typed
 * ahead lands in pi's editor, and it comes back when it is displaced.
 */
export class DialogGuard implements KeyTarget {
  readonly #options: GuardOptions;
  readonly #typedAhead: Keystroke[] = [];
  readonly #words = new StrayWords();
  readonly #stopListening: () => void;
  /** The latest dialog. None before the user has the questionnaire in front of them. */
  #latest: OpenedDialog | undefined;
  #keys: "never had" | "has" | "lost" = "never had";
  #closed: { ending: Ending | undefined } | undefined;

  constructor(options: GuardOptions) {
    this.#options = options;
    this.#stopListening = options.ctx.ui.onTerminalInput((data) => (this.#takes(data) ? { consume: true } : undefined));
  }

  get isEditing(): boolean {
    return this.#latest !== undefined && !this.#latest.list && this.#latest.repliedAt === Infinity;
  }

  get text(): string | undefined {
    return this.#latest && this.isEditing ? textIn(this.#latest) + this.#typedAhead.map(textOf).join("") : undefined;
  }

  async show<Reply>(dialog: Dialog<Reply>, withdrawal: AbortSignal): Promise<Reply> {
    for (let mayWait = this.#keys !== "has"; ; ) {
      if (mayWait && isUserBusy(this.#options)) await this.#waitUntilFree(withdrawal);
      withdrawal.throwIfAborted();
      const outcome = await this.#showOnce(dialog, withdrawal);
      if (outcome.kind === "replied") return outcome.reply;
      mayWait = outcome.kind !== "askedForAgain";
      withdrawal.throwIfAborted();
      this.#haveKeys(false);
      this.#latest = undefined;
      this.#options.keyboard.keep(this.#typedAhead.splice(0));
    }
  }

  /** The questionnaire has left the screen. */
  close(ending: Ending | undefined): void {
    this.#closed = { ending };
    // Another dialog may have taken the keys since the last look.
    if (this.#focus !== "editor") this.#look();
    this.#options.keyboard.close(this, ending);
  }

  take(stroke: Keystroke): void {
    this.#typedAhead.push(stroke);
    if (!this.#closed) this.#forward();
  }

  refuse(): void {
    this.#options.ctx.ui.notify(TOO_SOON);
    this.#report();
  }

  release(): void {
    const { keyboard } = this.#options;
    const { text } = this;
    this.dispose();
    if (!text?.trim()) keyboard.keep(this.#typedAhead);
    else if (isWithdrawal(this.#closed?.ending)) keyboard.tellWithdrawn(this.#closed?.ending, text);
  }

  dispose(): void {
    this.#options.keyboard.hide(this);
    this.#stopListening();
  }

  get #focus(): ReturnType<typeof focusIn> {
    return focusIn(this.#options.tui, this.#latest?.component);
  }

  #showBanner(opensItself: boolean, open: () => void): () => void {
    const text = ` ? A question waits. Press ${this.#options.key} to answer.`;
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

  async #showOnce<Reply>({ show, list }: Dialog<Reply>, withdrawal: AbortSignal): Promise<Outcome<Reply>> {
    const { ctx, tui, keyboard } = this.#options;
    const closing = new AbortController();
    const [replied, component] = findOpened(tui, () => show(closing.signal));
    const latest = { component, list, typed: "", repliedAt: Infinity };
    this.#latest = latest;
    let end: (outcome: Outcome<Reply>) => void = () => {};
    const ended = new Promise<Outcome<Reply>>((resolve, reject) => {
      end = resolve;
      replied.then((reply) => resolve({ kind: "replied", reply }), reject);
    });
    const close = (kind: "closed" | "askedForAgain"): void => {
      end({ kind });
      // Old pi would close whichever dialog has taken the place of ours.
      if (stacksDialogs(ctx) || focusIn(tui, component) === "ours") closing.abort();
    };
    const giveUp = (): void => close("closed");
    withdrawal.addEventListener("abort", giveUp);
    const looking = component && setInterval(() => (this.#focus === "editor" ? giveUp() : this.#look()), LOOK_MS);
    // Nothing tells whether a dialog that can't be found is still on the screen.
    const hideBanner = component ? undefined : this.#showBanner(false, () => close("askedForAgain"));
    this.#look();
    if (component && list?.active) this.#moveTo(component, list.active);
    this.#forward();
    try {
      const outcome = await ended;
      if (outcome.kind === "replied") latest.repliedAt = performance.now();
      // pi's box can't be opened again with its text.
      const wasLeft = outcome.kind === "replied" ? outcome.reply === null : outcome.kind === "askedForAgain";
      const text = wasLeft && textIn(latest).trim();
      if (text) keyboard.tellUnsent("You left the box, so this text was not sent:", text);
      return outcome;
    } finally {
      clearInterval(looking);
      hideBanner?.();
      withdrawal.removeEventListener("abort", giveUp);
    }
  }

  /** Hands the dialog the keys that wait, until one of them closes it. */
  #forward(): void {
    const { ctx, tui, keyboard } = this.#options;
    const latest = this.#latest;
    while (latest?.component && this.#focus === "ours") {
      const { component, list } = latest;
      const stroke = this.#typedAhead.shift();
      if (!stroke) break;
      const row = list && rowFor(stroke, component, list);
      const effect = !list ? "other" : row === undefined ? effectInList(stroke) : "move";
      const word = this.#words.read(stroke, effect, performance.now());
      if (word) {
        keyboard.distrust([...word, ...this.#typedAhead.splice(0)]);
        ctx.ui.notify(WORDS_IN_A_LIST);
      } else if (row !== undefined) {
        this.#moveTo(component, row);
      } else {
        latest.typed += textOf(stroke) ?? "";
        component.handleInput?.(bytesOf(stroke));
      }
    }
    this.#report();
    tui?.requestRender();
  }

  /** If the cursor does not get there, an Enter that follows at once would choose another row. */
  #moveTo(list: Component, row: number): void {
    if (!moveCursor(list, row)) this.#options.keyboard.distrust(this.#typedAhead.splice(0));
  }

  #takes(data: string): boolean {
    const latest = this.#latest;
    if (!latest) return false;
    if (!latest.component) latest.typed += keystrokesOf(data).map(textOf).join("");
    if (!this.#closed && this.#focus !== "editor") this.#look();
    else if (performance.now() > latest.repliedAt + GAP_MS && !this.#closed) this.#haveKeys(false);
    return this.#keys === "has" && this.#options.keyboard.feed(data);
  }

  #look(): void {
    this.#haveKeys(this.#focus === "ours" && !isSuspended(this.#options.tui));
  }

  #haveKeys(has: boolean): void {
    if (has === (this.#keys === "has")) return;
    const { tui, keyboard } = this.#options;
    if (has) {
      keyboard.show(this, this.#keys === "lost");
      if (tui) paintNow(tui);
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
      this.#options.report({ kind: "collapse", collapsed: this.#keys !== "has" || Boolean(this.text) });
  }
}
