import { getKeybindings, type Keybinding, type TUI } from "@mariozechner/pi-tui";
import { areNumbered, optionNamedBy } from "../../protocol/call/naming.ts";
import { MASK } from "../../protocol/constants.ts";
import { isWithdrawal, whatHappened } from "../../protocol/result/summary.ts";
import type { SelectDialog } from "../../protocol/schemas/dialog.ts";
import type { Closing } from "../../protocol/schemas/waiting.ts";
import { stepped } from "../../protocol/view.ts";
import type { Sidecar } from "../sidecar/sidecar.ts";
import { type Keyboard, type KeyTarget, PASTED_BREAK, TOO_SOON } from "./input/keyboard.ts";
import { isPastedBreak, type Keystroke, keystrokesOf, textOf } from "./input/keystrokes.ts";
import { TypedLine } from "./input/shortcut-run.ts";
import { paintNow } from "./pi-tui-compat.ts";

/** How long keys wait for the next dialog. Then they are the host's again, so that Esc always gets the user out. */
const GAP_MS = 1000;
const DROPS_KEYS = "What you type next may be its secret, so it is dropped, up to Enter or Esc.";
const NO_SUCH_ROW = "No row has that name. Esc clears the text.";

/** Who has the keys. `editor` is the host's own, and `other` is a dialog, a selector or an overlay. */
export type Focus = "ours" | "editor" | "other" | "unknown";

/** A list or a text box that the host has opened. */
export interface HostDialog {
  /** Whether the dialog's component was found. If not, `focus` is never `ours`, and the host passes it the keys. */
  readonly isFound: boolean;
  readonly focus: Focus;
  /** The host has given its terminal away. */
  readonly isSuspended: boolean;
  /** What its box holds, if that can be read. */
  readonly text: string | undefined;
  handleInput(data: string): void;
  /** True if the key was spent on reading what the dialog has no room for. */
  scroll(data: string): boolean;
  /** The row of its list's cursor, if that can be read. */
  readonly cursor: number | undefined;
  /** Shows what is typed at its list. False if it can't. */
  showTyped(text: string): boolean;
  moveCursor(row: number): void;
}

/** `active` is the row that the cursor should start on. */
export type DialogList = Pick<SelectDialog, "items" | "active" | "typing">;

export type DialogTraits = Pick<SelectDialog, "secret" | "submits">;

interface LatestDialog {
  dialog: HostDialog;
  list: DialogList | undefined;
  /** All that was typed at it, in case its box can't be read. */
  typed: string;
  line: TypedLine<number | undefined>;
  submits: boolean;
  repliedAt: number;
}

export interface DialogKeysOptions {
  tui: TUI | undefined;
  keyboard: Keyboard;
  notices: { tell(message: string): void };
  /** Is told when a dialog is out of view or holds text, which its countdown can't learn from the dialogs' replies. */
  sidecar: Sidecar;
}

/** A text box holds one line, and would run pasted lines together. */
const bytesOf = (stroke: Keystroke): string =>
  stroke.kind === "key" ? stroke.data : `\x1b[200~${stroke.text.replaceAll("\n", " ")}\x1b[201~`;

const textIn = ({ dialog, list, typed, line }: LatestDialog): string => (list ? line.text : (dialog.text ?? typed));

/** The row that `j`, `k` or a digit moves to. The options come first, and may have numbers. */
function shortcutRow(stroke: Keystroke, { cursor }: HostDialog, { items, typing }: DialogList): number | undefined {
  const text = stroke.kind === "key" ? (textOf(stroke) ?? "") : "";
  if (cursor === undefined) return undefined;
  if (text === "j" || text === "k") return stepped(cursor, text === "j" ? 1 : -1, items.length, false);
  const row = /^\p{Nd}$/u.test(text) ? optionNamedBy(text, typing?.labels ?? []) : undefined;
  return typing && areNumbered(typing.labels) ? row : undefined;
}

/** Where the cursor does not follow, the key is text, so that Enter can't take the row that it was meant to leave. */
function movesByShortcut(stroke: Keystroke, dialog: HostDialog, list: DialogList): boolean {
  const row = shortcutRow(stroke, dialog, list);
  if (row !== undefined) dialog.moveCursor(row);
  return row !== undefined && dialog.cursor === row;
}

const namedRow = ({ list, line }: LatestDialog): number | undefined =>
  optionNamedBy(line.text, list?.typing?.labels ?? []);

const ENDS_TYPING = ["tui.select.cancel", "tui.select.up", "tui.select.down"] as const;

const isKey = (stroke: Keystroke, binding: Keybinding): boolean =>
  stroke.kind === "key" && getKeybindings().matches(stroke.data, binding);
const isEnter = (stroke: Keystroke): boolean => isKey(stroke, "tui.select.confirm") || textOf(stroke) === "\n";

