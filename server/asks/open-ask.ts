import type { Ending } from "../../protocol/schemas/details.ts";
import type { Entry } from "../journal/format.ts";
import { type Event, reduce } from "../questionnaire/reduce.ts";
import type { Questionnaire } from "../questionnaire/state.ts";

type Outcome = { kind: "ended"; ending: Ending } | { kind: "failed"; error: Error };

interface Opening {
  id: string;
  entry: Entry;
  fromHost: boolean;
  onChange(entry: Entry): void;
  /** Called once, before the questionnaire leaves the screen. */
  onOutcome(entry: Entry, outcome: Outcome): void;
}

/** A questionnaire that an asker is waiting for. */
export class OpenQuestionnaire {
  readonly #opening: Opening;
  readonly #closing = new AbortController();
  readonly id: string;
  readonly fromHost: boolean;
  readonly closed = this.#closing.signal;
  entry: Entry;

  constructor(opening: Opening) {
    this.#opening = opening;
    this.id = opening.id;
    this.fromHost = opening.fromHost;
    this.entry = opening.entry;
  }

  dispatch(events: Event[], sequence: number = this.entry.sequence): void {
    if (this.closed.aborted) return;
    const { state } = events.reduce<Questionnaire>(reduce, this.entry);
    this.entry = { ...this.entry, state, sequence };
    if (state.ending) this.#close({ kind: "ended", ending: state.ending });
    else this.#opening.onChange(this.entry);
  }

  interrupt(): void {
    this.dispatch([{ kind: "end", ending: "interrupted" }]);
  }

  fail(error: Error): void {
    if (!this.closed.aborted) this.#close({ kind: "failed", error });
  }

  #close(outcome: Outcome): void {
    this.#opening.onOutcome(this.entry, outcome);
    this.#closing.abort();
  }
}
