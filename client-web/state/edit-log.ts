// The edits of one questionnaire on their way to its sidecar. All except secrets are stored, and outlast the tab.
import { hasArrived } from "../../protocol/answers/edit.ts";
import { slotKey } from "../../protocol/answers/sheet.ts";
import type { Answers, Edit, SlotText } from "../../protocol/schemas/answers.ts";
import { type FormerEdit, type KeptEdit, StoredLog, textsOfLog } from "../link/stored-logs.ts";

/**
 * How long a confirmed edit is kept. The journal is written after the reply, so a restarted sidecar may lack that edit.
 */
const KEEP_ARRIVED_MS = 10_000;

/** A sealed edit may have reached the sidecar, so no later one is merged into it. */
export type LogEntry = KeptEdit & { isSealed?: boolean; arrivedAt?: number };

const fieldOf = (edit: Edit): string => ("slot" in edit ? slotKey(edit.slot) : `${edit.kind} ${edit.page}`);

/** Each edit holds its field's whole value, so a slow line need carry only the newest. */
function merged(earlier: Edit, later: Edit): Edit | undefined {
  const isAlike = earlier.kind === later.kind && ["choice", "text", "secret"].includes(later.kind);
  return isAlike && "to" in earlier ? ({ ...later, from: earlier.from } as Edit) : undefined;
}

export class EditLog {
  /** Plain HTTP has no `randomUUID`. */
  readonly name = crypto.getRandomValues(new Uint32Array(2)).join("-");
  /** This array is replaced on each change, so its identity shows whether it has changed. */
  entries: readonly LogEntry[] = [];
  /** The start of the first question. The missed list shows it when the server no longer lists the questionnaire. */
  question = "";
  readonly #stored: StoredLog;
  #former: FormerEdit[] = [];
  #count = 0;

  constructor(id: string) {
    this.#stored = new StoredLog(id, this.name);
    this.adopt();
  }

  /** Takes over what other tabs have stored. They may be closed, and the sidecar skips an edit that comes twice. */
  adopt(): void {
    const { edits, former, question } = this.#stored.takeOthers();
    const isNew = (edit: KeptEdit): boolean =>
      !this.entries.some((each) => each.log === edit.log && each.number === edit.number);
    [this.#former, this.question] = [[...this.#former, ...former], this.question || question];
    const adopted = edits.filter(isNew).map((edit) => ({ ...edit, isSealed: true }));
    this.#keep([...this.entries, ...adopted]);
  }

  /** Whether the person has changed anything on this page. */
  get isUsed(): boolean {
    return this.#count > 0;
  }

  takeFormer(): FormerEdit[] {
    return this.#former.splice(0);
  }

  add(edit: Edit, begunAt: number): void {
    const last = this.entries.findLast((each) => fieldOf(each.edit) === fieldOf(edit));
    const whole =
      last && !last.isSealed && last.begunAt === begunAt && !this.#stored.isTaken && merged(last.edit, edit);
    const added = { log: this.name, number: ++this.#count, edit: whole || edit, begunAt };
    this.#keep([...this.entries.filter((each) => !whole || each !== last), added]);
  }

  /** The edits that these answers lack. */
  pendingFor(answers: Answers): LogEntry[] {
    return this.entries.filter((each) => each.begunAt === answers.begunAt && !hasArrived(answers, each));
  }

  noteArrivals(answers: Pick<Answers, "applied">): void {
    const arrived = this.entries.filter((each) => !each.arrivedAt && hasArrived(answers, each));
    for (const entry of arrived) entry.arrivedAt = Date.now();
    const isKept = ({ arrivedAt = Date.now() }: LogEntry): boolean => arrivedAt > Date.now() - KEEP_ARRIVED_MS;
    if (arrived.length > 0) this.#keep(this.entries.filter(isKept));
  }

  /**
   * The text that has reached no sidecar. With `begunAt`, only the text from other runs, which can never be delivered.
   */
  strandedTexts(begunAt?: number): SlotText[] {
    const stranded = this.entries.filter((each) => !each.arrivedAt && each.begunAt !== begunAt);
    return textsOfLog({ edits: stranded, former: this.#former });
  }

  /** Deletes the edits. With `begunAt`, the edits of that run stay. */
  discard(begunAt?: number): void {
    this.#former = [];
    this.#keep(this.entries.filter((each) => each.begunAt === begunAt));
  }

  #keep(entries: LogEntry[]): void {
    if (this.#stored.isTaken) for (const entry of this.entries) entry.isSealed = true;
    this.entries = entries;
    const unsent = entries.filter(({ arrivedAt, edit }) => !arrivedAt && edit.kind !== "secret");
    this.#stored.save(unsent, this.#former, this.question);
  }
}
