import { captioned } from "../../client/panel/draw/header.ts";
import { withArrows } from "../../client/panel/draw/pane.ts";
import { isKey, type Keystroke } from "../../client/panel/input/keystrokes.ts";
import { RowList, type RowListOptions } from "../../client/panel/row-list.ts";
import { KEY_TIMES } from "../../protocol/key-times.ts";
import { theme } from "../terminal/themes.ts";
import { endOf, missedLines } from "./missed-lines.ts";
import type { MissedQuestions, MissedRow } from "./missed-questions.ts";

interface MissedListOptions extends Pick<RowListOptions<MissedRow>, "keyboard" | "requestRender"> {
  missed: MissedQuestions;
  print(row: MissedRow): void;
  countWaiting(): number;
  /** Goes back to the questions that wait. */
  back(): void;
}

/** The list of missed questions, newest first. Dismissing takes Ctrl+X, so that a stray word can't dismiss a row. */
export class MissedList extends RowList<MissedRow> {
  readonly #options: MissedListOptions;
  #top = 0;
  #lastKeyAt = -Infinity;
  /** After Enter the list takes few lines, so that what was printed above it stays in view. */
  #isFolded = false;

  constructor(options: MissedListOptions) {
    const { missed, print } = options;
    const open = (): void => {
      const wasFolded = this.#isFolded;
      this.#isFolded = !wasFolded;
      if (this.focused && !wasFolded) print(this.focused);
    };
    super({ ...options, theme, rows: () => missed.rows, open }, (a, b) => endOf(b) - endOf(a));
    this.#options = options;
  }

  /** For this many milliseconds the person's next key may still be meant for this list. */
  get inUseFor(): number {
    return Math.max(0, this.#lastKeyAt + KEY_TIMES.sentence - performance.now());
  }

  override take(stroke: Keystroke): void {
    const { missed, back, print } = this.#options;
    const wasFolded = this.#isFolded;
    this.#lastKeyAt = performance.now();
    super.take(stroke);
    if (wasFolded) this.#isFolded = false;
    if (isKey(stroke, "tab")) back();
    if (!this.focused || !isKey(stroke, "ctrl+x")) return;
    this.dropText();
    // Print the unsent text first, since no list shows it once the row is dismissed.
    if (this.focused.unsent?.length && missed.rows.some(({ key }) => key === this.focused?.key)) print(this.focused);
    missed.dismiss(this.focused.key);
  }

  draw(width: number, height: number): string[] {
    const { missed, countWaiting } = this.#options;
    // Until the person presses a key here, the cursor is on the newest.
    if (!this.isUsed) this.focused = undefined;
    const rows = this.listed();
    const at = rows.findIndex(({ key }) => key === this.focused?.key);
    const room = Math.max(12, width - 3);
    const notice = this.typedLines(room);
    const most = this.#isFolded ? 1 : Math.max(1, height - 2 - notice.length);
    const linesOf = (index: number): string[] => {
      const row = rows[index];
      return row ? missedLines(row, `${index + 1}`.padStart(`${rows.length}`.length), index === at, room) : [];
    };
    const { lines, end } = this.#window(linesOf, at, rows.length, most);
    this.rowsInView = end - this.#top;
    this.followAges(rows.slice(this.#top, end).map(endOf), Date.now());

    const other = countWaiting() > 0 ? theme.fg("accent", theme.bold(`${countWaiting()} waiting (Tab)`)) : "";
    const title = captioned(theme.fg("warning", theme.bold(`${missed.total} missed`)), other, width, theme);
    const forRow = [
      { keys: "Enter", word: this.#isFolded ? "list" : "read", rank: 1 },
      { keys: "Ctrl+X", word: "dismiss", rank: 2 },
    ];
    const hints = [{ keys: "↑↓", word: "move", rank: 3 }, ...(rows[at]?.isGone ? [] : forRow)];
    const shown = withArrows(lines, room, this.#top > 0, end < rows.length, theme);
    return this.framed(title, [...shown, ...notice], hints, width);
  }

  /** As many whole rows as fit, with the row `at` among them. That row alone is cut if it is too tall. */
  #window(linesOf: (index: number) => string[], at: number, count: number, most: number) {
    let [top, end, lines] = [at, at + 1, linesOf(at)];
    const fits = (index: number): boolean => lines.length + linesOf(index).length <= most;
    while (top > this.#top && fits(top - 1)) lines = [...linesOf(--top), ...lines];
    while (end < count && fits(end)) lines = [...lines, ...linesOf(end++)];
    while (top > 0 && fits(top - 1)) lines = [...linesOf(--top), ...lines];
    this.#top = top;
    return { lines: lines.slice(0, most), end };
  }
}
