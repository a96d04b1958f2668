import type { Theme } from "@mariozechner/pi-coding-agent";
import { getKeybindings, matchesKey, truncateToWidth, wrapTextWithAnsi } from "@mariozechner/pi-tui";

/** Two borders and the hints. */
const FRAME_ROWS = 3;
const MARGIN = 2;

/**
 * Shows what a dialog has no room for in the dialog's own place, a page for each Tab. Full-screen pi has no scrollback,
 * and under a tall dialog its transcript is one row.
 */
export class DialogReader {
  readonly #text: string;
  readonly #theme: Theme;
  /** The first line in view. None while the dialog shows. */
  #top: number | undefined;
  #drawn = { lines: 0, room: 1 };

  constructor(text: string, theme: Theme) {
    this.#text = text;
    this.#theme = theme;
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

  /** In place of the lines of `dialog`, which has a blank one above its lower border. */
  draw(dialog: string[], width: number, rows: number): string[] {
    const hints = (...pairs: [key: string, does: string][]): string => {
      const parts = pairs.map(([key, does]) => `${this.#theme.fg("dim", key)} ${this.#theme.fg("muted", does)}`);
      return truncateToWidth(` ${parts.join("  ")}`, width, "");
    };
    const border = dialog.slice(-1);
    if (this.#top === undefined) {
      return [...dialog.slice(0, dialog.at(-2) === "" ? -2 : -1), hints(["tab", "read the rest"]), ...border];
    }
    const lines = wrapTextWithAnsi(this.#text, Math.max(width - MARGIN, 2));
    const room = Math.max(rows - FRAME_ROWS, 1);
    this.#drawn = { lines: lines.length, room };
    this.#top = Math.max(0, Math.min(this.#top, lines.length - room));
    const end = Math.min(this.#top + room, lines.length);
    return [
      ...border,
      ...lines.slice(this.#top, end).map((line) => truncateToWidth(` ${line}`, width, "")),
      hints(
        ["tab", end < lines.length ? "more" : "back"],
        ["↑↓", `scroll (${end}/${lines.length})`],
        ["escape", "back"],
      ),
      ...border,
    ];
  }
}
