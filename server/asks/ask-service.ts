import { randomUUID } from "node:crypto";
import type { Sheet } from "../../protocol/answers/sheet.ts";
import { sameQuestions } from "../../protocol/call/queries.ts";
import { readOrRefuse } from "../../protocol/call/read-call.ts";
import { pendingResult, resultOf } from "../../protocol/result/result.ts";
import { isWithdrawal } from "../../protocol/result/summary.ts";
import type { Call } from "../../protocol/schemas/call.ts";
import type { AskResult, Ending } from "../../protocol/schemas/details.ts";
import type { Configuration, Params } from "../../protocol/schemas/methods.ts";
import { digest } from "../../protocol/state-folder/folders.ts";
import { startOf } from "../../protocol/state-folder/is-running.ts";
import { nobodyAnswered, nobodyToAsk } from "../../protocol/wire/errors.ts";
import type { Entry } from "../journal/format.ts";
import { Journal, type Lookup } from "../journal/journal.ts";
import { missedCause } from "../journal/missed.ts";
import { type Recalled, sameOf } from "../journal/same-questions.ts";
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
import { Deliveries } from "./deliveries.ts";
import { firstEntry } from "./first-entry.ts";
import { introductionOf } from "./introduction.ts";
import { OpenAsk } from "./open-ask.ts";
import { type AskTarget, type Candidate, relatedId, targetOf, twinId } from "./target.ts";

/** An `ask`, and the ways back to its asker. */
interface Asking {
  asker: AskerIdentity;
  params: Params<"ask">;
  signal: AbortSignal;
  tellPending(params: Params<"ask/pending">): void;
}

/** An `ask` once its call has been read, and the journal consulted. */
interface LookedUp extends Asking, Pick<Entry, "same">, Pick<Recalled, "lastTimes"> {
  given: Call | undefined;
  keyId: string;
  target: AskTarget;
}

interface AskServiceOptions {
  host: ScreenLink;
  warn(message: string): void;
  /** Called before each ask and each push, since the settings may have changed. */
  followSettings(): void;
  /** Only the shared sidecar has this. Any other takes an ask whenever its host does. */
  accepts?(params: Params<"ask">): boolean;
  writeDelayMs?: number;
}

const newId = (): string => digest(randomUUID());

/** Takes calls from every asker: looks each up, admits it, waits for its `OpenAsk` to end, and makes the result. */
export class AskService {
  readonly journal: Journal;
  readonly queue = new Queue<OpenAsk>();
  readonly screens: Screens;
  readonly pushes: Pushes;
  readonly deliveries: Deliveries;
  configuration: Configuration = { auto: false, timeouts: true };
  readonly #options: AskServiceOptions;
  #shownBeforeRestart: string | undefined;

  constructor(options: AskServiceOptions) {
    const { host, warn, followSettings, writeDelayMs } = options;
    this.#options = options;
    this.pushes = new Pushes(this.queue, warn, () => this.journal.inOrder([], followSettings));
    this.screens = new Screens(host, this.queue, this.pushes);
    // A screen forgets its keys when their view closes, so it hears nothing until the journal has them.
    const waiting = (saved: Promise<void>, closedId: string | undefined): void => {
      for (const screen of [this.screens.host, ...this.screens.others]) {
        if (closedId === undefined || screen.shownAsk?.id === closedId) screen.holdOutputUntil(saved);
      }
    };
    const replaced = (id: string): void => this.screens.tellOfJournal({ id });
    this.journal = new Journal({ warn, writeDelayMs, waiting, replaced });
    this.deliveries = new Deliveries(this.journal, this.screens);
  }

  get isShared(): boolean {
    return this.#options.accepts !== undefined;
  }

  async ask(asking: Asking): Promise<AskResult> {
    this.#options.followSettings();
    const { asker, params } = asking;
    const { journal, queue } = this;
    const given = params.reopen || params.arguments === undefined ? undefined : readOrRefuse(params.arguments);
    const [keyId, shownAs] = [idOf(asker, params), shownOriginOf(asker, params)];
    const same = given && sameOf(given, shownAs, params);
    const headlessId = same && twinId(asker, params.key, shownAs);
    let lastTimes: Recalled["lastTimes"] = [];
    const recalling = given && journal.recall(given, shownAs.cwd, same, (id) => queue.find(id) !== undefined);
    const missedId = recalling?.then((recalled) => {
      lastTimes = recalled.lastTimes;
      return recalled.replaces;
    });
    try {
      // An ask with no key has a new id, under which nothing is stored.
      return await journal.inOrder(
        [params.key === undefined ? undefined : keyId, relatedId(asker, params), headlessId, missedId],
        (found) => {
          const [own = { id: keyId, open: undefined }, related, twin, missed] = found.map((each) =>
            this.#candidate(each),
          );
          const isKeyInUse = queue.asks.some((open) => open.isAskedBy(keyId));
          const { auto } = this.configuration;
          const target = targetOf({ params, given, own, related, twin, missed, same, isKeyInUse, auto });
          return this.#admit({ ...asking, given, keyId, target, same, lastTimes });
        },
      );
    } finally {
      await journal.saved();
    }
  }

