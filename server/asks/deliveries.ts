import { LIMITS } from "../../protocol/constants.ts";
import type { Entry } from "../journal/format.ts";
import type { Journal } from "../journal/journal.ts";
import { isUntaken, missedCause } from "../journal/missed.ts";
import type { Screen } from "../screens/screen.ts";
import type { Screens } from "../screens/screens.ts";
import type { Side } from "./admission.ts";
import { askerLabel } from "./introduction.ts";

/** An asker may hang up, and then acknowledge on a new connection. */
const ACKNOWLEDGE_MS = 500;
/** With `besideDialog`, the acknowledgement comes from a later process, which needs longer. */
const ACKNOWLEDGE_LATER_MS = 5000;

/** One object for as long as its connection lasts. */
interface AskerIdentity {
  readonly side: Side;
}

interface Delivery {
  asker: AskerIdentity;
  besideDialog: boolean | undefined;
  /** The screens that get a warning if the asker does not take the result. */
  witnesses: Screen[];
  givingUp?: NodeJS.Timeout;
}

const notTaken = ({ shownAs }: Entry): string =>
  `${askerLabel(shownAs) ?? "The asker"} did not take your answer. It is kept: see \`ask-sidecar history --missed\`.`;

/** The results that have gone out to askers which are still there, and that have not been acknowledged. */
export class Deliveries {
  readonly #journal: Journal;
  readonly #screens: Screens;
  readonly #awaited = new Map<string, Delivery>();
  readonly #gone = new WeakSet<AskerIdentity>();

  constructor(journal: Journal, screens: Screens) {
    this.#journal = journal;
    this.#screens = screens;
  }

  get count(): number {
    return this.#awaited.size;
  }

  expect(id: string, delivery: Delivery): void {
    this.forget(id);
    this.#awaited.set(id, delivery);
    if (this.#gone.has(delivery.asker)) this.askerLeft(delivery.asker);
    const [oldest] = this.#awaited.keys();
    if (oldest && this.#awaited.size > LIMITS.waitingCalls) void this.#giveUp(oldest);
  }

  async acknowledge(id: string): Promise<void> {
    const isNews = await this.#journal.update(id, (entry) => {
      if (!entry.ending) return undefined;
      this.forget(id);
      return entry.acknowledged
        ? undefined
        : { ...entry, acknowledged: true, pending: undefined, deliversIn: undefined };
    });
    if (isNews) this.#screens.tellOfJournal({ id, isTaken: true });
  }

  /** Its connection has closed. */
  askerLeft(asker: AskerIdentity): void {
    this.#gone.add(asker);
    for (const [id, delivery] of this.#awaited) {
      const delay = delivery.besideDialog ? ACKNOWLEDGE_LATER_MS : ACKNOWLEDGE_MS;
      if (delivery.asker === asker) delivery.givingUp ??= setTimeout(() => void this.#giveUp(id), delay);
    }
  }

  /** The host is leaving. An asker on its socket can still acknowledge through another sidecar. */
  async close(): Promise<void> {
    const own = [...this.#awaited].filter(([, { asker }]) => asker.side === "host");
    await Promise.all(own.map(([id]) => this.#giveUp(id)));
    for (const id of this.#awaited.keys()) this.forget(id);
  }

  forget(id: string): void {
    clearTimeout(this.#awaited.get(id)?.givingUp);
    this.#awaited.delete(id);
  }

  async #giveUp(id: string): Promise<void> {
    const { witnesses = [] } = this.#awaited.get(id) ?? {};
    this.forget(id);
    let left: Entry | undefined;
    await this.#journal.update(id, (entry) => {
      left = entry;
      return entry.deliversIn === process.pid ? { ...entry, deliversIn: undefined } : undefined;
    });
    this.#screens.tellOfJournal({ id, isTaken: left?.ending && left.acknowledged });
    if (left && isUntaken(left) && missedCause(left)) {
      for (const { connection } of witnesses) connection.notify("warning", { message: notTaken(left) });
    }
    this.#screens.onChange?.();
  }
}
