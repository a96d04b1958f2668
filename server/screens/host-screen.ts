import { homedir } from "node:os";
import { sep } from "node:path";
import { askerIn } from "../../protocol/result/summary.ts";
import type { Ending } from "../../protocol/schemas/details.ts";
import type { Intent } from "../../protocol/schemas/intent.ts";
import type { Presenter } from "../../protocol/schemas/methods.ts";
import type { Connection } from "../../protocol/wire/connection.ts";
import { Countdown } from "../asks/countdown.ts";
import { Explainer } from "../asks/explainer.ts";
import type { OpenQuestionnaire } from "../asks/open-ask.ts";
import type { Entry } from "../journal/format.ts";
import { PRESENTERS } from "../presenters/index.ts";
import type { Presentation, ShownAsk } from "../presenters/presenter.ts";
import { type Event, isBeingTypedIn } from "../questionnaire/reduce.ts";
import type { AskStatus } from "../questionnaire/view.ts";

export interface Venue {
  readonly host: Connection;
  readonly presenter: Presenter;
  readonly timeouts: boolean;
  readonly waiting: number;
}

function askerOf({ origin }: Entry): string | undefined {
  const home = `${homedir()}${sep}`;
  const cwd = origin?.cwd?.startsWith(home) ? `~${sep}${origin.cwd.slice(home.length)}` : origin?.cwd;
  return askerIn({ name: origin?.name, cwd });
}

/** The questionnaire on screen, with what runs only while it is there: its presenter, countdown and explanation. */
export class Showing implements ShownAsk {
  readonly #venue: Venue;
  readonly #open: OpenQuestionnaire;
  readonly #asker: string | undefined;
  readonly #countdown: Countdown;
  readonly id: string;
  readonly host: Connection;
  readonly presenter: Presenter;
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
    this.presenter = venue.presenter;
    this.#countdown = new Countdown({
      tick: () => this.refresh(),
      expire: () => open.dispatch([{ kind: "end", ending: "timedOut" }]),
    });
    this.explainer = new Explainer(venue.host, (event) => {
      open.dispatch([event]);
      this.refresh();
    });
    this.#restartCountdown();
    this.presentation = PRESENTERS[this.presenter.presents]?.(this);
    this.explainer.follow(open.entry);
  }

  get questionnaire(): Entry {
    return this.#open.entry;
  }

  get status(): AskStatus {
    return { asker: this.#asker, waiting: this.#venue.waiting, countdown: this.#countdown.shown };
  }

  get ending(): Ending | undefined {
    return this.presenter.reportsVisibility ? this.questionnaire.state.ending : undefined;
  }

  /** A host replays its intents to a restarted sidecar, which skips those that its journal had. */
  receive(intent: Intent, sequence: number | undefined): void {
    if (intent.kind === "collapse" && this.presenter.reportsVisibility) {
      // Visibility is this screen's, not the questionnaire's, so it is neither replayed nor saved.
      this.#isVisible = !intent.collapsed;
      this.act([]);
    } else if (sequence === undefined || sequence > this.questionnaire.sequence) {
      // The reducer does not know whether this host has a model.
      this.act([intent.kind === "explain" && !this.presenter.explains ? { kind: "touch" } : intent], sequence);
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
    const isHidden = this.presenter.reportsVisibility ? !this.#isVisible : this.questionnaire.state.collapsed;
    this.#countdown.restart(seconds, isHidden || isBeingTypedIn(this.questionnaire));
  }
}
