import { getKeybindings, type TUI } from "@mariozechner/pi-tui";
import { isWithdrawal } from "../../protocol/result/summary.ts";
import type { SelectDialog } from "../../protocol/schemas/dialog.ts";
import type { Closing } from "../../protocol/schemas/waiting.ts";
import type { Sidecar } from "../sidecar/sidecar.ts";
import { type Keyboard, type KeyTarget, TOO_SOON, WORDS_IN_A_LIST } from "./input/keyboard.ts";
import { type Keystroke, keystrokesOf, textOf } from "./input/keystrokes.ts";
import { type Effect, StrayWords } from "./input/stray-words.ts";
import { paintNow } from "./pi-tui-compat.ts";

/** How long keys wait for the next dialog. Then they are the host's again, so that Esc always gets the user out. */
const GAP_MS = 1000;

/** Who has the keys. `editor` is the host's own, and `other` is a dialog, a selector or an overlay. */
export type Focus = "ours" | "editor" | "other" | "unknown";

/** A list or a text box that the host has opened. */
export interface HostDialog {
  /** If not, the focus is never `ours`, and the host gives it the keys itself. */
  readonly isFound: boolean;
  readonly focus: Focus;
  /** The host has given its terminal away. */
  readonly isSuspended: boolean;
  /** What its box holds, if that can be read. */
  readonly text: string | undefined;
  handleInput(data: string): void;
  /** True if the key was spent on reading what the dialog has no room for. */
  scroll(data: string): boolean;
  /** The row that this key of the list's own would move to, if it is one. */
  rowAfterKey(data: string, rows: number): number | undefined;
  /** False unless the cursor is seen to arrive. */
  moveCursor(row: number): boolean;
}

/** `active` is the row that the cursor should start on. */
export type DialogList = Pick<SelectDialog, "items" | "active">;

interface LatestDialog {
  dialog: HostDialog;
  list: DialogList | undefined;
  /** All that was typed at it, in case its box can't be read. */
  typed: string;
  repliedAt: number;
}

export interface DialogKeysOptions {
  tui: TUI | undefined;
  keyboard: Keyboard;
  notices: { tell(message: string): void };
  /** Its countdown is told what the dialogs' replies don't tell. */
  sidecar: Sidecar;
}

/** A text box holds one line, and would run pasted lines together. */
const bytesOf = (stroke: Keystroke): string =>
  stroke.kind === "key" ? stroke.data : `\x1b[200~${stroke.text.replaceAll("\n", " ")}\x1b[201~`;

const textIn = ({ dialog, list, typed }: LatestDialog): string => (list ? "" : (dialog.text ?? typed));

/** The row that this key moves to. The options are numbered, and come first. */
function rowFor(stroke: Keystroke, dialog: HostDialog, { items }: DialogList): number | undefined {
  const text = textOf(stroke) ?? "";
  const isNumber = /^[1-9]$/.test(text) && items[Number(text) - 1]?.number === Number(text);
  return isNumber ? Number(text) - 1 : dialog.rowAfterKey(bytesOf(stroke), items.length);
}

/** What any other key does in a list. */
function effectInList(stroke: Keystroke): Effect {
  const text = textOf(stroke);
  if (stroke.kind === "key" && (text === "\n" || getKeybindings().matches(stroke.data, "tui.select.confirm"))) {
    return "choose";
  }
  return text ? "nothing" : "move";
}

/**
 * The keys of one questionnaire in a terminal host's own dialogs. No stray key answers it, and no key that is typed
 * ahead lands in the host's editor.
 */
export class DialogKeys implements KeyTarget {
  readonly #options: DialogKeysOptions;
  readonly #typedAhead: Keystroke[] = [];
  readonly #words = new StrayWords();
  readonly #stopListening: () => void;
  /** None before the user has the questionnaire in front of them. */
  #latest: LatestDialog | undefined;
  #keys: "never had" | "has" | "lost" = "never had";
  #isSecret = false;
  #closed: Closing | undefined;

  /** `listen` offers the terminal's keys before the host sees them, until the function that it returns is called. */
  constructor(
    options: DialogKeysOptions,
    listen: (listener: (data: string) => { consume: true } | undefined) => () => void,
  ) {
    this.#options = options;
    this.#stopListening = listen((data) => (this.#takes(data) ? { consume: true } : undefined));
  }

  get hasKeys(): boolean {
    return this.#keys === "has";
  }

  get isEditing(): boolean {
    return this.#latest !== undefined && !this.#latest.list && this.#latest.repliedAt === Infinity;
  }

