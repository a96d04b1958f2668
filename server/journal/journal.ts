import { messageOf } from "../../protocol/errors.ts";
import { journalDirectory } from "../../protocol/paths.ts";
import { pathOf, prune, readEntry, setAside, writeEntry } from "./files.ts";
import type { Entry } from "./format.ts";

const WRITE_DELAY_MS = 100;
const ENDINGS_BETWEEN_PRUNES = 50;
/** Entries that the disk would not take stay in memory, so that resuming and reopening still work. */
const UNWRITTEN_KEPT = 20;

/** Keeps questionnaires on disk. It never throws: a fault costs a warning, not the question. */
export class Journal {
  readonly #warn: (message: string) => void;
  readonly #due = new Map<string, Entry>();
  readonly #unwritten = new Map<string, Entry>();
  #timer: NodeJS.Timeout | undefined;
  #endings = 0;
  #warned = false;

  constructor(warn: (message: string) => void) {
    this.#warn = warn;
  }

  load(id: string): Entry | undefined {
    const held = this.#due.get(id) ?? this.#unwritten.get(id);
    if (held) return held;
    const reading = readEntry(pathOf(id));
    if (reading.kind === "unreadable") {
      const path = setAside(pathOf(id));
      this.#warn(`A saved questionnaire can't be read (${reading.cause}), so it starts afresh. The file is ${path}`);
    }
    return reading.kind === "entry" ? reading.entry : undefined;
  }

  /** Writes a moment later, off the path of the key press. */
  saveSoon(id: string, entry: Entry): void {
    this.#due.set(id, entry);
    this.#timer ??= setTimeout(() => this.flush(), WRITE_DELAY_MS);
  }

  saveNow(id: string, entry: Entry): void {
    this.#due.delete(id);
    this.#unwritten.delete(id);
    try {
      writeEntry(pathOf(id), entry);
      this.#warned = false;
    } catch (error) {
      this.#unwritten.set(id, entry);
      for (const old of [...this.#unwritten.keys()].slice(0, -UNWRITTEN_KEPT)) this.#unwritten.delete(old);
      if (this.#warned) return;
      this.#warned = true;
      this.#warn(
        `Drafts can't be saved in ${journalDirectory()} (${messageOf(error)}). Questions still work, but a crash ` +
          "would lose them. Fix that folder, or name another in ASK_SIDECAR_STATE_DIR.",
      );
    }
  }

  flush(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    for (const [id, entry] of this.#due) this.saveNow(id, entry);
  }

  /** Call it after an ending, when nobody waits on the sidecar. */
  tidy(): void {
    if (this.#endings++ % ENDINGS_BETWEEN_PRUNES !== 0) return;
    try {
      prune();
    } catch {
      // A folder that can't be pruned can't be written either, and that has its warning.
    }
  }
}
