import { holdsInput } from "../../protocol/answers/sheet.ts";
import type { Call } from "../../protocol/schemas/call.ts";
import { FIX_THE_FOLDER, journalDirectory } from "../../protocol/state-folder/folders.ts";
import { isOpenIn } from "../../protocol/state-folder/is-running.ts";
import { prune } from "../../protocol/state-folder/pruning.ts";
import type { FileReading } from "../../protocol/state-folder/stored-file.ts";
import { EntryClaims } from "./entry-claims.ts";
import { isClosed, readEntry, savedAtOfEntry, setAside } from "./files.ts";
import type { Entry } from "./format.ts";
import { type Recalled, recall } from "./same-questions.ts";
import { unlessSlow } from "./slow-disk.ts";
import { storedEntry } from "./stored-entry.ts";
import { Writer } from "./writer.ts";

const ENDINGS_BETWEEN_PRUNES = 50;
const RECENT_KEPT = 20;
/** A host kills a sidecar that takes a second to shut down. */
const CLOSING_MS = 200;
/** Less than a day, so that a nightly job never acts on the answer to the run before. */
const OLD_MS = 12 * 60 * 60 * 1000;

/** An id becomes a file's name, and may come from a screen. */
const ENTRY_ID = /^[0-9a-f]{32}$/;
type MaybeId = string | undefined;

export interface Lookup {
  id?: string;
  entry?: Entry;
  /** The file may hold more, and could not be read. */
  isUnread?: boolean;
  /** An asker waits for it in another sidecar, which alone may change it. */
  isOpenElsewhere?: boolean;
  /** Another sidecar has given its result to an asker, which has yet to take it. */
  isAwaitedElsewhere?: boolean;
  /** It was saved so long ago that the person may no longer mean its answers. */
  isOld?: boolean;
}

interface JournalEvents {
  warn(message: string): void;
  /**
   * No screen may hear of the change that is being saved until `saved` resolves, which takes a second at most. With
   * `closedId` the change is that questionnaire's ending. Its sync is slow, so only the screens that show it wait.
   */
  waiting(saved: Promise<void>, closedId: string | undefined): void;
  /** The disk now has a new entry with this id in the place of a stored one. */
  replaced(id: string): void;
  /** How long `saveSoon` gathers changes. */
  writeDelayMs?: number;
}

/** Keeps questionnaires on disk. A fault or a slow disk costs a warning, not the question. */
export class Journal {
  readonly #warn: (message: string) => void;
  readonly #waiting: JournalEvents["waiting"];
  readonly #closing = new AbortController();
  readonly #writer: Writer;
  readonly #claims = new EntryClaims((id) => this.#writer.isDue(id));
  /** What was last saved, and its number among all saves. */
  readonly #recent = new Map<string, { entry: Entry; number: number }>();
  readonly #replacing = new Set<string>();
  #saves = 0;
  #lastStep: Promise<unknown> | undefined;
  #endings = 0;
  #warnedOfSlowness = false;

