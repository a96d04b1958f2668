import { RETRY_MS } from "../../protocol/constants.ts";
import type { Ending } from "../../protocol/schemas/details.ts";
import type { Params, Presenter, Result } from "../../protocol/schemas/methods.ts";
import type { Connection } from "../../protocol/wire/connection.ts";
import { failure } from "../../protocol/wire/errors.ts";
import { presentDialogs } from "../presenters/dialogs/index.ts";
import { presentForm } from "../presenters/form.ts";
import type { Presentation, PresenterInput, ShownAsk } from "../presenters/presenter.ts";
import { presentView } from "../presenters/view.ts";
import { callLabel } from "../questionnaire/wording.ts";
import type { Queue } from "./queue.ts";

const PRESENTERS: Record<Presenter["presents"], ((input: PresenterInput) => Presentation) | undefined> = {
  view: presentView,
  dialogs: presentDialogs,
  form: presentForm,
  nothing: undefined,
};

interface Showing {
  kind: "showing";
  id: string;
  ask: ShownAsk;
  /** The one that it was shown with. */
  presenter: Presenter;
  presentation?: Presentation;
  /** The host's last word on whether the person can see it. */
  isReportedVisible: boolean;
}

type Occupancy =
  | { kind: "free" }
  /** Kept for a questionnaire that the host still shows from before a restart, until its asker is back. */
  | { kind: "held"; id: string; timer: NodeJS.Timeout }
  | Showing;

const noSuchView = (): Error => failure("refused", "No view with this id is open. It may have just closed.");

/** The host's screen. It shows the queue's asks one at a time, with the presenter that the host declared. */
export class HostScreen {
  readonly #host: Connection;
  readonly #queue: Pick<Queue<ShownAsk>, "asks" | "find">;
  #occupancy: Occupancy = { kind: "free" };
  presenter: Presenter = { presents: "nothing" };

  constructor(host: Connection, queue: Pick<Queue<ShownAsk>, "asks" | "find">) {
    this.#host = host;
    this.#queue = queue;
  }

  get canPresent(): boolean {
    return PRESENTERS[this.presenter.presents] !== undefined;
  }

  get shownId(): string | undefined {
    return this.#showing?.id;
  }

  visibilityOf(id: string): "notShown" | "hidden" | "visible" {
    const showing = this.#showing;
    if (showing?.id !== id) return "notShown";
    // For any other host, a questionnaire is visible from the start, and again with each intent.
    const { presenter, isReportedVisible, ask } = showing;
    return (presenter.reportsVisibility ? isReportedVisible : !ask.entry.state.collapsed) ? "visible" : "hidden";
  }

  /** What is shown moves to the new presenter. With none, it stays until it is released, and nothing follows it. */
  usePresenter(presenter: Presenter): void {
    this.presenter = presenter;
    const showing = this.#showing;
    if (!showing || !this.canPresent) return;
    this.#close(showing);
    this.#show(showing.ask);
  }

  hold(id: string): void {
    this.#occupancy = { kind: "held", id, timer: setTimeout(() => this.release(id), RETRY_MS) };
  }

  /** Frees the screen if this ask has it, and goes on to the next. */
  release(id: string, ending?: Ending): void {
    const occupancy = this.#occupancy;
    if (occupancy.kind !== "free" && occupancy.id === id) {
      const showing = this.#showing;
      const told = (showing ?? this).presenter.reportsVisibility ? ending : undefined;
      this.#close(occupancy, told);
      const label = showing ? callLabel(showing.ask.entry.call) : "";
      this.#host.notify("attention", { id, active: false, label, ending: told });
    }
    this.update();
  }

  /** Call it when the queue or one of its asks has changed. */
  update(): void {
    const occupancy = this.#occupancy;
    if (occupancy.kind === "showing") occupancy.presentation?.refresh?.();
    if (occupancy.kind === "showing" || !this.canPresent) return;
    const ask = occupancy.kind === "held" ? this.#queue.find(occupancy.id) : this.#queue.asks[0];
    if (!ask) return;
    if (occupancy.kind === "held") this.#close(occupancy);
    this.#host.notify("attention", { id: ask.id, active: true, label: callLabel(ask.entry.call) });
    this.#show(ask);
  }

  receive({ id, intent, sequence }: Params<"intent">): void {
    const showing = this.#showing;
    // These concern only the countdown, which dialogs have too.
    const needsNoView = intent.kind === "touch" || intent.kind === "collapse";
    if (showing?.id !== id || !(needsNoView || showing.presentation?.sync)) throw noSuchView();
    if (intent.kind === "collapse" && showing.presenter.reportsVisibility) {
      // Visibility is this screen's, not the questionnaire's, so it is neither replayed nor saved.
      showing.isReportedVisible = !intent.collapsed;
      showing.ask.followScreen();
    } else if (sequence === undefined || sequence > showing.ask.entry.sequence) {
      // A host replays its intents to a restarted sidecar, which skips those that its journal had.
      showing.ask.act([intent], sequence);
    }
  }

  sync(id: string): Result<"view/sync"> {
    const synced = this.shownId === id && this.#showing?.presentation?.sync?.();
    if (!synced) throw noSuchView();
    return synced;
  }

  get #showing(): Showing | undefined {
    return this.#occupancy.kind === "showing" ? this.#occupancy : undefined;
  }

  #show(ask: ShownAsk): void {
    const { presenter } = this;
    const showing: Showing = { kind: "showing", id: ask.id, ask, presenter, isReportedVisible: false };
    this.#occupancy = showing;
    // First, so that the first view or dialog has the countdown.
    ask.followScreen();
    showing.presentation = PRESENTERS[presenter.presents]?.({ ask, host: this.#host, presenter });
  }

  #close(occupancy: Exclude<Occupancy, { kind: "free" }>, ending?: Ending): void {
    this.#occupancy = { kind: "free" };
    if (occupancy.kind === "held") {
      clearTimeout(occupancy.timer);
    } else {
      occupancy.ask.followScreen();
      occupancy.presentation?.close(ending);
    }
  }
}
