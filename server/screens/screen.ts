import type { Writable } from "node:stream";
import { screenNameOf } from "../../protocol/result/summary.ts";
import { inTurn } from "../../protocol/result/waiting-words.ts";
import type { Params, Result } from "../../protocol/schemas/methods.ts";
import type { Presenter } from "../../protocol/schemas/screen.ts";
import type { Closing, Waiting } from "../../protocol/schemas/waiting.ts";
import type { NotifySettings } from "../../protocol/settings/shared-schema.ts";
import { WaitingFeed } from "../../protocol/waiting-changes.ts";
import type { Connection } from "../../protocol/wire/connection.ts";
import { failure } from "../../protocol/wire/errors.ts";
import { presentDialogs } from "../presenters/dialogs/index.ts";
import { presentForm } from "../presenters/form.ts";
import type { Presentation, PresenterFault, PresenterInput, ShownAsk } from "../presenters/presenter.ts";
import { presentView } from "../presenters/view.ts";
import { isBeingTypedIn } from "../questionnaire/editor.ts";
import { HOST } from "../questionnaire/places.ts";
import { callLabel } from "../questionnaire/wording.ts";
import type { Countdown, ScreenUse } from "./countdown.ts";
import type { Queue } from "./queue.ts";
import { type ListedAsk, ScreenRows } from "./screen-rows.ts";

const PRESENTERS: Record<Presenter["presents"], ((input: PresenterInput) => Presentation) | undefined> = {
  view: presentView,
  dialogs: presentDialogs,
  form: presentForm,
  nothing: undefined,
};

/** An open ask, as screens use it. */
export interface QueuedAsk extends ListedAsk {
  readonly id: string;
  readonly isPending: boolean;
  readonly countdown: Countdown;
  readonly deadline: number | undefined;
  enter(screen: Screen, listener: { acted(): void; failed(fault: PresenterFault): void }): ShownAsk;
  leave(screen: Screen): void;
  fail(fault: PresenterFault): void;
}

/** What one screen needs of them all. */
export interface AllScreens {
  readonly queue: Pick<Queue<QueuedAsk>, "asks" | "find">;
  /** None while sharing is off. */
  readonly notifySettings: NotifySettings | undefined;
  update(used?: Screen): void;
  followCountdowns(): void;
  failWhatHasNoScreen(): void;
}

interface Showing {
  ask: QueuedAsk;
  shown: ShownAsk;
  /** The presenter that was in force when the ask was shown. */
  presenter: Presenter;
  presentation?: Presentation;
  /** What the screen last reported. Undefined until the questionnaire has first been in view. */
  visibility?: "visible" | "hidden";
  /** The person has done something with it here. */
  isUsed: boolean;
}

export interface ScreenLink {
  connection(): Connection;
  /** What the connection writes to. */
  output: Pick<Writable, "cork" | "uncork">;
  /** Names its place in each questionnaire. */
  place: string;
  client(): string;
  /** Whether the screen has unread output. Changes then wait, and are sent together. */
  isBehind?(): boolean;
}

const noSuchView = (): Error => failure("refused", "No view with this id is open. It may have just closed.");

/** One screen, with one questionnaire at a time. It is shown what it asks for. */
export class Screen {
  readonly place: string;
  presenter: Presenter = { presents: "nothing" };
  protected readonly screens: AllScreens;
  readonly #link: ScreenLink;
  readonly #rows = new ScreenRows();
  #faults = new WeakMap<QueuedAsk, PresenterFault>();
  #showing: Showing | undefined;
  #feed: WaitingFeed | undefined;
  /**
   * The screen asked in `waiting/touch` to pause countdowns, because the person is busy with another sidecar's
   * question.
   */
  #holds = false;

  constructor(link: ScreenLink, screens: AllScreens) {
    this.place = link.place;
    this.#link = link;
    this.screens = screens;
  }

  get connection(): Connection {
    return this.#link.connection();
  }

  get isHost(): boolean {
    return this.place === HOST;
  }