  constructor({ warn, waiting, replaced, writeDelayMs }: JournalEvents) {
    this.#warn = warn;
    this.#waiting = waiting;
    const failed = (cause: string): void =>
      warn(
        `Drafts can't be saved in ${journalDirectory()} (${cause}). Questions still work, but a crash would lose ` +
          `them. ${FIX_THE_FOLDER}`,
      );
    const done = (id: string): void => {
      this.#claims.releaseIfIdle(id);
      if (this.#replacing.delete(id)) replaced(id);
    };
    this.#writer = new Writer({ failed, done, slow: () => this.#warnOfSlowness() }, this.#closing.signal, writeDelayMs);
  }

  /** Resolves once all that went to `saveNow` is on disk, or the disk has proved slow or unwritable. */
  async saved(): Promise<void> {
    await this.#writer.saved;
  }

  /**
   * Looks up `ids` and runs `step` with what it finds. Reads overlap, but steps run in the order of these calls, and
   * at once when there is nothing to wait for. What is no id finds nothing.
   */
  inOrder<T>(ids: (MaybeId | Promise<MaybeId>)[], step: (found: Lookup[]) => T | Promise<T>): T | Promise<T> {
    if (ids.length === 0 && !this.#lastStep) return step([]);
    const lookups = Promise.all(ids.map(async (id) => this.#claimAndLookUp(await id)));
    const ran = Promise.all([lookups, this.#lastStep]).then(([found]) => {
      try {
        // In a box, so that the next step does not wait for a promise that this one returns.
        return { value: step(found.map(({ now }) => now())) };
      } finally {
        for (const { id } of found) if (id) this.#claims.leave(id);
      }
    });
    const finish = (): void => {
      if (this.#lastStep === last) this.#lastStep = undefined;
    };
    const last = ran.then(finish, finish);
    this.#lastStep = last;
    return ran.then(({ value }) => value);
  }

  /** Saves what `change` makes of an entry that no other sidecar has open. Resolves with whether it made anything. */
  async update(id: string, change: (entry: Entry) => Entry | undefined): Promise<boolean> {
    const isChanged = await this.inOrder([id], ([{ entry, isOpenElsewhere } = {}]) => {
      const changed = entry && !isOpenElsewhere ? change(entry) : undefined;
      if (changed) this.saveNow(id, changed);
      return changed !== undefined;
    });
    await this.saved();
    return isChanged;
  }

  /** Looks up the earlier answers and drafts of these questions. On a slow disk, it gives up and finds nothing. */
  async recall(
    call: Call,
    folder: string | undefined,
    same: Entry["same"],
    isOpen: (id: string) => boolean,
  ): Promise<Recalled> {
    const entry = async (id: string): Promise<Entry | undefined> => {
      const reading = await readEntry(id);
      return reading.kind === "found" ? reading.stored : undefined;
    };
    const recalled = await unlessSlow(recall(call, folder, same, { entry, isOpen }), this.#closing.signal);
    return recalled === "slow" ? { lastTimes: [] } : recalled;
  }

  /** Resolves once no step so far waits for the disk, to read or to write. */
  async settled(): Promise<void> {
    await this.#lastStep;
    await this.saved();
  }

  /** Call it when a questionnaire opens, so that its state does not replace a file that could not be read. */
  begin(id: string, { entry, isUnread = false }: Lookup): void {
    if (entry) this.#replacing.add(id);
    this.#writer.spare(id, isUnread);
  }

  saveSoon(id: string, entry: Entry): void {
    this.#writer.saveSoon(id, this.#remember(id, entry));
  }

  /** As `saveSoon`, and `replaced` follows. */
  replaceSoon(id: string, entry: Entry): void {
    this.#replacing.add(id);
    this.saveSoon(id, entry);
  }

  saveNow(id: string, entry: Entry): void {
    this.#writer.saveNow(id, this.#remember(id, entry));
    // An entry that ends at once would otherwise be listed as missed beside the one that it replaces.
    if (isClosed(entry) && this.#replacing.size > 0) this.#writer.hurry();
    const { saved } = this.#writer;
    if (saved) this.#waiting(saved, isClosed(entry) ? id : undefined);
  }

  /** Call it after an ending, when nobody waits on the sidecar. */
  tidy(): void {
    if (this.#endings++ % ENDINGS_BETWEEN_PRUNES === 0) void prune();
  }

  /** After a short delay, releases everyone who waits for the disk. The writes themselves go on. */
  close(): void {
    setTimeout(() => this.#closing.abort(), CLOSING_MS).unref();
  }

  flushAtExit(): void {
    this.#writer.flushAtExit();
  }

  /** Returns the entry as it is stored. */
  #remember(id: string, live: Entry): Entry {
    const entry = storedEntry(live);
    this.#recent.delete(id);
    this.#recent.set(id, { entry, number: ++this.#saves });
    // Nothing is forgotten while a step waits, since that step may need any recent entry.
    if (this.#lastStep || this.#recent.size <= RECENT_KEPT) return entry;
    for (const old of [...this.#recent.keys()].slice(0, -RECENT_KEPT)) this.#recent.delete(old);
    return entry;
  }

  /** Resolves with a function, since an earlier step may save the entry between the read and its use. */
  async #claimAndLookUp(id: MaybeId): Promise<{ id?: string; now(): Lookup }> {
    if (id === undefined || !ENTRY_ID.test(id)) return { now: () => ({}) };
    const savesBefore = this.#saves;
    const isOurs = await unlessSlow(this.#claims.enter(id), this.#closing.signal);
    const now = await this.#lookUp(id, savesBefore);
    return { id, now: () => ({ ...now(), id, ...(!isOurs && { isOpenElsewhere: true }) }) };
  }

  async #lookUp(id: string, savesBefore: number): Promise<() => Lookup> {
    const inMemory = (entry: Entry): Lookup => ({ entry, isUnread: this.#writer.isSpared(id) });
    const held = this.#writer.unwritten(id);
    // A file that could not be read is tried again, unless the person has entered something since.
    const prefersFile = !held || (this.#writer.isSpared(id) && !held.ending && !holdsInput(held));
    const reading = prefersFile ? await unlessSlow(this.#read(id), this.#closing.signal) : undefined;
    const found = typeof reading === "object" && reading.kind === "found" && (await this.#dated(id, reading.stored));
    return () => {
      const recent = this.#recent.get(id);
      if (recent && recent.number > savesBefore) return inMemory(recent.entry);
      if (reading === "slow") this.#warnOfSlowness();
      else if (found) return found;
      else if (reading && reading.kind !== "unavailable") return {};
      const known = held ?? recent?.entry;
      if (known) return inMemory(known);
      if (typeof reading === "object") {
        this.#warn(
          `A saved questionnaire can't be read just now (${reading.cause}), so its drafts are not shown, and new ones ` +
            `may not be saved. The file is left as it is: ${reading.path}`,
        );
      }
      return { isUnread: true };
    };
  }

  /**
   * Adds what follows from the file's age. If the disk is too slow to give the age, the answers count as old, and the
   * file as fresh when judging whether another sidecar has it.
   */
  async #dated(id: string, entry: Entry): Promise<Lookup> {
    const savedAt = await unlessSlow(savedAtOfEntry(id), this.#closing.signal);
    const isElsewhere = (pid: number | undefined): boolean =>
      pid !== process.pid && isOpenIn(pid, savedAt === "slow" ? Date.now() : savedAt, entry.sidecarStart);
    // A later change of the file must not make its answers look new.
    const endedAt = savedAt === "slow" ? 0 : Math.min(entry.endedAt ?? savedAt, savedAt);
    return {
      entry: entry.ending && endedAt ? { ...entry, endedAt: Math.round(endedAt) } : entry,
      isOpenElsewhere: isElsewhere(entry.openIn),
      isAwaitedElsewhere: isElsewhere(entry.deliversIn),
      isOld: Date.now() - endedAt > OLD_MS,
    };
  }

  async #read(id: string): Promise<FileReading<Entry>> {
    const savesBefore = this.#saves;
    const reading = await readEntry(id);
    // After a slow read, the file may no longer be the one that was read.
    if (reading.kind === "damaged" && (this.#recent.get(id)?.number ?? 0) <= savesBefore) {
      const path = await setAside(reading.path);
      this.#warn(`A saved questionnaire can't be read (${reading.cause}), so it starts afresh. The file is ${path}`);
    }
    return reading;
  }

  #warnOfSlowness(): void {
    if (this.#warnedOfSlowness || this.#closing.signal.aborted) return;
    this.#warnedOfSlowness = true;
    this.#warn(
      `The disk that holds ${journalDirectory()} is slow. Questions still work, but drafts are saved late, so a ` +
        "crash or a quit may lose the newest. Name a folder on a faster disk in ASK_SIDECAR_STATE_DIR.",
    );
  }
}
