// What is drawn into pi's dialogs: typed text, a list that is too tall, and the text that a dialog has no room for.
import { rawKeyHint, type Theme } from "@mariozechner/pi-coding-agent";
import { getKeybindings, matchesKey, truncateToWidth, wrapTextWithAnsi } from "@mariozechner/pi-tui";
import type { DialogList, HostDialog } from "../../client/panel/dialog-keys.ts";
import { cleanText, clipStart } from "../../protocol/clean-text.ts";
import type { openDialog, TallList } from "../compat/pi-dialogs.ts";

/** The cursor's row, one of its neighbours, and the count. */
const FEWEST_ROWS = 3;
/** Two borders and the hints. */
const FRAME_ROWS = 3;
const MARGINS = { list: 4, text: 2 };

const typingHint = ({ ownAnswer }: { ownAnswer?: number }): string =>
  ownAnswer === undefined ? "Type an option's name to pick it" : "Type an option's name, or your own answer";

/** In the place of the blank line above the dialog's lower border. */
const withLastLine = (dialog: string[], line: string): string[] =>
  line ? [...dialog.slice(0, dialog.at(-2) === "" ? -2 : -1), line, ...dialog.slice(-1)] : dialog;

/** The end of what has been typed at the list, or else `hint`. */
function drawTyped(typed: string, hint: string, width: number, theme: Theme): string {
  const text = clipStart(typed.split("\n").map(cleanText).join(" "), Math.max(1, width - MARGINS.list));
  return truncateToWidth(
    typed ? ` ${theme.fg("accent", "›")} ${text}` : hint && ` ${theme.fg("dim", hint)}`,
    width,
    "",
  );
}

/** pi's list in fewer rows: one for each option, and those left over for the cursor's. If need be, it scrolls. */
function drawShortList({ options, cursor, width, rows }: TallList, theme: Theme): string[] {
  const room = Math.max(rows, FEWEST_ROWS);
  const columns = Math.max(width - MARGINS.list, 2);
  const scrolls = options.length > room;
  const count = scrolls ? room - 1 : options.length;
  const first = Math.max(0, Math.min(cursor - Math.floor(count / 2), options.length - count));
  const lines = options.slice(first, first + count).flatMap((option, index) => {
    if (first + index !== cursor) return `   ${theme.fg("text", truncateToWidth(option, columns, "…"))}`;
    const wrapped = wrapTextWithAnsi(option, columns);
    const last = scrolls ? 0 : room - count;
    if (wrapped.length > last + 1) wrapped.push(truncateToWidth(wrapped.splice(last).join(" "), columns, "…"));
    return wrapped.map((line, row) => theme.fg("accent", `${row === 0 ? " → " : "   "}${line}`));
  });
  if (scrolls) lines.push(theme.fg("muted", `   (${cursor + 1}/${options.length})`));
  return lines.map((line) => truncateToWidth(line, width, ""));
}

/**
 * Shows what a dialog has no room for in the dialog's own place, a page for each Tab. Full-screen pi has no scrollback,
 * and under a tall dialog its transcript is one row.
 */
class DialogReader {
  readonly #text: string;
  /** The first line in view. None while the dialog shows. */
  #top: number | undefined;
  #drawn = { lines: 0, room: 1 };

  constructor(text: string) {
    this.#text = text;
  }

  /** False for a key that is the dialog's. Enter and Escape only bring the dialog back, since it was not in view. */
  take(data: string): boolean {
    const top = this.#top;
    if (top === undefined) {
      if (matchesKey(data, "tab")) this.#top = 0;
      return this.#top !== undefined;
    }
    const keys = getKeybindings();
    const { lines, room } = this.#drawn;
    if (matchesKey(data, "tab")) this.#top = top + room < lines ? top + room : undefined;
    else if (matchesKey(data, "shift+tab")) this.#top = Math.max(0, top - room);
    else if (keys.matches(data, "tui.select.down")) this.#top = top + 1;
    else if (keys.matches(data, "tui.select.up")) this.#top = Math.max(0, top - 1);
    else {
      this.#top = undefined;
      return data === "\n" || keys.matches(data, "tui.select.confirm") || keys.matches(data, "tui.select.cancel");
    }
    return true;
  }

  /** In place of the lines of `dialog`. */
  draw(dialog: string[], width: number, rows: number): string[] {
    const row = (text: string): string => truncateToWidth(` ${text}`, width, "");
    const border = dialog.slice(-1);
    if (this.#top === undefined) return withLastLine(dialog, row(rawKeyHint("tab", "read the rest")));
    const lines = wrapTextWithAnsi(this.#text, Math.max(width - MARGINS.text, 2));
    const room = Math.max(rows - FRAME_ROWS, 1);
    this.#drawn = { lines: lines.length, room };
    this.#top = Math.max(0, Math.min(this.#top, lines.length - room));
    const end = Math.min(this.#top + room, lines.length);
    const hints = [
      rawKeyHint("tab", end < lines.length ? "more" : "back"),
      rawKeyHint("↑↓", `scroll (${end}/${lines.length})`),
      rawKeyHint("escape", "back"),
    ];
    return [...border, ...lines.slice(this.#top, end).map(row), row(hints.join("  ")), ...border];
  }
}

type PiDialog = ReturnType<typeof openDialog>["dialog"];

/** `overflow` is the text that the dialog has no room for, if any. */
export function drawInto(dialog: PiDialog, list: DialogList | undefined, overflow: string, theme: Theme): HostDialog {
  const hint = list?.typing && !overflow ? typingHint(list.typing) : "";
  const reader = overflow ? new DialogReader(overflow) : undefined;
  let typed = "";
  dialog.shortenList((tall) => drawShortList(tall, theme));
  const isDrawn = dialog.drawOver((own, width, rows) => {
    const lines = withLastLine(own, drawTyped(typed, hint, width, theme));
    return reader?.draw(lines, width, rows) ?? lines;
  });
  function showTyped(text: string): boolean {
    typed = text;
    return isDrawn;
  }
  return Object.assign(dialog, { showTyped, scroll: (data: string) => isDrawn && reader?.take(data) === true });
}