  /** Until the next box opens, since the rest of a secret may land on the list that follows its box. */
  get isSecret(): boolean {
    return this.#isSecret;
  }

  get text(): string | undefined {
    return this.#latest && this.isEditing ? textIn(this.#latest) + this.#typedAhead.map(textOf).join("") : undefined;
  }

  /** A dialog has opened. Without `list` it is a text box. */
  opened(dialog: HostDialog, list: DialogList | undefined, isSecret: boolean): void {
    if (!list) this.#isSecret = isSecret;
    this.#latest = { dialog, list, typed: "", repliedAt: Infinity };
    this.followFocus();
    if (dialog.isFound && list?.active) this.#moveTo(dialog, list.active);
    this.#forward();
  }

  /** The user has closed the dialog. A box can't be opened again with its text, so what was not sent is shown. */
  replied(isSent: boolean): void {
    if (!this.#latest) return;
    this.#latest.repliedAt = performance.now();
    const text = !isSent && !this.isSecret && textIn(this.#latest).trim();
    if (text) this.#options.keyboard.tellUnsent("You left the box, so this text was not sent:", text);
  }

  /** The dialog has gone without a reply. */
  displaced(): void {
    this.#haveKeys(false);
    this.#latest = undefined;
    const unread = this.#typedAhead.splice(0);
    if (!this.isSecret) this.#options.keyboard.keep(unread);
  }

  followFocus(): void {
    const dialog = this.#latest?.dialog;
    this.#haveKeys(dialog?.focus === "ours" && !dialog.isSuspended);
  }

  /** The questionnaire has left the screen. */
  close(closing: Closing): void {
    this.#closed = closing;
    // Another dialog may have taken the keys since the last look.
    if (this.#latest?.dialog.focus !== "editor") this.followFocus();
    this.#options.keyboard.close(this, isWithdrawal(closing));
  }

  take(stroke: Keystroke): void {
    this.#typedAhead.push(stroke);
    if (!this.#closed) this.#forward();
  }

  refuse(): void {
    this.#options.notices.tell(TOO_SOON);
    this.#report();
  }

  release(): void {
    const { keyboard } = this.#options;
    const { text } = this;
    this.dispose();
    if (this.isSecret) return;
    if (!text?.trim()) keyboard.keep(this.#typedAhead);
    else if (isWithdrawal(this.#closed ?? {})) keyboard.tellWithdrawn(this.#closed ?? {}, text);
  }

  dispose(): void {
    this.#options.keyboard.hide(this);
    this.#stopListening();
  }

  /** Hands the dialog the keys that wait, until one of them closes it. */
  #forward(): void {
    const { tui, keyboard, notices } = this.#options;
    const latest = this.#latest;
    while (latest?.dialog.focus === "ours") {
      const { dialog, list } = latest;
      const stroke = this.#typedAhead.shift();
      if (!stroke) break;
      if (dialog.scroll(bytesOf(stroke))) continue;
      const row = list && rowFor(stroke, dialog, list);
      const effect = !list ? "other" : row === undefined ? effectInList(stroke) : "move";
      const word = this.#words.read(stroke, effect, performance.now());
      if (word) {
        keyboard.distrust([...word, ...this.#typedAhead.splice(0)]);
        notices.tell(WORDS_IN_A_LIST);
      } else if (row !== undefined) {
        this.#moveTo(dialog, row);
      } else {
        latest.typed += textOf(stroke) ?? "";
        dialog.handleInput(bytesOf(stroke));
      }
    }
    this.#report();
    tui?.requestRender();
  }

  /** If the cursor does not get there, an Enter that follows at once would choose another row. */
  #moveTo(dialog: HostDialog, row: number): void {
    if (!dialog.moveCursor(row)) this.#options.keyboard.distrust(this.#typedAhead.splice(0));
  }

  #takes(data: string): boolean {
    const latest = this.#latest;
    if (!latest) return false;
    if (!latest.dialog.isFound) latest.typed += keystrokesOf(data).map(textOf).join("");
    if (!this.#closed && latest.dialog.focus !== "editor") this.followFocus();
    else if (performance.now() > latest.repliedAt + GAP_MS && !this.#closed) this.#haveKeys(false);
    return this.hasKeys && this.#options.keyboard.feed(data);
  }

  #haveKeys(has: boolean): void {
    if (has === this.hasKeys) return;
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

  /** Each report restarts the countdown. The sidecar can't see text in a box, so that holds it from here. */
  #report(): void {
    if (this.#closed) return;
    this.#options.sidecar.reportIntent({ kind: "collapse", collapsed: !this.hasKeys || Boolean(this.text) });
  }
}
