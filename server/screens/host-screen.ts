import { RETRY_MS } from "../../protocol/constants.ts";
import type { Closing } from "../../protocol/schemas/waiting.ts";
import type { ScreenUse } from "./countdown.ts";
import { type QueuedAsk, Screen } from "./screen.ts";

/** The host's screen. Unlike any other, it is given the queue's questionnaires in turn. */
export class HostScreen extends Screen {
  /** The screen is kept for a questionnaire that the host still shows from before a restart, until its asker is back. */
  #held: { id: string; timer: NodeJS.Timeout } | undefined;

  override get listsPending(): boolean {
    return this.presenter.listsPending === true;
  }

  override get use(): ScreenUse {
    return this.#held ? { ...super.use, holds: true } : super.use;
  }

  hold(id: string): void {
    const giveUp = (): void => {
      this.release(id);
      this.screens.update();
    };
    this.#held = { id, timer: setTimeout(giveUp, RETRY_MS) };
  }

  override release(id?: string, closing: Closing = {}): void {
    const held = this.#held;
    if (held && (id ?? held.id) === held.id) {
      this.#stopHolding();
      this.connection.notify("attention", { id: held.id, active: false, label: "", ...closing });
    }
    super.release(id, closing);
  }

  /** Takes an ask that has become pending off the screen, unless it would only be shown again at once. */
  putAway(ask: QueuedAsk, leftOn?: Screen): void {
    if (this.listsPending || this.#next?.isPending === false)
      this.release(ask.id, { pending: true, answeredOn: leftOn?.name, byItself: leftOn ? undefined : true });
  }

  showNext(): void {
    if (this.shownAsk || !this.canPresent) return;
    const ask = this.#held ? this.screens.queue.find(this.#held.id) : this.#next;
    if (!ask) return;
    this.#stopHolding();
    this.begin(ask);
  }

  get #next(): QueuedAsk | undefined {
    const showable = this.screens.queue.asks.filter((ask) => !this.faultWith(ask));
    return showable.find(({ isPending }) => !isPending) ?? (this.listsPending ? undefined : showable[0]);
  }

  #stopHolding(): void {
    clearTimeout(this.#held?.timer);
    this.#held = undefined;
  }
}
