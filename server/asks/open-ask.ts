import type { Ending } from "../../protocol/schemas/details.ts";
import type { Configuration, Params } from "../../protocol/schemas/methods.ts";
import type { Connection } from "../../protocol/wire/connection.ts";
import type { Entry } from "../journal/format.ts";
import type { Journal } from "../journal/journal.ts";
import type { ShownAsk } from "../presenters/presenter.ts";
import { imageOwner } from "../questionnaire/images.ts";
import { type Event, isBeingTypedIn, leaveScreen, reduce, reopen } from "../questionnaire/reduce.ts";
import type { Questionnaire } from "../questionnaire/state.ts";
import type { AskStatus } from "../questionnaire/view.ts";
import type { HostScreen } from "../screens/host-screen.ts";
import type { Queue } from "../screens/queue.ts";
import { askerLabel, folderOf, type Side } from "./asker-identity.ts";
import { attachedTooLate, copyImage, nowhereToAttach } from "./attachments.ts";
import { Countdown } from "./countdown.ts";
import { Explainer } from "./explainer.ts";

/** What all of a sidecar's asks share. */
interface Shared {
  readonly host: Connection;
  readonly journal: Journal;
  readonly queue: Queue<OpenAsk>;
  readonly screen: HostScreen;
  readonly configuration: Configuration;
}

interface Opening {
  id: string;
  entry: Entry;
  side: Side;
  /** Only an ask with a key can be found again, so no other is saved. */
  hasKey: boolean;
  readByModel: boolean | undefined;
}

/** One ask's life, from joining the queue to its ending: its state, its saves, its countdown and its explanation. */
export class OpenAsk implements ShownAsk {
  readonly id: string;
  readonly side: Side;
  entry: Entry;
  readonly explainer: Explainer;
  readonly #shared: Shared;
  readonly #journal: Journal | undefined;
  readonly #aboutAsker: Pick<AskStatus, "asker" | "folder" | "readByModel">;
  readonly #countdown = new Countdown({
    tick: () => this.#shared.screen.update(),
    expire: () => this.apply({ kind: "end", ending: "timedOut" }),
  });
  /** Images are attached in the order asked, each against the count that the last one left. */
  #attaching: Promise<unknown> = Promise.resolve();
  /** Settles `run`. There is none once the ask has ended. */
  #waiting: { resolve(ending: Ending): void; reject(error: Error): void } | undefined;

  constructor({ id, entry, side, hasKey, readByModel }: Opening, shared: Shared) {
    this.id = id;
    this.side = side;
    this.entry = entry;
    this.explainer = new Explainer(shared.host, (event) => this.apply(event));
    this.#shared = shared;
    this.#journal = hasKey ? shared.journal : undefined;
    this.#aboutAsker = { asker: askerLabel(entry.origin), folder: folderOf(side, entry.origin), readByModel };
  }

  get status(): AskStatus {
    const waiting = Math.max(0, this.#shared.queue.asks.length - 1);
    return { ...this.#aboutAsker, waiting, countdown: this.#countdown.shown };
  }

  /** Joins the queue. Rejects if the ask fails; an abort interrupts it. */
  run(signal: AbortSignal): Promise<Ending> {
    return new Promise((resolve, reject) => {
      this.#waiting = { resolve, reject };
      if (signal.aborted) return this.interrupt();
      signal.addEventListener("abort", () => this.interrupt());
      this.#journal?.saveSoon(this.id, this.entry);
      this.#shared.queue.add(this);
      this.#shared.screen.update();
    });
  }

  act(events: Event[], sequence?: number): void {
    this.#reduce(events, sequence);
    this.followScreen();
  }

  /** The image goes where the person is now, wherever they are once it is copied. */
  attach(params: Params<"image/attach">): Promise<void> {
    const owner = imageOwner(this.entry);
    if (owner === undefined) throw nowhereToAttach();
    const attached = this.#attaching.then(async () => {
      const image = await copyImage(params, this.entry, owner);
      if (!this.#waiting) throw attachedTooLate();
      this.act([{ kind: "attached", owner, image }]);
      // A host can't replay this as it does an intent, so the reply waits for the journal.
      this.#journal?.saveNow(this.id, this.entry);
    });
    this.#attaching = attached.catch(() => {});
    return attached;
  }

  /** For what the person on the screen did not do, and so does not restart the countdown. */
  apply(event: Event): void {
    this.#reduce([event]);
    this.#shared.screen.update();
  }

  /** The countdown and the explanation run only on the screen. */
  followScreen(): void {
    const { screen, configuration } = this.#shared;
    const visibility = screen.visibilityOf(this.id);
    if (!this.#waiting || visibility === "notShown") {
      this.#countdown.stop();
      this.explainer.stop();
      this.entry = { ...this.entry, state: leaveScreen(this.entry).state };
      return;
    }
    const seconds = configuration.timeouts ? this.entry.call.timeoutSeconds : undefined;
    this.#countdown.restart(seconds, visibility === "hidden" || isBeingTypedIn(this.entry));
    screen.update();
    this.explainer.follow(this.entry);
  }

  interrupt(): void {
    this.apply({ kind: "end", ending: "interrupted" });
  }

  fail(error: Error): void {
    this.#waiting?.reject(error);
    this.#close();
  }

  #reduce(events: Event[], sequence: number = this.entry.sequence): void {
    if (!this.#waiting) return;
    const { presents, explains = false } = this.#shared.screen.presenter;
    const { state } = events.reduce<Questionnaire>((before, event) => reduce(before, event, explains), this.entry);
    this.entry = { ...this.entry, state, sequence };
    if (state.ending) {
      this.#waiting.resolve(state.ending);
      this.#close();
    } else if (presents === "view") {
      this.#journal?.saveSoon(this.id, this.entry);
    } else {
      // Only a view's intents are sent again after a crash. A dialog's reply comes once.
      this.#journal?.saveNow(this.id, this.entry);
    }
  }

  /** The journal has the ending before the screen hears of it. */
  #close(): void {
    if (!this.#waiting) return;
    this.#waiting = undefined;
    const { id, entry } = this;
    const { ending } = entry.state;
    // What no person ended stays open, for the next ask with this key.
    const state = ending && ending !== "interrupted" ? entry.state : reopen(entry).state;
    const journal = this.#journal;
    journal?.saveNow(id, { ...entry, openIn: undefined, state });
    void journal?.saved().then(() => setImmediate(() => journal.tidy()));
    this.#shared.queue.remove(this);
    this.#shared.screen.release(id, ending);
  }
}
