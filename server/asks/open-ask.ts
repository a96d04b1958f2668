import { holdsInput, isAnswered, pagesOf, type Sheet } from "../../protocol/answers/sheet.ts";
import { hasSecret, isPassing } from "../../protocol/call/queries.ts";
import { Latest } from "../../protocol/plain-data.ts";
import { isWithdrawal } from "../../protocol/result/summary.ts";
import type { Call } from "../../protocol/schemas/call.ts";
import type { Ending } from "../../protocol/schemas/details.ts";
import type { Params } from "../../protocol/schemas/methods.ts";
import type { Presenter } from "../../protocol/schemas/screen.ts";
import type { Waiting } from "../../protocol/schemas/waiting.ts";
import { Disconnected } from "../../protocol/wire/errors.ts";
import type { Entry } from "../journal/format.ts";
import type { Journal } from "../journal/journal.ts";
import type { Bookmark, PresenterFault, ShownAsk } from "../presenters/presenter.ts";
import { unsentBy } from "../questionnaire/details.ts";
import { closeEditor } from "../questionnaire/editor.ts";
import { imageOwner } from "../questionnaire/images.ts";
import { changeOn, entered, HOST, seenFrom } from "../questionnaire/places.ts";
import { type Event, enterScreen, leaveScreen, reduce, reopen } from "../questionnaire/reduce.ts";
import { type Questionnaire, withPlace } from "../questionnaire/state.ts";
import { Countdown } from "../screens/countdown.ts";
import type { Queue } from "../screens/queue.ts";
import type { QueuedAsk, Screen } from "../screens/screen.ts";
import type { Screens } from "../screens/screens.ts";
import type { Ask } from "./admission.ts";
import { attachedTooLate, copyImage, nowhereToAttach } from "./attachments.ts";
import { Explainer } from "./explainer.ts";
import type { AskIntroduction } from "./introduction.ts";
import { type Whereabouts, whereaboutsOf } from "./whereabouts.ts";

/** One `ask`, for as long as it has no reply. */
interface AskRequest {
  ask: Ask;
  call: Call;
  /** False once its asker has gone on without the answers. */
  waits: boolean;
  signal: AbortSignal;
  tellPending(): void;
}

interface Outcome {
  ending: Ending;
  /** When several requests share a questionnaire, only one of them reports the result to the screens. */
  reports: boolean;
}

type HeldRequest = AskRequest & { resolve(outcome: Outcome): void; reject(error: Error): void };

