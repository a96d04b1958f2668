import { cleanLine, clipStart } from "../../protocol/clean-text.ts";
import { MASK } from "../../protocol/constants.ts";
import { inTurn, MINUTE_MS } from "../../protocol/result/waiting-words.ts";
import type { WaitingRow } from "../inbox/waiting-everywhere.ts";
import { fitted, shortened } from "./draw/columns.ts";
import { captioned } from "./draw/header.ts";
import { hintLines } from "./draw/hints.ts";
import { withArrows } from "./draw/pane.ts";
import { type ListedRow, linesPerRow, waitingLines } from "./draw/waiting-rows.ts";
import { waitingHints } from "./input/key-hints.ts";
import type { Keyboard } from "./input/keyboard.ts";
import { type Command, commandFor, LIVE_IN_WAITING } from "./input/keys.ts";
import type { Keystroke } from "./input/keystrokes.ts";
import { TypedLine } from "./input/shortcut-run.ts";
import type { PanelTheme } from "./theme.ts";

interface WaitingListOptions {
  theme: PanelTheme;
  keyboard: Keyboard;
  rows(): WaitingRow[];
  /** The row that the cursor starts on. By default, the oldest. */
  key?: string;
  open(key: string): void;
  /** Without it, there is nothing to go back to. */
  back?(): void;
  requestRender(): void;
}

/** Who waits, with a cursor that stays on its question whatever comes and goes. No key here answers anything. */
export class WaitingList {
  isUsed = false;
  readonly #options: WaitingListOptions;
  readonly #typed = new TypedLine<WaitingRow | undefined>();
  #focused: WaitingRow | undefined;
  #top = 0;
  #rowsInView = 1;
  #ageing: NodeJS.Timeout | undefined;

  constructor(options: WaitingListOptions) {
    this.#options = options;
    this.#focused = options.rows().find(({ key }) => key === options.key);
  }

  take(stroke: Keystroke): void {
    const command = stroke.kind === "key" ? commandFor(stroke.data, LIVE_IN_WAITING, false) : undefined;
    const typed = this.#typed;
    this.isUsed = true;
    if (typed.take(stroke, command !== undefined, this.#focused)) {
      this.#focused = this.#named ?? typed.before;
      return;
    }
    if (!command) return;
    const hadWords = typed.text !== "" && !this.#named;
    this.dropText();
    if (command.kind === "move" || command.kind === "page" || command.kind === "focus") this.#run(command);
    else if (command.kind === "confirm" && !hadWords) this.#run(command);
    else if (!hadWords) this.#options.back?.();
  }

  /** Words that were typed here answer nothing, so they are shown as unsent. */
  dropText(): void {
    const isNumber = this.#named !== undefined;
    const text = this.#typed.clear();
    if (!isNumber) this.#options.keyboard.keep([{ kind: "paste", text }]);
  }

  draw(width: number, height: number): string[] {
    const { theme, back, requestRender } = this.#options;
    const rows = this.#listed();
    const count = this.#options.rows().length;
    const room = Math.max(8, width - 3);
    const notice = this.#typedLines(room);
    const inView = Math.max(1, Math.floor((height - 2 - notice.length) / linesPerRow(room)));
    const at = rows.findIndex(({ key }) => key === this.#focused?.key);
    this.#rowsInView = inView;
    this.#top = Math.max(0, at - inView + 1, Math.min(this.#top, at, rows.length - inView));
    const shown = rows.slice(this.#top, this.#top + inView);
    const now = Date.now();
    const setting = { width: room, first: this.#top + 1, last: rows.length, cursor: this.#focused?.key, now, theme };
    const lines = withArrows(
      waitingLines(shown, { ...setting, folders: rows.map(({ folder }) => folder) }),
      room,
      this.#top > 0,
      this.#top + inView < rows.length,
      theme,
    );

    clearTimeout(this.#ageing);
    const untilOlder = shown.map(({ askedAt }) => MINUTE_MS - (Math.max(0, now - askedAt) % MINUTE_MS));
    // Rows that were asked close together age in one step.
    this.#ageing = setTimeout(requestRender, Math.max(MINUTE_MS / 6, Math.min(MINUTE_MS, ...untilOlder))).unref();

    const canGoBack = back !== undefined && rows.some(({ key, isGone }) => key === this.#options.key && !isGone);
    const title = captioned(theme.fg("accent", theme.bold(`${count} waiting`)), "", width, theme);
    const hints = hintLines(waitingHints(!rows[at]?.isGone && !rows[at]?.isSilent, canGoBack), width - 1, 1, theme);
    return [title, ...[...lines, ...notice, ...hints].map((line) => ` ${line}`)].map((line) => fitted(line, width));
  }

  /** The row whose number has been typed. */
  get #named(): WaitingRow | undefined {
    const number = this.#typed.text.normalize("NFKC").trim();
    return /^\d+$/.test(number) ? this.#listed()[Number(number) - 1] : undefined;
  }

  #typedLines(width: number): string[] {
    const { theme, keyboard } = this.#options;
    const { text } = this.#typed;
    if (!text) return [];
    const shown = keyboard.expectsSecret ? MASK : clipStart(cleanLine(text), width - 2);
    const notice = this.#named ? [] : [theme.fg("warning", shortened("! This list takes only a row's number.", width))];
    return [theme.fg("accent", "› ") + shown, ...notice];
  }

  /** The row under the cursor keeps its place after it has gone, so that the cursor lands on no other. */
  #listed(): ListedRow[] {
    const rows = this.#options.rows();
    const focused = this.#focused ?? rows[0];
    const current = rows.find(({ key }) => key === focused?.key);
    this.#focused = current ?? focused;
    if (current || !focused) return rows;
    const later = rows.findIndex((row) => inTurn(row, focused) > 0);
    return (rows as ListedRow[]).toSpliced(later < 0 ? rows.length : later, 0, { ...focused, isGone: true });
  }

  #run(command: Command): void {
    const rows = this.#listed();
    const at = rows.findIndex(({ key }) => key === this.#focused?.key);
    const moveTo = (row: number): void => {
      this.#focused = rows[row] ?? this.#focused;
    };
    if (command.kind === "move") moveTo((at + command.by + rows.length) % rows.length);
    if (command.kind === "page") moveTo(Math.max(0, Math.min(rows.length - 1, at + command.by * this.#rowsInView)));
    if (command.kind === "focus") moveTo(command.row);
    const row = rows[at];
    if (command.kind === "confirm" && row && !row.isGone) this.#options.open(row.key);
  }
}
