import type { Sheet } from "../../protocol/answers/sheet.ts";
import { pendingResult, resultOf } from "../../protocol/result/result.ts";
import type { AskResult, Ending } from "../../protocol/schemas/details.ts";
import type { Configuration, Params } from "../../protocol/schemas/methods.ts";
import { nobodyAnswered } from "../../protocol/wire/errors.ts";
import type { Journal, Lookup } from "../journal/journal.ts";
import { Pushes } from "../notifications/pushes.ts";
import { begin } from "../questionnaire/begin.ts";
import { detailsOf } from "../questionnaire/details.ts";
import { omitting } from "../questionnaire/omitting.ts";
import { changeOn, HOST, resumed } from "../questionnaire/places.ts";
import { keepLateDraft } from "../questionnaire/reduce.ts";
import { secretsOf } from "../questionnaire/secrets.ts";
import type { Questionnaire } from "../questionnaire/state.ts";
import type { Progress } from "../questionnaire/state-schema.ts";
import { Queue } from "../screens/queue.ts";
import type { Screen, ScreenLink } from "../screens/screen.ts";
import { Screens } from "../screens/screens.ts";
import { type Admission, admit, takesLateAnswer } from "./admission.ts";
import { type AskerIdentity, idOf, originOf, shownOriginOf } from "./asker-identity.ts";
import { attachedTooLate, nowhereToAttach } from "./attachments.ts";
import { firstEntry } from "./first-entry.ts";
import { introductionOf } from "./introduction.ts";
import { OpenAsk } from "./open-ask.ts";
import { type AskTarget, type Candidate, relatedId, targetOf } from "./target.ts";

/** An `ask`, and the ways back to its asker. */
interface Asking {
  asker: AskerIdentity;
  params: Params<"ask">;
  signal: AbortSignal;
  tellPending(params: Params<"ask/pending">): void;
}

/** Takes calls from every asker: looks each up, admits it, waits for its `OpenAsk` to end, and makes the result. */
export class AskService {
  readonly journal: Journal;
  readonly queue = new Queue<OpenAsk>();
  readonly screens: Screens;
  readonly pushes: Pushes;
  configuration: Configuration = { auto: false, timeouts: true };
  readonly #beforeAsk: () => void;
  #shownBeforeRestart: string | undefined;

  constructor(host: ScreenLink, journal: Journal, beforeAsk: () => void) {
    this.#beforeAsk = beforeAsk;
    this.pushes = new Pushes(this.queue, (message) => host.connection.notify("warning", { message }));
    this.screens = new Screens(host, this.queue, this.pushes);
    this.journal = journal;
  }

  async ask(asking: Asking): Promise<AskResult> {
    this.#beforeAsk();
    const { asker, params } = asking;
    const [id, related] = [idOf(asker, params), relatedId(asker, params)];
    const ids = [id, ...(related ? [related] : [])];
    const isJournalled = params.key !== undefined || params.startsFrom !== undefined;
    try {
      return await this.journal.inOrder(isJournalled ? ids : [], ([own, other]) => {
        const target = targetOf({
          asker,
          params,
          own: this.#candidate(id, own),
          related: related === undefined ? undefined : this.#candidate(related, other),
          isKeyInUse: this.queue.asks.some((open) => open.isAskedBy(id)),
          auto: this.configuration.auto,
        });
        return this.#admit(asking, id, target);
      });
    } finally {
      await this.journal.saved();
    }
  }

  async acknowledge(id: string): Promise<void> {
    await this.journal.inOrder([id], ([{ entry } = {}]) => {
      if (!entry?.ending || entry.acknowledged) return;
      this.journal.saveNow(id, { ...entry, acknowledged: true, pending: undefined });
    });
    await this.journal.saved();
  }

  attachImage(screen: Screen, params: Params<"image/attach">): Promise<void> {
    const open = this.queue.find(params.id);
    if (!open) throw attachedTooLate();
    // An upload names its page, and may take longer than the person stays.
    const hasLeft = params.page !== undefined && open.entry.places[screen.place] !== undefined;
    if ((open !== screen.shownAsk && !hasLeft) || screen.presenter.presents !== "view") throw nowhereToAttach();
    return open.attach(screen, params);
  }

  /** The rest of a sentence that was being typed when its questionnaire left the screen. */
  keepLateDraft({ place }: Screen, id: string, editor: number, text: string): void | Promise<void> {
    // The id becomes a file's name.
    return this.journal.inOrder(/^[0-9a-f]{32}$/.test(id) ? [id] : [], ([{ entry, isOpenElsewhere } = {}]) => {
      // Its asker may be back already.
      const open = this.queue.find(id);
      if (place !== HOST && !(open?.entry ?? entry)?.places[place]) return;
      const keep = (questionnaire: Questionnaire): Questionnaire => keepLateDraft(questionnaire, editor, text);
      if (open) open.apply({ kind: "lateDraft", editor, text }, place);
      else if (entry && !isOpenElsewhere) this.journal.saveSoon(id, changeOn(entry, place, [HOST], keep));
    });
  }