/** One ask's life, from joining the queue to its ending: its state, its saves, its countdown and its explanation. */
export class OpenAsk implements QueuedAsk {
  readonly id: string;
  /** The ask that opened it. */
  readonly ask: Ask;
  entry: Entry;
  readonly explainer: Explainer;
  readonly countdown = new Countdown({
    tick: () => this.#screens.update(),
    expire: () => (this.#outlastsTimeout ? this.#leaveForLater() : this.apply({ kind: "end", ending: "timedOut" })),
  });
  /** The other screens that are told its result: those that showed it, and after a time-out those that listed it. */
  witnesses: Screen[] = [];
  readonly #queue: Queue<OpenAsk>;
  readonly #screens: Screens;
  readonly #journal: Journal;
  readonly #introduction: AskIntroduction;
  readonly #asAsked: Sheet;
  readonly #shownCall = new Latest<Call>();
  readonly #row = new Latest<Waiting>();
  readonly #locatedRow = new Latest<Waiting>();
  readonly #bookmarks = new Map<string, Bookmark>();
  #whereabouts: Whereabouts | undefined;
  /** Images are attached in the order asked, each against the count that the last one left. */
  #attaching: Promise<unknown> = Promise.resolve();
  /** The request that opened it, and those that joined it. There are none once it has ended. */
  #requests: HeldRequest[] = [];

  constructor(
    { id, ask, entry, introduction }: { id: string; ask: Ask; entry: Entry; introduction: AskIntroduction },
    { queue, screens, journal }: { queue: Queue<OpenAsk>; screens: Screens; journal: Journal },
  ) {
    this.#queue = queue;
    this.id = id;
    this.ask = ask;
    this.entry = entry;
    this.explainer = new Explainer(screens.host.connection, (event) => this.apply(event));
    this.#screens = screens;
    this.#journal = journal;
    this.#introduction = introduction;
    this.#asAsked = entry;
  }

  get isPending(): boolean {
    return this.#isOpen && !this.#requests.some(({ waits }) => waits);
  }

  get readByModel(): boolean | undefined {
    return this.ask.readByModel;
  }

  get pushesAtOnce(): boolean | undefined {
    return this.ask.pushesAtOnce;
  }

  get inNotice(): AskIntroduction["inNotice"] {
    return this.#introduction.inNotice;
  }

  get deadline(): number | undefined {
    return this.ask.deadline;
  }

  /**
   * It has ended, and its asker has more to say: that it took the result, or what became of a withdrawn question.
   * An asker with no key can't say either, so it has taken its result once that is written.
   */
  get isAwaited(): boolean {
    const { ending } = this.entry;
    const { key, besideDialog, rests } = this.ask;
    const mayBeExplained = Boolean(besideDialog || rests) && !isPassing(this.entry.call);
    return key !== undefined && ending !== undefined && (ending !== "interrupted" || mayBeExplained);
  }

  get waiting(): Waiting {
    const { id, entry, countdown, isPending } = this;
    const answered = pagesOf(entry).filter(({ reply }) => isAnswered(reply)).length;
    return this.#row.get([answered, countdown.shown, isPending], () => ({
      id,
      ...this.#introduction.inList,
      askedAt: Math.round(entry.askedAt),
      questions: entry.call.questions.length,
      answered,
      countdown: countdown.shown,
      pending: isPending || undefined,
      secret: hasSecret(entry.call) || undefined,
    }));
  }

  /** The row with where its asker is. That is looked up only for another screen, so the host's never waits for it. */
  get locatedRow(): Waiting {
    this.#whereabouts ??= whereaboutsOf(this.ask, this.#screens.hostPid);
    const { waiting } = this;
    return this.#locatedRow.get([waiting], () => ({ ...waiting, ...this.#whereabouts }));
  }

  /** For a screen that shows how it ended. */
  get whatWasLeft(): Omit<Params<"ask/ended">, "details"> {
    const { entry } = this;
    return { unsent: unsentBy(entry, entry.ending ?? "interrupted"), applied: entry.answers.applied };
  }

  /** `id` is the one that a key stands for, which is not the questionnaire's if that ask has joined it. */
  isAskedBy(id: string): boolean {
    return this.#requests.some(({ ask }) => ask.id === id);
  }

  /**
   * Resolves at the ending, and rejects if the ask fails. The first request puts the questionnaire in the queue, from
   * which a screen takes it and calls `enter`. A later request joins, and brings its own rules.
   */
  run(request: AskRequest): Promise<Outcome> {
    this.#queue.checkRoom(this.#requests.length);
    return new Promise((resolve, reject) => {
      const { signal } = request;
      // A request that comes cancelled never waits, so it takes nothing off a screen.
      const held = { ...request, waits: request.waits && !signal.aborted, resolve, reject };
      this.#requests.push(held);
      if (signal.aborted) return this.#cancel(held);
      signal.addEventListener("abort", () => this.#cancel(held));
      if (this.#requests.length === 1) this.#queue.add(this);
      this.#takeRules();
      if (held.waits) {
        this.#journal.saveSoon(this.id, this.entry);
        this.#screens.forgetFaults(this);
      } else {
        this.#tellPending([held]);
      }
      this.#screens.update();
    });
  }

  /** A screen begins to show it. That screen's presenter gets what this returns, and reports input through `act`. */
  enter(screen: Screen, listener: { acted(): void; failed(fault: PresenterFault): void }): ShownAsk {
    const { place } = screen;
    // A new place starts at a very low intent number, which tells a screen that lost its old place to replay no keys.
    this.entry = entered(this.entry, place, -Date.now(), this.#openPlaces);
    const { showsAllQuestions, confirmsSubmit, picksTexts, presents } = screen.presenter;
    if ((presents === "view" && showsAllQuestions) || confirmsSubmit) this.#change(place, closeEditor);
    else if (presents === "view") this.#change(place, (seen) => enterScreen(seen, picksTexts));
    if (!screen.isHost) this.#journal.saveSoon(this.id, this.entry);
    const ask = this;
    const seen = new Latest<Questionnaire>();
    return {
      id: this.id,
      bookmark: this.#bookmarkOf(place),
      opening: this.#asShown(Object.keys(this.entry.places).length > 1 ? this.#asAsked : this.entry),
      get questionnaire() {
        return seen.get([ask.entry], () => ask.#asShown(seenFrom(ask.entry, place)));
      },
      get sequence() {
        return seenFrom(ask.entry, place).place.sequence;
      },
      get explains() {
        return ask.#explains;
      },
      get offersLater() {
        return ask.#offersLater(screen);
      },
      get status() {
        const waiting = Math.max(0, ask.#queue.asks.length - 1);
        const { onHost, elsewhere } = ask.#introduction;
        const pending = ask.isPending || undefined;
        const countdown = ask.countdown.shown;
        const outlastsTimeout = countdown && ask.#outlastsTimeout;
        return { ...(screen.isHost ? onHost : elsewhere), waiting, pending, countdown, outlastsTimeout, picksTexts };
      },
      act(events, sequence) {
        listener.acted();
        ask.#act(screen, events, sequence);
      },
      fail: listener.failed,
    };
  }

  /** Call it when the questionnaire has left this screen. */
  leave({ place }: Screen): void {
    this.#change(place, leaveScreen);
    if (this.#screens.showing(this).length === 0) this.explainer.stop();
  }

  /** The image goes to the page that the person is on now, even if they move on while it is being copied. */
  attach(screen: Screen, params: Params<"image/attach">): Promise<void> {
    const page = imageOwner(seenFrom(this.entry, screen.place), params.page);
    if (page === undefined) throw nowhereToAttach();
    const attached = this.#attaching.then(async () => {
      const image = await copyImage(params, this.entry.answers, page);
      if (!this.#isOpen) throw attachedTooLate();
      this.#act(screen, [{ kind: "edits", edits: [{ kind: "addImage", page, image }] }]);
      // A screen can't replay this as it does an intent, so the reply waits for the journal.
      this.#journal.saveNow(this.id, this.entry);
    });
    this.#attaching = attached.catch(() => {});
    return attached;
  }

  /** Applies an event that is not the person's input, and therefore does not restart the countdown. */
  apply(event: Event, place: string = HOST): void {
    this.#reduce(place, [event]);
    if (this.entry.ending) this.#end();
    else if (this.#isOpen) this.#journal.saveSoon(this.id, this.entry);
    this.#screens.update();
  }

  /** For a screen that has not opened it. */
  decline(screen: Screen): void {
    this.#reduce(HOST, [{ kind: "end", ending: "declined" }]);
    this.#end(screen);
  }

  /** Resolves once the mark is on disk, so that a restarted sidecar does not push again. */
  async markNotified(): Promise<void> {
    this.entry = { ...this.entry, notified: true };
    this.#journal.saveNow(this.id, this.entry);
    await this.#journal.saved();
  }

  interrupt(left: Entry["left"]): void {
    this.entry = { ...this.entry, left };
    this.apply({ kind: "end", ending: "interrupted" });
  }

  /** Fails the ask because no screen is left to show it. A failure never counts as an answer or a decline. */
  fail({ error, deliversInput }: PresenterFault): void {
    this.entry = { ...this.entry, left: "nobody", endedAt: Date.now() };
    // An interruption hands the input over, and leaves no request to reject.
    if (deliversInput && holdsInput(this.entry)) this.interrupt("nobody");
    for (const { reject } of this.#requests) reject(error);
    this.#close();
  }

  /** Cancelling the last request interrupts the questionnaire. While others remain, only that request ends. */
  #cancel(request: HeldRequest): void {
    if (!this.#requests.includes(request)) return;
    if (this.#requests.length === 1) {
      this.interrupt(request.signal.reason instanceof Disconnected ? "died" : "withdrawn");
      return;
    }
    this.#requests = this.#requests.filter((other) => other !== request);
    request.resolve({ ending: "interrupted", reports: false });
    if (request.waits) this.#followRequests();
  }

  /** Saves it and takes it off every screen. */
  #close(endedOn?: Screen): void {
    if (!this.#isOpen) return;
    this.#requests = [];
    this.countdown.stop();
    this.explainer.stop();
    const { id, entry } = this;
    const { ending } = entry;
    this.witnesses = this.#screens.others.filter(
      ({ shownAsk, use }) => shownAsk === this || (ending === "timedOut" && use.listsWaiting),
    );
    // An interrupted or failed questionnaire is saved without an ending, so that the next ask with its key resumes it.
    const kept = ending && ending !== "interrupted" ? entry : changeOn(entry, HOST, [], reopen);
    const delivery = this.isAwaited ? { deliversIn: process.pid } : { acknowledged: kept.ending !== undefined };
    const journal = this.#journal;
    // The journal has the ending before the asker, or a screen that shows it, hears of it.
    journal.saveNow(id, { ...kept, ...delivery, openIn: undefined });
    void journal.saved().then(() => setImmediate(() => journal.tidy()));
    this.#queue.remove(this);
    this.#screens.remove(this, { ending, answeredOn: entry.answeredOn }, endedOn);
  }

  get #isOpen(): boolean {
    return this.#requests.length > 0;
  }

  get #takesLateAnswers(): boolean {
    return this.#requests.every(({ ask }) => ask.waitMode !== "waits");
  }

  /** The host's model explains for every screen. */
  get #explains(): boolean {
    return this.#screens.host.presenter.explains ?? false;
  }

  get #openPlaces(): string[] {
    return this.#screens.showing(this).map(({ place }) => place);
  }

  /**
   * Whether a time-out only makes the questionnaire pending again. A call that joins must not use its time-out to
   * collect answers that the person put off or has only begun.
   */
  get #outlastsTimeout(): boolean {
    const { pending = false, lastLeft } = this.entry;
    return pending && this.#takesLateAnswers && (lastLeft !== undefined || holdsInput(this.entry));
  }

  /** The entry is stored, so the text that must not be is added only on the way to a screen. */
  #asShown<Shown extends Sheet>(sheet: Shown): Shown {
    const { context } = this.ask.unstored ?? {};
    if (context === undefined) return sheet;
    const { call } = sheet;
    const shown = (): Call => ({ ...call, questions: call.questions.map((question) => ({ ...question, context })) });
    return { ...sheet, call: this.#shownCall.get([call], shown) };
  }

  #bookmarkOf(place: string): Bookmark {
    for (const other of this.#bookmarks.keys()) if (!this.entry.places[other]) this.#bookmarks.delete(other);
    const bookmark = this.#bookmarks.get(place) ?? {};
    this.#bookmarks.set(place, bookmark);
    return bookmark;
  }

  #offersLater(screen: Screen): boolean {
    return this.#takesLateAnswers && screen.listsPending;
  }

  #change(place: string, edit: (questionnaire: Questionnaire) => Questionnaire): void {
    this.entry = changeOn(this.entry, place, this.#openPlaces, edit);
  }

  #reduce(place: string, events: Event[], sequence?: number, presenter?: Presenter): void {
    if (!this.#isOpen) return;
    const abilities = { explains: this.#explains, picksTexts: presenter?.picksTexts || presenter?.editsAnswers };
    const all = (first: Questionnaire): Questionnaire =>
      events.reduce(
        (before, event) => reduce(before, event, abilities),
        sequence === undefined ? first : withPlace(first, { sequence }),
      );
    this.#change(place, all);
  }

  #act(screen: Screen, events: Event[], sequence?: number): void {
    if (!this.#isOpen) return;
    const before = this.entry;
    this.#reduce(screen.place, events, sequence, screen.presenter);
    if (this.entry.ending) {
      // The input that ended this questionnaire also restarts the countdowns of those that wait behind it.
      this.#screens.followCountdowns(screen);
      this.#end(screen);
      return;
    }
    if (seenFrom(this.entry, screen.place).place.later === "confirmed") {
      this.#change(screen.place, (seen) => withPlace(seen, { later: undefined }));
      if (this.#offersLater(screen)) {
        this.#leaveForLater(screen);
        return;
      }
    }
    // Only a view's intents are sent again after a crash. A dialog's reply comes once.
    if (screen.presenter.presents === "view") this.#journal.saveSoon(this.id, this.entry);
    else this.#journal.saveNow(this.id, this.entry);
    this.#screens.update(
      screen,
      before.answers !== this.entry.answers || before.explanations !== this.entry.explanations,
    );
    this.explainer.follow(this.entry);
  }

  #leaveForLater(screen?: Screen): void {
    const waited = this.#requests.filter(({ waits }) => waits);
    for (const request of waited) request.waits = false;
    const lastLeft = waited.length > 0 ? waited.map(({ ask }) => ask.id) : (this.entry.lastLeft ?? []);
    this.entry = { ...this.entry, lastLeft };
    this.#tellPending(waited);
    this.#screens.followCountdowns(screen);
    screen?.release(this.id, { pending: true });
    if (waited.length > 0) this.#followRequests(screen);
    else this.#screens.update();
  }

  /** Saves the pending state before the askers hear of it, so that the question is still pending after a crash. */
  #tellPending(requests: AskRequest[]): void {
    this.entry = { ...this.entry, pending: true };
    this.#journal.saveNow(this.id, this.entry);
    for (const { tellPending } of requests) void this.#journal.saved().then(tellPending);
  }

  /** The time-out and `requiresHuman` are those of the newest request that waits. */
  #takeRules(): void {
    const { call } = this.#requests.findLast(({ waits }) => waits) ?? this.#requests.at(-1) ?? this.entry;
    this.entry = { ...this.entry, call };
  }

  /** Call it when a request stops waiting. Once none waits, the questionnaire gives up the host's screen. */
  #followRequests(leftOn?: Screen): void {
    this.#takeRules();
    if (this.isPending) this.#screens.host.putAway(this, leftOn);
    this.#screens.update();
  }

  #end(screen?: Screen): void {
    const { ending } = this.entry;
    if (!ending || !this.#isOpen) return;
    this.entry = { ...this.entry, endedAt: Date.now(), ...(!isWithdrawal({ ending }) && { answeredOn: screen?.name }) };
    // The person has closed a form.
    if (screen && ending === "interrupted") this.entry = { ...this.entry, byPerson: true };
    // The askers go on only after `#close` has returned, so they find its witnesses and its save.
    for (const [index, { resolve }] of this.#requests.entries()) resolve({ ending, reports: index === 0 });
    this.#close(screen);
  }
}
