import { messageOf } from "../../protocol/wire/errors.ts";
import { readEntry, setAside, writeEntry, writeEntryAtExit } from "./files.ts";
import type { Entry } from "./format.ts";
import { unlessSlow } from "./slow-disk.ts";

const WRITE_DELAY_MS = 100;
/** Entries that the disk would not take stay in memory, so that resuming and reopening still work. */
const REFUSED_KEPT = 20;
const SPARED_KEPT = 1000;

export interface WriterEvents {
  failed(cause: string): void;
  slow(): void;
  /** The disk has this entry as it last was, or has refused it. */
  done(id: string): void;
}

/**
 * Whether `entry` may replace a file that was unreadable when the entry began. Any ending replaces an older ending,
 * which would otherwise be delivered later.
 */
const supersedes = ({ askedAt, ending }: Entry, older: Entry): boolean =>
  askedAt === older.askedAt || ending === "submitted" || Boolean(ending && older.ending);

/** Writes entries in the background, one at a time, and holds each until the disk has it. */
export class Writer {
  readonly #events: WriterEvents;
  readonly #giveUp: AbortSignal;
  readonly #delayMs: number;
  readonly #due = new Map<string, Entry>();
  readonly #refused = new Map<string, Entry>();
  /** Those of `#due` that somebody waits for. */
  readonly #urgent = new Set<string>();
  readonly #spared = new Set<string>();
  #timer: NodeJS.Timeout | undefined;
  #wait: { saved: Promise<void>; end(): void } | undefined;
  #isWriting = false;
  #isSlow = false;
  #isFailing = false;

  constructor(events: WriterEvents, giveUp: AbortSignal, delayMs = WRITE_DELAY_MS) {
    this.#delayMs = delayMs;
    this.#events = events;
    this.#giveUp = giveUp;
  }

  /** Resolves once what was saved with `saveNow` is on disk, or the disk has proved slow or unwritable. */
  get saved(): Promise<void> | undefined {
    return this.#wait?.saved;
  }

  unwritten(id: string): Entry | undefined {
    return this.#due.get(id) ?? this.#refused.get(id);
  }

  isDue(id: string): boolean {
    return this.#due.has(id);
  }

  isSpared(id: string): boolean {
    return this.#spared.has(id);
  }

  /**
   * Protects a file that could not be read. It is replaced only after a successful read, by an entry that supersedes
   * it.
   */
  spare(id: string, isSpared: boolean): void {
    if (isSpared) this.#spared.add(id);
    else this.#spared.delete(id);
    for (const old of [...this.#spared].slice(0, -SPARED_KEPT)) this.#spared.delete(old);
  }

  /** Writes a moment later, off the path of the key press. */
  saveSoon(id: string, entry: Entry): void {
    this.#due.set(id, entry);
    this.#timer ??= setTimeout(() => this.#start(), this.#delayMs);
  }

  saveNow(id: string, entry: Entry): void {
    this.#due.set(id, entry);
    this.#urgent.add(id);
    if (!this.#isSlow) this.#wait ??= this.#beginWait();
    this.#start();
  }

  /** Makes all that is due urgent. The order stays, so drafts reach the disk before their old entry is dismissed. */
  hurry(): void {
    for (const [id, entry] of this.#due) this.saveNow(id, entry);
  }

  /** Blocks, so it is only for the process's exit. */
  flushAtExit(): void {
    for (const [id, entry] of new Map([...this.#refused, ...this.#due])) {
      try {
        if (!this.#spared.has(id)) writeEntryAtExit(id, entry);
      } catch (error) {
        this.#fail(error);
      }
    }
  }

  #beginWait(): { saved: Promise<void>; end(): void } {
    let end = (): void => {};
    const written = new Promise<void>((resolve) => {
      end = resolve;
    });
    const saved = this.#watch(written).then(() => {});
    return { saved, end };
  }

  /** Resolves with whether the work was done in time. */
  async #watch(work: Promise<void>): Promise<boolean> {
    if ((await unlessSlow(work, this.#giveUp)) !== "slow") return true;
    this.#isSlow = true;
    this.#endWait();
    this.#events.slow();
    return false;
  }

  #endWait(): void {
    this.#wait?.end();
    this.#wait = undefined;
  }

  #start(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (!this.#isWriting) void this.#writeAll();
  }

  async #writeAll(): Promise<void> {
    this.#isWriting = true;
    for (let next = this.#next(); next; next = this.#next()) {
      const [id, entry] = next;
      const writing = this.#write(id, entry);
      if (await this.#watch(writing)) this.#isSlow = false;
      await writing;
      const newest = this.#due.get(id);
      this.#due.delete(id);
      // One that changed meanwhile goes to the back, so that steady typing starves no other.
      if (newest && newest !== entry) this.#due.set(id, newest);
      else this.#urgent.delete(id);
      this.#events.done(id);
      if (this.#urgent.size === 0) this.#endWait();
    }
    this.#isWriting = false;
  }

  #next(): [string, Entry] | undefined {
    const due = [...this.#due];
    return due.find(([id]) => this.#urgent.has(id)) ?? due[0];
  }

  async #write(id: string, entry: Entry): Promise<void> {
    try {
      if (!this.#spared.has(id) || (await this.#mayReplace(id, entry))) {
        await writeEntry(id, entry);
        this.#refused.delete(id);
        this.#isFailing = false;
        return;
      }
    } catch (error) {
      this.#fail(error);
    }
    this.#refused.delete(id);
    this.#refused.set(id, entry);
    for (const old of [...this.#refused.keys()].slice(0, -REFUSED_KEPT)) this.#refused.delete(old);
  }

  /** Looks at a spared file again. False when it must stay. */
  async #mayReplace(id: string, entry: Entry): Promise<boolean> {
    const reading = await readEntry(id);
    if (reading.kind === "unavailable" || (reading.kind === "found" && !supersedes(entry, reading.stored)))
      return false;
    if (reading.kind === "damaged") await setAside(reading.path);
    this.#spared.delete(id);
    return true;
  }

  #fail(error: unknown): void {
    if (!this.#isFailing) this.#events.failed(messageOf(error));
    this.#isFailing = true;
  }
}
