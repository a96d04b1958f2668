import type { SharedLink } from "../../client/inbox/shared-link.ts";
import type { PastQuestionnaire } from "../../protocol/schemas/journal.ts";
import type { Waiting } from "../../protocol/schemas/waiting.ts";
import { Disconnected, messageOf } from "../../protocol/wire/errors.ts";

/** How many missed questions are listed. Older ones appear as these are dismissed. */
const LISTED = 100;

export type MissedRow = PastQuestionnaire & { key: string };

interface MissedListener {
  changed(): void;
  warn(message: string): void;
}

/** The inbox's copy of what was missed, the newest first. */
export class MissedQuestions {
  rows: MissedRow[] = [];
  total = 0;
  readonly #journal: SharedLink;
  readonly #listener: MissedListener;
  #lastRead: Promise<void> = Promise.resolve();
  #isQueued = false;
  #waiting: (string | undefined)[] = [];
  #complaint = "";

  constructor(journal: SharedLink, listener: MissedListener) {
    this.#journal = journal;
    this.#listener = listener;
  }

  /** Reads the journal again. All the calls that come during one read share the next. */
  refresh(): void {
    if (this.#isQueued) return;
    this.#isQueued = true;
    this.#lastRead = this.#lastRead.then(() => this.#read()).catch((error) => this.#complain("listed", error));
  }

  /**
   * Drops the rows whose questions wait again. Reads the journal when a question stops waiting, since a sidecar that
   * died can't report that its question was missed.
   */
  follow(waiting: Waiting[]): void {
    const ids = new Set<string | undefined>(waiting.map(({ id }) => id));
    if (this.#waiting.some((id) => !ids.has(id))) this.refresh();
    this.#waiting = [...ids];
    const rows = this.rows.filter(({ id }) => !ids.has(id));
    this.total -= this.rows.length - rows.length;
    this.rows = rows;
  }

  dismiss(key: string): void {
    void this.#journal.dismiss([key]).then(
      () => this.refresh(),
      (error) => this.#complain("dismissed", error),
    );
  }

  async #read(): Promise<void> {
    this.#isQueued = false;
    const { items, total } = await this.#journal.searchJournal({ words: [], limit: LISTED, missed: true });
    this.rows = items.map((item) => ({ ...item, key: item.id ?? "" }));
    this.total = total;
    this.#listener.changed();
  }

  #complain(verb: string, error: unknown): void {
    const complaint = `Missed questions can't be ${verb}. ${messageOf(error)}`;
    if (complaint !== this.#complaint && !(error instanceof Disconnected)) this.#listener.warn(complaint);
    this.#complaint = complaint;
  }
}