/**
 * The keys of one questionnaire in a terminal host's own dialogs. No stray key answers it, and no key that is typed
 * ahead lands in the host's editor.
 */
export class DialogKeys implements KeyTarget {
  readonly #options: DialogKeysOptions;
  readonly #typedAhead: Keystroke[] = [];
  readonly #stopListening: () => void;
  /** The dialog that opened last. Undefined until the user has the questionnaire in front of them. */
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
    const latest = this.#latest;
    return latest?.repliedAt === Infinity && (!latest.list || latest.line.text !== "");
  }

  get isLastStep(): boolean {
    return this.#latest?.submits === true;
  }

  /** The person's own answer, if they typed one at the list that has just closed. */
  get ownAnswer(): string | undefined {
    return this.#latest?.line.text || undefined;
  }

  /**
   * Stays true until the next text box opens, since the rest of a secret may be typed at the list that follows its box.
   */
  get isSecret(): boolean {
    return this.#isSecret;
  }

  get text(): string | undefined {
    return this.#latest && this.isEditing ? textIn(this.#latest) + this.#typedAhead.map(textOf).join("") : undefined;
  }

  /** A dialog has opened. Without `list` it is a text box. */
  opened(dialog: HostDialog, list: DialogList | undefined, { secret = false, submits = false }: DialogTraits): void {
    if (!list || secret) this.#isSecret = secret;
    this.#latest = { dialog, list, typed: "", line: new TypedLine(), submits, repliedAt: Infinity };
    this.followFocus();
    if (!dialog.isFound) this.#options.keyboard.stopOpening();
    else if (list?.active) dialog.moveCursor(list.active);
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
    this.#options.keyboard.close(this, closing);
    if (this.isSecret && isWithdrawal(closing) && this.#options.keyboard.hasTarget)
      this.#options.notices.tell(`${whatHappened(closing)} ${DROPS_KEYS}`);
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
    const { tui, notices } = this.#options;
    const latest = this.#latest;
    while (latest?.dialog.focus === "ours") {
      const { dialog, list } = latest;
      const stroke = this.#typedAhead.shift();
      if (!stroke) break;
      if (dialog.scroll(bytesOf(stroke))) continue;
      if (isPastedBreak(stroke) && latest.submits) {
        notices.tell(PASTED_BREAK);
      } else if (list) {
        this.#readInList(stroke, latest, list);
      } else {
        latest.typed += textOf(stroke) ?? "";
        dialog.handleInput(bytesOf(stroke));
      }
    }
    this.#report();
    tui?.requestRender();
  }

  /** What is typed names an option, or else is the person's own answer. The cursor shows which, and Enter takes that. */
  #readInList(stroke: Keystroke, latest: LatestDialog, list: DialogList): void {
    const { dialog, line } = latest;
    const { keyboard, notices } = this.#options;
    const [hadText, from] = [line.text !== "", dialog.cursor];
    const isShortcut = !hadText && movesByShortcut(stroke, dialog, list);
    const isText = line.take(stroke, isShortcut, from);
    const named = this.isSecret ? undefined : namedRow(latest);
    const row = line.text.trim() ? (named ?? list.typing?.ownAnswer) : undefined;
    if (isText) {
      dialog.moveCursor(row ?? line.before ?? 0);
    } else if (!hadText) {
      if (!isShortcut) dialog.handleInput(bytesOf(stroke));
    } else if (isEnter(stroke) && (row === undefined || row !== dialog.cursor)) {
      notices.tell(NO_SUCH_ROW);
    } else if (isEnter(stroke)) {
      if (named !== undefined) line.clear();
      // A row of a multi-select toggles, and naming it must not uncheck it.
      if (named === undefined || !(list.typing?.toggles && list.items[named]?.selected))
        dialog.handleInput(bytesOf(stroke));
    } else if (ENDS_TYPING.some((binding) => isKey(stroke, binding))) {
      const text = line.clear();
      const isArrow = !isKey(stroke, "tui.select.cancel");
      if (named === undefined || !isArrow) dialog.moveCursor(line.before ?? 0);
      if (named === undefined && !this.isSecret) keyboard.tellUnsent("This text was not sent:", text);
      if (isArrow) dialog.handleInput(bytesOf(stroke));
    }
    const shown = line.text && this.isSecret ? MASK : line.text;
    if (!dialog.showTyped(shown) && isText) notices.tell(`› ${shown}`);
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

  /**
   * Each report restarts the countdown. The sidecar can't see text in a box, so a box with text is reported as
   * collapsed.
   */
  #report(): void {
    if (this.#closed) return;
    this.#options.sidecar.reportIntent({ kind: "collapse", collapsed: !this.hasKeys || Boolean(this.text) });
  }
}
