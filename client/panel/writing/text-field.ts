import { type AutocompleteProvider, CURSOR_MARKER, Editor, getKeybindings, type TUI } from "@mariozechner/pi-tui";
import { LIMITS } from "../../../protocol/constants.ts";
import type { Editor as EditorView } from "../../../protocol/schemas/view.ts";
import { unstyled } from "../draw/columns.ts";
import { typedBy } from "../input/keystrokes.ts";
import { NOTHING, signsOnly, withOriginals, withSigns } from "./control-characters.ts";
import { mentionBefore } from "./file-completion.ts";

/** pi-tui shows a paste as a marker if it exceeds either limit. */
const INLINE_PASTE = { lines: 10, characters: 1000 };
/** pi-tui lays out all of its text for each key, so a longer text reopens as a marker too. */
const INLINE_TEXT_CHARACTERS = 20_000;
/** Below this, pi-tui's editor never finishes wrapping a wide character. */
const MIN_WIDTH = 4;
const BACKSPACE = "\x7f";
const REVERSE = "\x1b[7m";
/** What pi-tui puts before the chosen completion. */
const CHOSEN = "→";
const COMPLETION_KEYS = [
  "tui.input.tab",
  "tui.select.confirm",
  "tui.select.cancel",
  "tui.select.up",
  "tui.select.down",
] as const;

export const TOO_LARGE = "a text may be 1 MiB at most";

/** Control characters take six bytes each in a frame. */
export const canBeSent = (text: string): boolean =>
  Buffer.byteLength(text) <= LIMITS.pasteBytes &&
  Buffer.byteLength(JSON.stringify(text)) < LIMITS.frameBytes - LIMITS.pasteBytes;

const UNSTYLED = {
  // Text is padded to the width, so the borders are the only empty lines.
  borderColor: () => "",
  selectList: {
    selectedPrefix: unstyled,
    selectedText: unstyled,
    description: unstyled,
    scrollInfo: unstyled,
    noMatch: unstyled,
  },
};

export interface FieldLines {
  lines: string[];
  /** The index of the line with the cursor, which must be kept in view. */
  cursorLine: number;
  isCompleting?: boolean;
}

/** pi-tui's editor without its borders, and true to what was pasted. */
export class TextField {
  readonly id: number;
  readonly startingText: string;
  /** As last drawn. */
  hasSeveralLines = false;
  readonly #editor: Editor;
  readonly #isOneLine: boolean;
  readonly #isSecret: boolean;
  /** The text just after a backslash at its end became a line break. */
  #brokenText: string | undefined;

  constructor(
    tui: TUI,
    { id, field, text: cleaned, exactText, secret = false }: EditorView,
    completion?: AutocompleteProvider,
  ) {
    const text = exactText === undefined ? cleaned : Buffer.from(exactText, "base64").toString();
    this.id = id;
    this.startingText = text;
    this.#isOneLine = field === "filter";
    this.#isSecret = secret;
    this.#editor = new Editor(tui, UNSTYLED);
    this.#editor.disableSubmit = true;
    // The editor marks the cursor's line only while it is focused, and that line is always needed.
    this.#editor.focused = true;
    if (completion) this.#editor.setAutocompleteProvider(completion);
    this.replace(text);
  }

  get text(): string {
    return withOriginals(this.#editor.getExpandedText());
  }

  /** With nothing written on the line that a backslash opened, that backslash was text, as in `C:\tmp\`. */
  get textToSave(): string {
    const { text } = this;
    return text === this.#brokenText ? `${text.slice(0, -1)}\\` : text;
  }

  replace(text: string): void {
    const isLong = text.length > INLINE_TEXT_CHARACTERS;
    this.#editor.setText(isLong ? "" : withSigns(text));
    if (isLong) this.#insertMarker(text);
  }

  /** Whether the key is for the list of files. That closes a moment after the cursor has left the `@` word. */
  completesWith(data: string): boolean {
    if (!this.#editor.isShowingAutocomplete()) return false;
    const { line, col } = this.#editor.getCursor();
    const isAtMention = mentionBefore(this.#editor.getLines(), line, col) !== undefined;
    return isAtMention && COMPLETION_KEYS.some((binding) => getKeybindings().matches(data, binding));
  }

  press(data: string): void {
    const character = typedBy(data);
    if (character !== undefined) this.#editor.handleInput(withSigns(character));
    else this.#editor.handleInput(data);
    if (this.#isOneLine && this.#editor.getLines().length > 1) {
      this.#editor.setText(this.#editor.getLines().join(""));
    }
  }

  breakLine(): void {
    this.#editor.insertTextAtCursor("\n");
  }

  /** As in pi, Enter after a backslash puts a line break in its place. False when there is none before the cursor. */
  breakLineAtBackslash(): boolean {
    const { line, col } = this.#editor.getCursor();
    if (this.#isOneLine || this.#isSecret || this.#editor.getLines()[line]?.[col - 1] !== "\\") return false;
    this.#brokenText = this.text.endsWith("\\") ? `${this.text.slice(0, -1)}\n` : undefined;
    this.#editor.handleInput(BACKSPACE);
    this.breakLine();
    return true;
  }

  /** False when the text would grow too large, and nothing was pasted. */
  paste(pasted: string): boolean {
    const text = this.#isOneLine ? pasted.replace(/\s+/g, " ") : pasted;
    if (!canBeSent(this.text + text)) return false;
    if (text.length > INLINE_PASTE.characters || text.split("\n").length > INLINE_PASTE.lines) this.#insertMarker(text);
    else this.#editor.insertTextAtCursor(withSigns(text));
    return true;
  }

  draw(width: number, focused: boolean): FieldLines & { isEmpty: boolean } {
    const room = Math.max(MIN_WIDTH, width);
    const all = this.#isSecret ? ["", this.#masked(room), ""] : this.#editor.render(room);
    const border = all.lastIndexOf("");
    const [text, files] = [all.slice(1, border), all.slice(border + 1)];
    const lines = [...text, ...files].map((line) => signsOnly(line).trimEnd());
    const isCompleting = files.length > 0;
    this.hasSeveralLines = text.length > 1;
    const cursorLine = isCompleting
      ? text.length + files.findIndex((line) => line.startsWith(CHOSEN))
      : text.findIndex((line) => line.includes(CURSOR_MARKER));
    const shown = focused ? lines : lines.map((line) => line.replace(CURSOR_MARKER, ""));
    return { lines: shown, cursorLine: Math.max(0, cursorLine), isCompleting, isEmpty: this.#editor.getText() === "" };
  }

  /** One line, with a dot for each character that there is room for. */
  #masked(width: number): string {
    const { line, col } = this.#editor.getCursor();
    const lines = this.#editor.getLines();
    const count = (parts: (string | undefined)[]): number => [...withOriginals(parts.join("\n"))].length;
    const dots = Math.min(count(lines), width - 1);
    const after = Math.min(dots, count([lines[line]?.slice(col), ...lines.slice(line + 1)]));
    const cursor = `${CURSOR_MARKER}${REVERSE}${after > 0 ? "•" : " "}\x1b[0m`;
    return "•".repeat(dots - after) + cursor + "•".repeat(Math.max(0, after - 1));
  }

  #insertMarker(text: string): void {
    // pi-tui puts a space before a paste that starts like a path.
    const start = /^[/~.]/.test(text) ? NOTHING : "";
    this.#editor.handleInput(`\x1b[200~${start}${withSigns(text)}\x1b[201~`);
  }
}