  /** The person has cancelled it or answered elsewhere. Its asker may say so before it withdraws the ask, or after. */
  async markCancelled(id: string): Promise<void> {
    const open = this.queue.find(id);
    if (open) open.entry = { ...open.entry, byPerson: true };
    else
      await this.#changeClosed(id, (entry) => {
        if (entry.ending) return undefined;
        this.deliveries.forget(id);
        return { ...entry, byPerson: true, deliversIn: undefined };
      });
  }

  async dismiss(ids: string[]): Promise<void> {
    const dismissed = (entry: Entry): Entry | undefined => missedCause(entry) && { ...entry, dismissed: true };
    for (const id of ids) await this.#changeClosed(id, dismissed);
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
    return this.journal.inOrder([id], ([{ entry, isOpenElsewhere } = {}]) => {
      // Its asker may be back already.
      const open = this.queue.find(id);
      if (place !== HOST && !(open?.entry ?? entry)?.places[place]) return;
      const keep = (questionnaire: Questionnaire): Questionnaire => keepLateDraft(questionnaire, editor, text);
      if (open) open.apply({ kind: "lateDraft", editor, text }, place);
      else if (entry && !isOpenElsewhere) this.#saveClosed(id, changeOn(entry, place, [HOST], keep));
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

  /** The host is leaving, and its own asks are interrupted. Other askers learn that nobody answered. */
  async close(): Promise<void> {
    const { screens } = this;
    this.pushes.stop();
    // First, so that no ask is shown in the place of one that ends.
    screens.host.usePresenter({ presents: "nothing" });
    screens.waitsForScreens = false;
    for (const ask of this.queue.asks) if (ask.isHostsOwn) ask.interrupt("withdrawn");
    screens.dropOthers();
    for (const ask of this.queue.asks) ask.fail({ error: nobodyAnswered() });
    await this.deliveries.close();
  }

  #candidate({ id, ...lookup }: Lookup): Candidate | undefined {
    return id === undefined ? undefined : { ...lookup, id, open: this.queue.find(id)?.entry };
  }

  #tellOfJournal(id: string): void {
    void this.journal.saved().then(() => this.screens.tellOfJournal({ id }));
  }

  #saveClosed(id: string, entry: Entry): void {
    this.journal.saveNow(id, entry);
    this.#tellOfJournal(id);
  }

  async #changeClosed(id: string, change: (entry: Entry) => Entry | undefined): Promise<void> {
    const isChanged = await this.journal.update(id, (entry) => (this.queue.find(id) ? undefined : change(entry)));
    if (isChanged) this.screens.tellOfJournal({ id });
  }

  #admissionOf({ asker, params, given, keyId, target }: LookedUp): Admission {
    const { found, saved, earlier, replaces } = target;
    const answeredIn = saved?.shownAs?.cwd;
    const isElsewhere = answeredIn !== undefined && answeredIn !== shownOriginOf(asker, params).cwd;
    const admitted = admit({
      ...{ params, given, keyId, auto: this.configuration.auto },
      isStale: found.isOld || saved?.dismissed || isElsewhere,
      canPresent: this.#options.accepts?.(params) ?? this.screens.takesAsks,
      saved: saved && { ...saved, ...resumed(saved) },
      earlier: earlier && resumed(earlier),
      replaced: replaces && resumed(replaces.entry),
    });
    return "ending" in admitted
      ? admitted
      : { ...admitted, questionnaire: omitting(admitted.questionnaire, params.omit) };
  }

  async #admit(asking: LookedUp): Promise<AskResult> {
    const { asker, params, signal, keyId, target } = asking;
    const { found, key, saved } = target;
    const { screens, journal } = this;
    const admission = this.#admissionOf(asking);
    const origin = originOf(asker, params);
    const resultFor = (ended: Sheet & Progress, ending: Ending, answeredOn: string | undefined): AskResult =>
      resultOf({ ...detailsOf(ended, ending), answeredOn, origin, key }, secretsOf(ended.answers));
    const awaitDelivery = (witnesses: Screen[]): void =>
      this.deliveries.expect(found.id, { asker, witnesses, besideDialog: params.besideDialog });
    const closed = { openIn: undefined, endedAt: Date.now() };
    if (admission.kind === "nobody") {
      this.#saveClosed(found.id, { ...this.#begin(asking, admission), ...closed, left: "nobody" });
      this.#replace(target);
      journal.tidy();
      throw nobodyToAsk();
    }
    if ("ending" in admission) {
      const { questionnaire, ending, kind } = admission;
      const answeredOn = kind === "undelivered" ? saved?.answeredOn : undefined;
      // A host that still shows it from before a restart must not say that it was withdrawn.
      const elsewhere = answeredOn === screens.host.name ? undefined : answeredOn;
      screens.host.release(found.id, { ending, answeredOn: elsewhere });
      screens.update();
      const result = resultFor(questionnaire, ending, answeredOn);
      if (kind === "auto") {
        // Under an id of its own, since the entry of this key may hold drafts.
        journal.saveSoon(newId(), { ...this.#firstEntry(asking, admission), ...closed, ending, acknowledged: true });
        journal.tidy();
        this.#report(asking, result);
      } else if (saved) {
        this.#saveClosed(found.id, { ...saved, deliversIn: process.pid, sidecarStart: startOf(process.pid) });
        awaitDelivery([]);
      }
      return result;
    }

    const { call } = admission.questionnaire;
    const open = this.queue.find(found.id) ?? this.#open(asking, admission);
    const tellPending = (): void =>
      asking.tellPending({ ...pendingResult(call, { origin, key }), key: params.key ?? "" });
    const request = {
      keyId,
      call,
      signal,
      tellPending,
      takesLateAnswer: takesLateAnswer(params),
      waits: admission.waits,
    };
    const { ending, reports } = await open.run(request).catch((error) => {
      this.#tellOfJournal(found.id);
      throw error;
    });
    // What was left for later stays the person's until they send it.
    const isKeptBack = ending === "interrupted" && open.entry.pending && request.takesLateAnswer;
    const result = resultFor(isKeptBack ? begin(call) : open.entry, ending, open.entry.answeredOn);
    if (!reports) return result;
    if (open.isAwaited) awaitDelivery(asker.side === "host" ? open.witnesses : [screens.host, ...open.witnesses]);
    this.#report(asking, result, open, open.isAwaited && !isWithdrawal({ ending }));
    this.#tellOfJournal(found.id);
    return result;
  }

  #firstEntry({ asker, params, target, same }: LookedUp, admission: Admission): Entry {
    const isStillShown = target.found.id === this.#shownBeforeRestart;
    const inShared = this.isShared || admission.kind === "nobody" || undefined;
    return firstEntry({ asker, params, target, admission, same, isStillShown, inShared });
  }

  /** Returns the entry to save under this ask's id. A missed one that it would overwrite gets an id of its own. */
  #begin(asking: LookedUp, admission: Admission): Entry {
    const { found } = asking.target;
    const { entry: former } = found;
    const entry = this.#firstEntry(asking, admission);
    const isOverwritten =
      former && !asking.params.reopen && (former.acknowledged || !sameQuestions(former.call, entry.call));
    if (isOverwritten && missedCause(former)) this.#saveClosed(newId(), former);
    this.deliveries.forget(found.id);
    this.journal.begin(found.id, found);
    return entry;
  }

  /** Call it once the new entry is on its way to the disk, which must have the drafts first. */
  #replace({ replaces }: AskTarget): void {
    if (replaces) this.journal.replaceSoon(replaces.id, { ...replaces.entry, dismissed: true });
  }

  #open(asking: LookedUp, admission: Admission): OpenAsk {
    this.queue.checkRoom();
    const { asker, params, target, lastTimes } = asking;
    const { found, key, replaces } = target;
    const { id } = found;
    const entry = this.#begin(asking, admission);
    if (params.reopen) this.journal.saveNow(id, entry);
    else if (replaces) this.journal.saveSoon(id, entry);
    this.#replace(target);
    const notify = admission.kind === "ask" && !entry.notified ? this.pushes.settings : undefined;
    const introduction = introductionOf(entry, asker.side, params, notify, lastTimes);
    return new OpenAsk({ id, entry, introduction, isHostsOwn: asker.side === "host", hasKey: key !== undefined }, this);
  }

  #report({ asker, params }: Asking, { details }: AskResult, open?: OpenAsk, awaited = false): void {
    const readByModel = params.readByModel === false ? false : undefined;
    if (asker.side === "socket")
      this.screens.host.connection.notify("ask/ended", { details: { ...details, readByModel } });
    const shown = { details: { ...details, origin: shownOriginOf(asker, params), key: undefined } };
    for (const { connection, presenter } of open?.witnesses ?? []) {
      const left = presenter.editsAnswers && open?.whatWasLeft;
      connection.notify("ask/ended", { ...shown, id: open?.id, awaited: awaited || undefined, ...left });
    }
  }
}