  /** Returns whether anything changed. */
  configure({
    auto = this.configuration.auto,
    timeouts = this.configuration.timeouts,
  }: Partial<Configuration>): boolean {
    const before = this.configuration;
    this.configuration = { auto, timeouts };
    this.screens.timeouts = timeouts;
    if (timeouts !== before.timeouts) this.screens.update();
    return auto !== before.auto || timeouts !== before.timeouts;
  }

  /** The host still shows this ask from the sidecar before. */
  expectBack(id: string): void {
    this.#shownBeforeRestart = id;
    if (this.screens.host.canPresent) this.screens.host.hold(id);
  }

  /**
   * The host is leaving, and its own asks are interrupted. Other askers learn that nobody answered, unless another
   * sidecar `takesOver` their socket: those get no reply, and so ask again there.
   */
  close(takesOver: boolean): void {
    const { screens } = this;
    this.pushes.stop();
    // First, so that no ask is shown in the place of one that ends.
    screens.host.usePresenter({ presents: "nothing" });
    screens.waitsForScreens = false;
    for (const ask of this.queue.asks) if (ask.isHostsOwn) ask.interrupt();
    screens.dropOthers();
    for (const ask of this.queue.asks) {
      if (takesOver) ask.close();
      else ask.fail({ error: nobodyAnswered() });
    }
  }

  #candidate(id: string, lookup: Lookup = {}): Candidate {
    return { ...lookup, id, open: this.queue.find(id)?.entry };
  }

  async #admit(asking: Asking, keyId: string, target: AskTarget): Promise<AskResult> {
    const { asker, params, signal } = asking;
    const { found, key, saved, earlier } = target;
    const { screens } = this;
    const { auto } = this.configuration;
    const answeredIn = saved?.shownAs?.cwd;
    const isStale = found.isOld || (answeredIn !== undefined && answeredIn !== shownOriginOf(asker, params).cwd);
    const admitted = admit({
      params,
      keyId,
      isStale,
      auto,
      canPresent: screens.takesAsks,
      saved: saved && { ...saved, ...resumed(saved) },
      earlier: earlier && resumed(earlier),
    });
    const admission =
      "ending" in admitted ? admitted : { ...admitted, questionnaire: omitting(admitted.questionnaire, params.omit) };
    const origin = originOf(asker, params);
    const resultFor = (ended: Sheet & Progress, ending: Ending, answeredOn: string | undefined): AskResult =>
      resultOf({ ...detailsOf(ended, ending), answeredOn, origin, key }, secretsOf(ended.answers));
    if ("ending" in admission) {
      const { questionnaire, ending, kind } = admission;
      const answeredOn = kind === "undelivered" ? saved?.answeredOn : undefined;
      // A host that still shows it from before a restart must not say that it was withdrawn.
      const elsewhere = answeredOn === screens.host.name ? undefined : answeredOn;
      screens.host.release(found.id, { ending, answeredOn: elsewhere });
      screens.update();
      const result = resultFor(questionnaire, ending, answeredOn);
      if (kind === "auto") this.#report(asking, result);
      return result;
    }

    const { call } = admission.questionnaire;
    const open = this.queue.find(found.id) ?? this.#open(asking, target, admission);
    const tellPending = (): void =>
      asking.tellPending({ ...pendingResult(call, { origin, key }), key: params.key ?? "" });
    const request = {
      keyId,
      call,
      takesLateAnswer: takesLateAnswer(params),
      waits: admission.waits,
      signal,
      tellPending,
    };
    const { ending, reports } = await open.run(request);
    // What was left for later stays the person's until they send it.
    const isKeptBack = ending === "interrupted" && open.entry.pending && request.takesLateAnswer;
    const result = resultFor(isKeptBack ? begin(call) : open.entry, ending, open.entry.answeredOn);
    if (reports) this.#report(asking, result, open);
    return result;
  }

  #open({ asker, params }: Asking, target: AskTarget, admission: Admission): OpenAsk {
    this.queue.checkRoom();
    const { journal } = this;
    const { found, key } = target;
    const { id } = found;
    const entry = firstEntry({ asker, params, target, admission, isStillShown: id === this.#shownBeforeRestart });
    journal.begin(id, found);
    if (params.reopen && key !== undefined) journal.saveNow(id, entry);
    const isNews = admission.kind === "ask" && !entry.notified;
    const introduction = introductionOf(entry, asker.side, params, isNews ? this.pushes.settings : undefined);
    const opening = { id, entry, introduction, isHostsOwn: asker.side === "host" };
    return new OpenAsk({ ...opening, journal: key === undefined ? undefined : journal }, this);
  }

  #report({ asker, params }: Asking, { details }: AskResult, open?: OpenAsk): void {
    const readByModel = params.readByModel === false ? false : undefined;
    if (asker.side === "socket")
      this.screens.host.connection.notify("ask/ended", { details: { ...details, readByModel } });
    const shown = { ...details, origin: shownOriginOf(asker, params), key: undefined };
    for (const { connection, presenter } of open?.witnesses ?? []) {
      connection.notify("ask/ended", { details: shown, ...(presenter.editsAnswers && open?.whatWasLeft) });
    }
  }
}
