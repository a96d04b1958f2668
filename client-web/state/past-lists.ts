// The questionnaires that have ended: those that were missed, and those that were answered lately.
import { LIMITS } from "../../protocol/constants.ts";
import type { PastQuestionnaire } from "../../protocol/schemas/journal.ts";
import type { Params, Result } from "../../protocol/schemas/methods.ts";
import type { ServerLink } from "../link/server-link.ts";

const RECENT = 10;
const MISSED_AT_A_TIME = 10;

type Found = Result<"journal/search">;

export class PastLists {
  recent: PastQuestionnaire[] = [];
  /** Its `total` includes the older ones that are not listed yet. */
  missed: Found = { total: 0, items: [] };
  hasLoaded = false;
  readonly #link: ServerLink;
  readonly #changed: () => void;
  #missedLimit = MISSED_AT_A_TIME;
  #isLoading = false;
  #isStale = false;

  constructor(link: ServerLink, changed: () => void) {
    this.#link = link;
    this.#changed = changed;
  }

  /** Resolves with nothing if there is no connection. */
  async search(params: Omit<Params<"journal/search">, "words">): Promise<Found | undefined> {
    return this.#link.socket?.request("journal/search", { words: [], ...params }).catch(() => undefined);
  }

  /** One ending brings several messages, so all the calls that come during a reading share the next reading. */
  async load(): Promise<void> {
    this.#isStale = true;
    if (this.#isLoading) return;
    this.#isLoading = true;
    while (this.#isStale) {
      this.#isStale = false;
      const [recent, missed] = await Promise.all([
        this.search({ limit: RECENT }),
        this.search({ limit: this.#missedLimit, missed: true }),
      ]);
      [this.recent, this.missed] = [recent?.items ?? this.recent, missed ?? this.missed];
      this.hasLoaded = true;
      this.#changed();
    }
    this.#isLoading = false;
  }

  showOlder(): void {
    this.#missedLimit += MISSED_AT_A_TIME;
    void this.load();
  }

  /**
   * The ids of all missed questions, listed or not. Those that ended after `newest` are left out, since the person has
   * not seen them.
   */
  async missedUpTo(newest: number): Promise<string[]> {
    const { total, items: listed } = this.missed;
    const all = total > listed.length ? await this.search({ limit: LIMITS.dismissals, missed: true }) : undefined;
    return (all?.items ?? listed).flatMap(({ id, endedAt = 0 }) => (id && endedAt <= newest ? id : []));
  }

  /** Resolves with whether the server took the request. */
  async dismiss(ids: string[]): Promise<boolean> {
    const request = this.#link.socket?.request("journal/dismiss", { ids: ids.slice(0, LIMITS.dismissals) });
    const isDone = await request?.then(() => true).catch(() => false);
    await this.load();
    return isDone ?? false;
  }

  clear(): void {
    [this.recent, this.missed] = [[], { total: 0, items: [] }];
  }
}