  get name(): string {
    return screenNameOf(this.presenter.screenName ?? this.#link.client());
  }

  holdOutputUntil(released: Promise<void>): void {
    const { output } = this.#link;
    output.cork();
    void released.then(() => output.uncork());
  }

  get canPresent(): boolean {
    return PRESENTERS[this.presenter.presents] !== undefined;
  }

  /** Whether the person may be at it. A chat is attached all day, which says nothing of them. */
  get isWatched(): boolean {
    return this.canPresent && !this.presenter.relayed;
  }

  get shownAsk(): QueuedAsk | undefined {
    return this.#showing?.ask;
  }

  get waiting(): Waiting[] {
    return this.screens.queue.asks.flatMap((ask) => this.#rowOf(ask) ?? []).sort(inTurn);
  }

  /**
   * Whether the person can reopen a pending questionnaire from a list. Any screen but the host's opens only from its
   * list.
   */
  get listsPending(): boolean {
    return true;
  }

  get use(): ScreenUse {
    const listsWaiting = this.isWatched && this.presenter.listsWaiting === true;
    return { showing: this.shownAsk?.id, listsWaiting, holds: this.#holds || this.#holdsWhatItShows };
  }

  /** Why it could not show this ask, if it could not. */
  faultWith(ask: QueuedAsk): PresenterFault | undefined {
    return this.#faults.get(ask);
  }

  forgetFault(ask: QueuedAsk): void {
    this.#faults.delete(ask);
  }

  /**
   * The open questionnaire moves to the new presenter. If that presents nothing, the questionnaire stays until it is
   * released, and no other is shown.
   */
  usePresenter(presenter: Presenter): void {
    this.presenter = presenter;
    this.#faults = new WeakMap();
    const lists = presenter.listsWaiting || presenter.listsPending;
    this.#feed = lists ? (this.#feed ?? new WaitingFeed(this.connection)) : undefined;
    const showing = this.#showing;
    if (!showing || !this.canPresent) return;
    this.#close(showing);
    this.#show(showing.ask);
  }

  /** Takes this ask off the screen, or with no id whichever is there. */
  release(id?: string, closing: Closing = {}): void {
    const showing = this.#showing;
    if (!showing || (id !== undefined && showing.ask.id !== id)) return;
    const { ask } = showing;
    this.#close(showing, closing);
    this.connection.notify("attention", { id: ask.id, active: false, label: callLabel(ask.entry.call), ...closing });
  }

  remove(id: string, closing: Closing): void {
    this.release(id, closing);
    this.#feed?.remove(id, closing);
  }

  open({ id }: Params<"waiting/open">): void {
    if (!this.canPresent) throw failure("invalidRequest", "This screen presents nothing. Declare a presenter first.");
    const ask = this.screens.queue.find(id);
    const row = ask && this.#rowOf(ask);
    if (id !== undefined && (!row || row.withheld))
      throw failure("refused", row?.withheld ?? "No questionnaire with this id waits. It may have just ended.");
    this.release();
    if (ask) this.begin(ask, true);
    this.screens.update();
  }

  refresh(): void {
    this.#showing?.presentation?.refresh?.();
  }

  /** Sends all that has changed, unless the screen is not reading. */
  catchUp(): void {
    if (this.presenter.relayed) this.#takeBackWithheld();
    if (this.#link.isBehind?.()) return;
    if (!this.isHost) this.refresh();
    this.#feed?.send(this.waiting);
  }

  receive(params: Params<"intent">): void {
    const { id, intent, sequence } = params;
    const showing = this.#showing;
    // These concern only the countdown, which dialogs have too.
    const needsNoView = intent.kind === "touch" || intent.kind === "collapse";
    if (showing?.ask.id !== id || !(needsNoView || showing.presentation?.sync)) throw noSuchView();
    if (intent.kind === "collapse" && showing.presenter.reportsVisibility) {
      // Visibility is this screen's, not the questionnaire's, so it is neither replayed nor saved.
      const isArriving = showing.visibility === undefined;
      if (!isArriving || !intent.collapsed) showing.visibility = intent.collapsed ? "hidden" : "visible";
      // Coming into view is not input, so it does not restart a countdown that was running in the queue.
      this.screens.update(isArriving ? undefined : this);
    } else if (sequence === undefined || sequence > showing.shown.sequence) {
      // A screen replays its intents to a restarted sidecar, which skips those that its journal had.
      if (showing.presentation?.receive) showing.presentation.receive(params);
      else showing.shown.act([intent], sequence);
    }
  }

  touch({ holds }: Params<"waiting/touch">): void {
    this.#holds = holds;
    this.screens.update(this);
  }

  sync(id: string): Result<"view/sync"> {
    this.refresh();
    const synced = this.#showing?.ask.id === id && this.#showing.presentation?.sync?.();
    if (!synced) throw noSuchView();
    return synced;
  }

  /**
   * Whether the open questionnaire pauses countdowns. On a screen other than the host's, text in the editor counts only
   * once the person has acted there, since such a screen may open a question while nobody is at it.
   */
  get #holdsWhatItShows(): boolean {
    const showing = this.#showing;
    if (!showing) return false;
    const { presenter, visibility = this.isHost ? "hidden" : "visible", isUsed, shown } = showing;
    const { questionnaire } = shown;
    // For any other screen, a questionnaire is visible from the start, and again with each intent.
    const isHidden = presenter.reportsVisibility ? visibility === "hidden" : questionnaire.place.collapsed;
    return isHidden || ((this.isHost || isUsed) && isBeingTypedIn(questionnaire));
  }

  #rowOf(ask: QueuedAsk): Waiting | undefined {
    return this.isHost ? ask.waiting : this.#rows.of(ask, this.presenter, this.screens.notifySettings);
  }

  /** The settings may have changed since this screen was told of a questionnaire. */
  #takeBackWithheld(): void {
    for (const ask of this.screens.queue.asks) {
      const row = this.#rowOf(ask);
      if (!row) this.remove(ask.id, {});
      else if (row.withheld) this.release(ask.id);
    }
  }

  protected begin(ask: QueuedAsk, byRequest?: true): void {
    this.forgetFault(ask);
    const [label, pending] = [callLabel(ask.entry.call), ask.isPending || undefined];
    const notification = byRequest ? undefined : ask.waiting.notification;
    this.connection.notify("attention", { id: ask.id, active: true, label, byRequest, pending, notification });
    this.#show(ask);
  }

  #show(ask: QueuedAsk): void {
    const { presenter, connection } = this;
    const shown = ask.enter(this, {
      acted: () => {
        showing.isUsed = true;
      },
      failed: (fault) => {
        this.#faults.set(ask, fault);
        this.screens.failWhatHasNoScreen();
        this.release(ask.id);
        this.screens.update();
      },
    });
    const showing: Showing = { ask, shown, presenter, isUsed: false };
    this.#showing = showing;
    // First, so that the first view or dialog has the countdown.
    this.screens.followCountdowns();
    showing.presentation = PRESENTERS[presenter.presents]?.({ ask: shown, connection, presenter });
  }

  #close({ ask, presentation }: Showing, closing: Closing = {}): void {
    this.#showing = undefined;
    ask.leave(this);
    presentation?.close(closing);
  }
}
