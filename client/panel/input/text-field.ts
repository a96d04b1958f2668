import { CURSOR_MARKER, Editor, type TUI } from "@mariozechner/pi-tui";
import { LIMITS } from "../../../protocol/constants.ts";
import type { Editor as EditorView } from "../../../protocol/schemas/view.ts";
import { unstyled } from "../draw/columns.ts";
import { NOTHING, signsOnly, withOriginals, withSigns } from "./control-characters.ts";
import { typedBy } from "./keystrokes.ts";

/** Past either, pi-tui shows a paste as a marker. */
const INLINE_PASTE = { lines: 10, characters: 1000 };
/** pi-tui lays out all of its text for each key, so a longer text reopens as a marker too. */
const INLINE_TEXT_CHARACTERS = 20_000;
/** Below this, pi-tui's editor never finishes wrapping a wide character. */
const MIN_WIDTH = 4;
const BACKSPACE = "\x7f";

const UNSTYLED = {
  borderColor: unstyled,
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
  cursorLine: number;
}

/** pi-tui's editor without its borders, and true to what was pasted. */
export class TextField {
  readonly id: number;
  readonly startingText: string;
  readonly #editor: Editor;
  readonly #isOneLine: boolean;

  constructor(tui: TUI, { id, field, text: cleaned, exactText }: EditorView) {
    const text = exactText === undefined ? cleaned : Buffer.from(exactText, "base64").toString();
    this.id = id;
    this.startingText = text;
    this.#isOneLine = field === "filter";
    this.#editor = new Editor(tui, UNSTYLED);
    this.#editor.disableSubmit = true;
    // So that it always marks the line with the cursor.
    this.#editor.focused = true;
    if (text.length > INLINE_TEXT_CHARACTERS) this.#insertMarker(text);
    else this.#editor.setText(withSigns(text));
  }

  get text(): string {
    return withOriginals(this.#editor.getExpandedText());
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
    if (this.#isOneLine || this.#editor.getLines()[line]?.[col - 1] !== "\\") return false;
    this.#editor.handleInput(BACKSPACE);
    this.breakLine();
    return true;
  }

  /** False when the text would grow too large, and nothing was pasted. */
  paste(pasted: string): boolean {
    const text = this.#isOneLine ? pasted.replace(/\s+/g, " ") : pasted;
    const whole = this.text + text;
    // Control characters take six bytes each in a frame.
    const fitsFrame = (): boolean => Buffer.byteLength(JSON.stringify(whole)) < LIMITS.frameBytes - LIMITS.pasteBytes;
    if (Buffer.byteLength(whole) > LIMITS.pasteBytes || !fitsFrame()) return false;
    if (text.length > INLINE_PASTE.characters || text.split("\n").length > INLINE_PASTE.lines) this.#insertMarker(text);
    else this.#editor.insertTextAtCursor(withSigns(text));
    return true;
  }

  draw(width: number, focused: boolean): FieldLines & { isEmpty: boolean } {
    const bordered = this.#editor.render(Math.max(MIN_WIDTH, width));
    const lines = bordered.slice(1, -1).map((line) => signsOnly(line).trimEnd());
    const cursorLine = lines.findIndex((line) => line.includes(CURSOR_MARKER));
    const shown = focused ? lines : lines.map((line) => line.replace(CURSOR_MARKER, ""));
    return { lines: shown, cursorLine: Math.max(0, cursorLine), isEmpty: this.#editor.getText() === "" };
  }

  #insertMarker(text: string): void {
    // pi-tui puts a space before a paste that starts like a path.
    const start = /^[/~.]/.test(text) ? NOTHING : "";
    this.#editor.handleInput(`\x1b[200~${start}${withSigns(text)}\x1b[201~`);
  }
}
