import { randomUUID } from "node:crypto";
import { clip } from "../../protocol/clean-text.ts";
import { resultOf } from "../../protocol/result/result.ts";
import type { Origin } from "../../protocol/schemas/call.ts";
import type { AskResult, Ending } from "../../protocol/schemas/details.ts";
import type { Params } from "../../protocol/schemas/methods.ts";
import { digest } from "../../protocol/state-folder/folders.ts";
import type { Connection } from "../../protocol/wire/connection.ts";
import { refusal } from "../../protocol/wire/errors.ts";
import type { Entry } from "../journal/format.ts";
import type { Journal, Lookup } from "../journal/journal.ts";
import { detailsOf } from "../questionnaire/details.ts";
import { keepLateDraft, reopen } from "../questionnaire/reduce.ts";
import type { Questionnaire } from "../questionnaire/state.ts";
import { Queue } from "../screens/queue.ts";
import { admit } from "./admission.ts";
import { OpenQuestionnaire } from "./open-ask.ts";

export type Side = "host" | "socket";

export interface AskerIdentity {
  side: Side;
  /** Shown when an asker on the socket gives no name of its own. */
  client: string;
}

function originOf({ side, client }: AskerIdentity, { origin }: Pick<Params<"ask">, "origin">): Origin | undefined {
  const given: Origin = typeof origin === "string" ? { name: origin } : (origin ?? {});
  const name = given.name || (side === "socket" ? client : undefined);
  const { cwd } = given;
  return side === "socket" || name || cwd ? { name: name && clip(name, 200), cwd: cwd && clip(cwd, 1000) } : undefined;
}

/** A key is the asker's own: the same one from another side or origin names another questionnaire. */
export function idOf(asker: AskerIdentity, params: Pick<Params<"ask">, "key" | "origin">): string {
  const origin = originOf(asker, params);
  return digest(JSON.stringify([asker.side, params.key ?? randomUUID(), origin?.name, origin?.cwd]));
}

/** An `ask`, with what the journal has for it. */
interface Arrival {
  id: string;
  asker: AskerIdentity;
  params: Params<"ask">;
  own: Lookup;
  saved: Entry | undefined;
}

/** Takes calls from every asker, and sees each to its result. */
export class AskService {
  readonly #host: Connection;
  readonly journal: Journal;
  readonly queue: Queue;
  auto = false;
  shownBeforeRestart: string | undefined;

  constructor(host: Connection, journal: Journal) {
    this.#host = host;
    this.journal = journal;
    this.queue = new Queue(host);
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

  /** The rest of a sentence that was being typed when its questionnaire was withdrawn. */
  keepLateDraft(id: string, editor: number, text: string): void | Promise<void> {
    // The id becomes a file's name.
    return this.journal.inOrder(/^[0-9a-f]{32}$/.test(id) ? [id] : [], ([{ entry } = {}]) => {
      // Its asker may be back already.
      const open = this.queue.find(id);
      open?.dispatch([{ kind: "lateDraft", editor, text }]);
      this.queue.showing?.refresh();
      if (entry && !open) this.journal.saveSoon(id, { ...entry, state: keepLateDraft(entry, editor, text).state });
    });
  }

  async #admit({ id, asker, params, own, saved }: Arrival, signal: AbortSignal): Promise<AskResult> {
    const { key, reopen: reopening = false } = params;
    const { side } = asker;
    if (this.queue.find(id)) {
      throw refusal([{ path: "key", message: "A call with this key is still open. Wait for it, or use another key." }]);
    }
    const { canPresent } = this.queue;
    const admission = admit({ raw: params.arguments, reopening, saved, auto: this.auto, canPresent });
    const origin = originOf(asker, params);
    const report = (questionnaire: Questionnaire, ending: Ending): AskResult => {
      const details = { ...detailsOf(questionnaire, ending), origin, key };
      if (side === "socket" && admission.kind !== "undelivered") this.#host.notify("ask/ended", { details });
      return resultOf(details);
    };
    if ("ending" in admission) {
      // A host that still shows it from before a restart must not say that it was withdrawn.
      this.queue.release(id, admission.ending);
      return report(admission.questionnaire, admission.ending);
    }

    this.queue.checkRoom();
    const { call, state } = admission.questionnaire;
    const askedAt = performance.timeOrigin + performance.now();
    // After a restart, a host replays its keys only on a state whose sequence has reached that of their view. So the
    // sequence goes on when reopening, and starts past any in a file that the next sidecar may be able to read.
    const isBesideFile = own.isUnread && id !== this.shownBeforeRestart;
    const sequence = isBesideFile ? Date.now() : (reopening && saved?.sequence) || 0;
    const fresh: Entry = { version: 1, origin, askedAt, sequence, acknowledged: false, state, call };
    const entry = { ...(admission.kind === "resume" && saved ? { ...saved, call } : fresh), openIn: process.pid };
    this.journal.begin(id, own);
    if (reopening && key !== undefined) this.journal.saveNow(id, entry);
    const ended = await this.#wait({ id, entry, side, stored: key !== undefined }, signal);
    return report(ended.entry, ended.ending);
  }

  #wait(
    { id, entry, side, stored }: { id: string; entry: Entry; side: Side; stored: boolean },
    signal: AbortSignal,
  ): Promise<{ entry: Entry; ending: Ending }> {
    const journal = stored ? this.journal : undefined;
    return new Promise((resolve, reject) => {
      const open = new OpenQuestionnaire({
        id,
        entry,
        fromHost: side === "host",
        onChange: (changed) => {
          // Only a view's intents are sent again after a crash. A dialog's reply comes once.
          if (this.queue.presenter.presents === "view") journal?.saveSoon(id, changed);
          else journal?.saveNow(id, changed);
        },
        onOutcome: (last, outcome) => {
          // What no person ended stays open, for the next ask with this key.
          const final = outcome.kind === "ended" && outcome.ending !== "interrupted";
          journal?.saveNow(id, { ...last, openIn: undefined, state: final ? last.state : reopen(last).state });
          void journal?.saved().then(() => setImmediate(() => journal.tidy()));
          if (outcome.kind === "ended") resolve({ entry: last, ending: outcome.ending });
          else reject(outcome.error);
        },
      });
      if (signal.aborted) {
        open.interrupt();
        this.queue.release(id);
        return;
      }
      signal.addEventListener("abort", () => open.interrupt());
      journal?.saveSoon(id, entry);
      this.queue.add(open);
    });
  }
}
