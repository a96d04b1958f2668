import { LIMITS } from "../../protocol/constants.ts";
import { failure } from "../../protocol/wire/errors.ts";

interface Queued {
  readonly id: string;
  readonly entry: { askedAt: number };
}

/** The open asks, in the order in which they were first asked. A resumed one gets its old place back. */
export class Queue<Ask extends Queued> {
  /** Replaced and never changed, so that a loop over it may end asks. */
  asks: readonly Ask[] = [];

  find(id: string | undefined): Ask | undefined {
    return this.asks.find((ask) => ask.id === id);
  }

  checkRoom(taken: number = this.asks.length): void {
    if (taken < LIMITS.waitingCalls) return;
    const cause = `${LIMITS.waitingCalls} calls are already waiting, so the user never saw this one.`;
    throw failure("queueFull", `${cause} Ask again later.`);
  }

  add(ask: Ask): void {
    const later = this.asks.findIndex(({ entry }) => entry.askedAt > ask.entry.askedAt);
    this.asks = this.asks.toSpliced(later < 0 ? this.asks.length : later, 0, ask);
  }

  remove(ask: Ask): void {
    this.asks = this.asks.filter((other) => other !== ask);
  }
}
