import { homedir } from "node:os";
import { sep } from "node:path";
import type { Connection } from "../protocol/connection.ts";
import type { Ending } from "../protocol/schemas/details.ts";
import type { Intent } from "../protocol/schemas/intent.ts";
import type { Presenter } from "../protocol/schemas/methods.ts";
import { askerIn } from "../protocol/summary.ts";
import { Countdown } from "./countdown.ts";
import { Explainer } from "./explainer.ts";
import type { Entry } from "./journal/format.ts";
import type { OpenQuestionnaire } from "./open-questionnaire.ts";
import { PRESENTERS } from "./presenters/index.ts";
import type { Presentation, Stage } from "./presenters/presenter.ts";
import { type Event, isBeingTypedIn } from "./questionnaire/reduce.ts";
import type { Surroundings } from "./questionnaire/view.ts";

export interface Venue {
  readonly host: Connection;
  readonly abilities: Presenter;
  readonly timeouts: boolean;
  readonly waiting: number;
}

function askerOf({ origin }: Entry): string | undefined {
  const home = `${homedir()}${sep}`;
  const cwd = origin?.cwd?.startsWith(home) ? `~${sep}${origin.cwd.slice(home.length)}` : origin?.cwd;
  return askerIn({ name: origin?.name, cwd });
}

/** The questionnaire on screen, with what runs only while it is there: its presenter, countdown and explanation. */
export class Showing implements Stage {
  readonly #venue: Venue;
  readonly #open: OpenQuestionnaire;
  readonly #asker: string | undefined;
  readonly #countdown: Countdown;
  readonly id: string;
  readonly host: Connection;
  readonly abilities: Presenter;
  readonly explainer: Explainer;
  readonly presentation: Presentation | undefined;
  /** The host's last word on whether the person can see it. */
  #isVisible = false;

  constructor(venue: Venue, open: OpenQuestionnaire) {
    this.#venue = venue;
    this.#open = open;
    this.#asker = askerOf(open.entry);
    this.id = open.id;
    this.host = venue.host;
    this.abilities = venue.abilities;
    this.#countdown = new Countdown({
      tick: () => this.refresh(),
      expire: () => open.dispatch([{ kind: "end", ending: "timedOut" }]),
    });
    this.explainer = new Explainer(venue.host, (event) => {
      open.dispatch([event]);
      this.refresh();
    });
    this.#restartCountdown();
    this.presentation = PRESENTERS[this.abilities.presents]?.(this);
    this.explainer.follow(open.entry);
  }

  get questionnaire(): Entry {
    return this.#open.entry;
  }

  get surroundings(): Surroundings {
    return { asker: this.#asker, waiting: this.#venue.waiting, countdown: this.#countdown.shown };
  }

  get ending(): Ending | undefined {
    return this.abilities.reportsVisibility ? this.questionnaire.state.ending : undefined;
  }

  /** A host replays its intents to a restarted sidecar, which skips those that its journal had. */
  receive(intent: Intent, sequence: number | undefined): void {
    if (intent.kind === "collapse" && this.abilities.reportsVisibility) {
      // Visibility is this screen's, not the questionnaire's, so it is neither replayed nor saved.
      this.#isVisible = !intent.collapsed;
      this.act([]);
    } else if (sequence === undefined || sequence > this.questionnaire.sequence) {
      // The reducer does not know whether this host has a model.
      this.act([intent.kind === "explain" && !this.abilities.explains ? { kind: "touch" } : intent], sequence);
    }
  }

  act(events: Event[], sequence?: number): void {
    this.#open.dispatch(events, sequence);
    if (this.#open.closed.aborted) return;
    this.#restartCountdown();
    this.refresh();
    this.explainer.follow(this.questionnaire);
  }

  fail(error: Error): void {
    this.#open.fail(error);
  }

  refresh(): void {
    this.presentation?.refresh?.();
  }

  close(): void {
    this.#countdown.stop();
    this.explainer.stop();
    this.presentation?.close();
  }

  #restartCountdown(): void {
    const seconds = this.#venue.timeouts ? this.questionnaire.call.timeoutSeconds : undefined;
    // For any other host, a questionnaire is visible from the start, and again with each intent.
    const isHidden = this.abilities.reportsVisibility ? !this.#isVisible : this.questionnaire.state.collapsed;
    this.#countdown.restart(seconds, isHidden || isBeingTypedIn(this.questionnaire));
  }
}
