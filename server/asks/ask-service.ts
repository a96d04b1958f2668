import { resultOf } from "../../protocol/result/result.ts";
import type { AskResult, Ending } from "../../protocol/schemas/details.ts";
import type { Configuration, Params, Presenter } from "../../protocol/schemas/methods.ts";
import type { Connection } from "../../protocol/wire/connection.ts";
import { nobodyAnswered, refusal } from "../../protocol/wire/errors.ts";
import type { Entry } from "../journal/format.ts";
import type { Journal, Lookup } from "../journal/journal.ts";
import { detailsOf } from "../questionnaire/details.ts";
import { keepLateDraft } from "../questionnaire/reduce.ts";
import { secretsOf } from "../questionnaire/secrets.ts";
import type { Questionnaire } from "../questionnaire/state.ts";
import { HostScreen } from "../screens/host-screen.ts";
import { Queue } from "../screens/queue.ts";
import { admit } from "./admission.ts";
import { type AskerIdentity, idOf, originOf } from "./asker-identity.ts";
import { attachedTooLate, nowhereToAttach } from "./attachments.ts";
import { OpenAsk } from "./open-ask.ts";

/** An `ask`, with what the journal has for it. */
interface LookedUpAsk {
  id: string;
  asker: AskerIdentity;
  params: Params<"ask">;
  own: Lookup;
  saved: Entry | undefined;
}

/** Takes calls from every asker: looks each up, admits it, waits for its `OpenAsk` to end, and makes the result. */
export class AskService {
  readonly host: Connection;
  readonly journal: Journal;
  readonly queue = new Queue<OpenAsk>();
  readonly screen: HostScreen;
  configuration: Configuration = { auto: false, timeouts: true };
  #shownBeforeRestart: string | undefined;

  constructor(host: Connection, journal: Journal) {
    this.host = host;
    this.journal = journal;
    this.screen = new HostScreen(host, this.queue);
  }

  async ask(asker: AskerIdentity, params: Params<"ask">, signal: AbortSignal): Promise<AskResult> {
    const id = idOf(asker, params);
    // The host may reopen what its person answered for another asker.
    const others = params.reopen && asker.side === "host" ? [idOf({ side: "socket", client: "" }, params)] : [];
    try {
      return await this.journal.inOrder(params.key === undefined ? [] : [id, ...others], ([own = {}, other]) =>
        this.#admit({ id, asker, params, own, saved: own.entry ?? other?.entry }, signal),
      );
    } finally {
      await this.journal.saved();
    }
  }

  async acknowledge(id: string): Promise<void> {
    await this.journal.inOrder([id], ([{ entry } = {}]) => {
      if (entry?.state.ending && !entry.acknowledged) this.journal.saveNow(id, { ...entry, acknowledged: true });
    });
    await this.journal.saved();
  }

  attachImage(params: Params<"image/attach">): Promise<void> {
    const open = this.queue.find(params.id);
    if (!open) throw attachedTooLate();
    if (open.id !== this.screen.shownId || this.screen.presenter.presents !== "view") throw nowhereToAttach();
    return open.attach(params);
  }

  /** The rest of a sentence that was being typed when its questionnaire was withdrawn. */
  keepLateDraft(id: string, editor: number, text: string): void | Promise<void> {
    // The id becomes a file's name.
    return this.journal.inOrder(/^[0-9a-f]{32}$/.test(id) ? [id] : [], ([{ entry } = {}]) => {
      // Its asker may be back already.
      const open = this.queue.find(id);
      if (open) open.apply({ kind: "lateDraft", editor, text });
      else if (entry) this.journal.saveSoon(id, { ...entry, state: keepLateDraft(entry, editor, text).state });
    });
  }

  /** Returns whether anything changed. */
  configure({
    auto = this.configuration.auto,
    timeouts = this.configuration.timeouts,
  }: Partial<Configuration>): boolean {
    const before = this.configuration;
    this.configuration = { auto, timeouts };
    if (timeouts !== before.timeouts) this.queue.find(this.screen.shownId)?.followScreen();
    return auto !== before.auto || timeouts !== before.timeouts;
  }

  /** With no presenter, nobody is left to answer the open asks. */
  usePresenter(presenter: Presenter): void {
    this.screen.usePresenter(presenter);
    if (!this.screen.canPresent) for (const ask of this.queue.asks) ask.fail(nobodyAnswered());
  }

  /** The host still shows this ask from the sidecar before. */
  expectBack(id: string): void {
    this.#shownBeforeRestart = id;
    if (this.screen.canPresent) this.screen.hold(id);
  }

  /** The host is leaving: its own asks are interrupted, and other askers learn that nobody answered. */
  close(): void {
    // First, so that no ask is shown in the place of one that ends.
    this.screen.usePresenter({ presents: "nothing" });
    for (const ask of this.queue.asks) if (ask.side === "host") ask.interrupt();
    for (const ask of this.queue.asks) ask.fail(nobodyAnswered());
  }

  async #admit({ id, asker, params, own, saved }: LookedUpAsk, signal: AbortSignal): Promise<AskResult> {
    const { key, reopen: reopening = false, readByModel } = params;
    const { side } = asker;
    if (this.queue.find(id)) {
      throw refusal([{ path: "key", message: "A call with this key is still open. Wait for it, or use another key." }]);
    }
    const { auto } = this.configuration;
    const admission = admit({ raw: params.arguments, reopening, saved, auto, canPresent: this.screen.canPresent });
    const origin = originOf(asker, params);
    const report = (questionnaire: Questionnaire, ending: Ending): AskResult => {
      const details = { ...detailsOf(questionnaire, ending), origin, key };
      if (side === "socket" && admission.kind !== "undelivered") this.host.notify("ask/ended", { details });
      return resultOf(details, secretsOf(questionnaire.state));
    };
    if ("ending" in admission) {
      // A host that still shows it from before a restart must not say that it was withdrawn.
      this.screen.release(id, admission.ending);
      return report(admission.questionnaire, admission.ending);
    }

    this.queue.checkRoom();
    const { call, state } = admission.questionnaire;
    const askedAt = performance.timeOrigin + performance.now();
    // After a restart, a host replays its keys only on a state whose sequence has reached that of their view. So the
    // sequence goes on when reopening, and starts past any in a file that the next sidecar may be able to read.
    const isBesideFile = own.isUnread && id !== this.#shownBeforeRestart;
    const sequence = isBesideFile ? Date.now() : (reopening && saved?.sequence) || 0;
    const fresh: Entry = { version: 1, origin, askedAt, sequence, acknowledged: false, state, call };
    const entry = { ...(admission.kind === "resume" && saved ? saved : fresh), call, state, openIn: process.pid };
    this.journal.begin(id, own);
    if (reopening && key !== undefined) this.journal.saveNow(id, entry);
    const open = new OpenAsk({ id, entry, side, hasKey: key !== undefined, readByModel }, this);
    const ending = await open.run(signal);
    return report(open.entry, ending);
  }
}
