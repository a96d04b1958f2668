import { inTurn, isDismissible } from "../../protocol/result/waiting-words.ts";
import type { WaitingRow } from "../inbox/waiting-everywhere.ts";
import { wrapped } from "./draw/columns.ts";
import { captioned } from "./draw/header.ts";
import { withArrows } from "./draw/pane.ts";
import { linesPerRow, waitingLines } from "./draw/waiting-rows.ts";
import { goHints, waitingHints } from "./input/key-hints.ts";
import { isKey, type Keystroke } from "./input/keystrokes.ts";
import { RowList, type RowListOptions } from "./row-list.ts";

interface WaitingListOptions extends RowListOptions<WaitingRow> {
  /** For a host that also lists what was missed. Tab leads there. */
  missed?: { count(): number; show(): void };
  /** What Ctrl+X does, on a row that can be dismissed. */
  dismiss?(key: string): void;
  /** What `goTo` has to say about this row. */
  noticeFor?(key: string | undefined): string | undefined;
}

/** Who waits, the oldest first. */
export class WaitingList extends RowList<WaitingRow> {
  readonly #options: WaitingListOptions;
  #top = 0;

  constructor(options: WaitingListOptions) {
    super(options, inTurn);
    this.#options = options;
    options.keyboard.listsSecret = () => options.rows().some(({ secret }) => secret);
  }

  override take(stroke: Keystroke): void {
    super.take(stroke);
    const { missed, dismiss } = this.#options;
    const row = isKey(stroke, "ctrl+x") ? this.current : undefined;
    if (dismiss && row && isDismissible(row)) {
      this.dropText();
      dismiss(row.key);
    }
    if (!missed?.count() || !isKey(stroke, "tab")) return;
    this.dropText();
    missed.show();
  }

  draw(width: number, height: number): string[] {
    const { theme, back, missed, goTo, noticeFor, dismiss } = this.#options;
    const rows = this.listed();
    const count = this.#options.rows().length;
    const room = Math.max(8, width - 3);
    const told = noticeFor?.(this.focused?.key);
    const notice = [...(told ? wrapped(told, room, (line) => theme.fg("accent", line)) : []), ...this.typedLines(room)];
    const inView = Math.max(1, Math.floor((height - 2 - notice.length) / linesPerRow(room)));
    const at = rows.findIndex(({ key }) => key === this.focused?.key);
    this.rowsInView = inView;
    this.#top = Math.max(0, at - inView + 1, Math.min(this.#top, at, rows.length - inView));
    const shown = rows.slice(this.#top, this.#top + inView);
    const now = Date.now();
    const setting = { width: room, first: this.#top + 1, last: rows.length, cursor: this.focused?.key, now, theme };
    const lines = withArrows(
      waitingLines(shown, { ...setting, listed: rows }),
      room,
      this.#top > 0,
      this.#top + inView < rows.length,
      theme,
    );
    const times = shown.map(({ askedAt }) => askedAt);
    this.followAges(times, now);

    const canGoBack = back !== undefined && rows.some(({ key, isGone }) => key === this.#options.key && !isGone);
    const other = missed?.count() ? theme.fg("warning", `${missed.count()} missed (Tab)`) : "";
    const title = captioned(theme.fg("accent", theme.bold(`${count} waiting`)), other, width, theme);
    const row = this.current;
    const hints =
      row && this.saysGo
        ? goHints()
        : waitingHints({
            open: row && !row.isSilent,
            go: row && goTo !== undefined,
            dismiss: row && dismiss && isDismissible(row),
            back: canGoBack,
          });
    return this.framed(title, [...lines, ...notice], hints, width);
  }
}
