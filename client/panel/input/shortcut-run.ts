// A shortcut acts at once, but its letter or digit may be the start of a phrase. The text that follows tells.
import { KEY_TIMES } from "../../../protocol/key-times.ts";
import { isKey, type Keystroke, typedIn } from "./keystrokes.ts";

/** Shortcuts that were pressed at typing speed, and how the list stood before them. */
export interface ShortcutRun<Place> {
  text: string;
  lastAt: number;
  before: Place;
}

export const stillRunning = <Place>(
  run: ShortcutRun<Place> | undefined,
  now: number,
): ShortcutRun<Place> | undefined => (run && now - run.lastAt <= KEY_TIMES.typing ? run : undefined);

/** Only a letter or a digit begins a run. */
export function runWith<Place>(
  run: ShortcutRun<Place> | undefined,
  text: string,
  now: number,
  place: Place,
): ShortcutRun<Place> | undefined {
  if (run) return { ...run, text: run.text + text, lastAt: now };
  return /[\p{L}\p{N}]/u.test(text) ? { text, lastAt: now, before: place } : undefined;
}

/** People work a list with `jj`, `zJ`, `w2` and `1 3 `. Any other two characters in a row, such as `ja` or `2k`, are text. */
export function keepsToShortcuts(run: ShortcutRun<unknown> | undefined, next: string): boolean {
  const pair = `${run?.text.at(-1) ?? " "}${next}`.normalize("NFKC");
  return /^(?: .|.[ JK]|\D[jk]|(\D)\1|w\d)$/.test(pair);
}

/** What is typed at a list that has no editor of the sidecar's: the list of who waits, or a host's dialog. */
export class TypedLine<Place> {
  text = "";
  /** The cursor's place before the text began. */
  before: Place | undefined;
  #run: ShortcutRun<Place> | undefined;

  /** Returns whether the key changed the text. If not, it is the list's own. */
  take(stroke: Keystroke, isShortcut: boolean, cursor: Place): boolean {
    const now = performance.now();
    const run = stillRunning(this.#run, now);
    const typed = typedIn(stroke);
    this.#run = undefined;
    if (typed === undefined) {
      const erases = this.text !== "" && isKey(stroke, "backspace");
      if (erases) this.text = [...this.text].slice(0, -1).join("");
      return erases;
    }
    if (!this.text && (isShortcut || typed === " ") && keepsToShortcuts(run, typed)) {
      this.#run = runWith(run, typed, now, cursor);
      return false;
    }
    if (!this.text) this.before = run ? run.before : cursor;
    this.text += (run?.text ?? "") + typed;
    return true;
  }

  /** Returns the text that it held. */
  clear(): string {
    const { text } = this;
    this.text = "";
    return text;
  }
}
