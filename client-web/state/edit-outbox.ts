import { JOURNAL_KEPT_MS } from "../../protocol/constants.ts";
import { type Edit, isSameBox } from "./edits.ts";

const KEY_PREFIX = "ask-sidecar unsent ";
/** The journal lags behind a reply, so a sidecar that is started again may lack what it confirmed. */
const KEEP_CONFIRMED_MS = 10_000;

interface Logged {
  edit: Edit;
  isSecret?: boolean;
  /** It came after the tap on Submit, so it waits for the reply to that. */
  isHeld?: boolean;
  /** From when it is sent. */
  sequence?: number;
  confirmedAt?: number;
}

interface StoredEdits {
  version: 1;
  savedAt: number;
  edits: Edit[];
}

function stored(key: string): StoredEdits | undefined {
  const found: StoredEdits | null = JSON.parse(localStorage.getItem(key) ?? "null");
  return found?.version === 1 ? found : undefined;
}

export const hasStoredEdits = (id: string): boolean => localStorage.getItem(KEY_PREFIX + id) !== null;

export function dropOldEdits(): void {
  for (const key of Object.keys(localStorage).filter((each) => each.startsWith(KEY_PREFIX))) {
    if ((stored(key)?.savedAt ?? Number.POSITIVE_INFINITY) <= Date.now() - JOURNAL_KEPT_MS)
      localStorage.removeItem(key);
  }
}

/** The edits of one questionnaire on their way to its sidecar. But for secrets, they outlast the tab. */
export class EditOutbox {
  readonly #key: string;
  #log: Logged[];
  #sequence = Number.NEGATIVE_INFINITY;

  constructor(id: string) {
    this.#key = KEY_PREFIX + id;
    this.#log = stored(this.#key)?.edits.map((edit) => ({ edit })) ?? [];
  }

  get unconfirmed(): Edit[] {
    return this.#unconfirmed.map(({ edit }) => edit);
  }

  /** Each text holds all of its box, so it replaces the last one if that has not left yet. */
  add(edit: Edit, { isSecret, isHeld }: Pick<Logged, "isSecret" | "isHeld">): void {
    const last = this.#log.at(-1);
    const isWaiting = last?.sequence === undefined && Boolean(last?.isHeld) === Boolean(isHeld);
    const earlier = isWaiting && last?.edit.kind === "type" ? last.edit : undefined;
    if (last && earlier && edit.kind === "type" && isSameBox(earlier, edit))
      last.edit = { ...edit, from: earlier.from };
    else this.#log.push({ edit, isSecret, isHeld });
    this.#store();
  }

  /** The view has opened, and the sidecar has all up to `sequence`. The rest is to be sent again. */
  resume(sequence: number): void {
    this.#dropOld();
    const lacking = this.#log.filter((each) => each.sequence === undefined || each.sequence > sequence);
    this.#log = lacking.map(({ edit, isSecret }) => ({ edit, isSecret }));
    // Past any that is still on its way, which would have the sidecar skip those before it.
    this.#sequence = Math.max(this.#sequence, sequence);
    this.#store();
  }

  /** The next edit, numbered. Call `confirm` when the sidecar has replied. */
  take(): { edit: Edit; sequence: number; confirm(): void } | undefined {
    const next = this.#log.find(({ sequence }) => sequence === undefined);
    if (!next || next.isHeld) return undefined;
    next.sequence = ++this.#sequence;
    const confirm = (): void => {
      next.confirmedAt = Date.now();
      this.#dropOld();
      this.#store();
    };
    return { edit: next.edit, sequence: next.sequence, confirm };
  }

  release(): void {
    for (const logged of this.#log) logged.isHeld = false;
  }

  discard(): void {
    localStorage.removeItem(this.#key);
  }

  get #unconfirmed(): Logged[] {
    return this.#log.filter(({ confirmedAt }) => confirmedAt === undefined);
  }

  #dropOld(): void {
    this.#log = this.#log.filter(({ confirmedAt = Date.now() }) => confirmedAt > Date.now() - KEEP_CONFIRMED_MS);
  }

  #store(): void {
    const edits = this.#unconfirmed.flatMap(({ edit, isSecret }) => (isSecret ? [] : edit));
    const unsent: StoredEdits = { version: 1, savedAt: Date.now(), edits };
    try {
      if (edits.length === 0) this.discard();
      else localStorage.setItem(this.#key, JSON.stringify(unsent));
    } catch {
      // The storage is full. The edits are still sent from memory.
    }
  }
}
