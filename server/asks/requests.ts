import type { Call } from "../../protocol/schemas/call.ts";
import type { Ending } from "../../protocol/schemas/details.ts";

/** One `ask`, for as long as it has no reply. */
export interface AskRequest {
  /** The id that its own key stands for, which is not the questionnaire's if it joined. */
  keyId: string;
  call: Call;
  takesLateAnswer: boolean;
  /** False once its asker has gone on without the answers. */
  waits: boolean;
  signal: AbortSignal;
  tellPending(): void;
}

export interface Outcome {
  ending: Ending;
  /** Of the requests for one questionnaire, just one tells the screens of its result. */
  reports: boolean;
}

interface Held extends AskRequest {
  resolve(outcome: Outcome): void;
  reject(error: Error): void;
}

/** The requests for one questionnaire: the one that opened it, and those that joined it. */
export class Requests {
  #held: Held[] = [];

  get count(): number {
    return this.#held.length;
  }

  get arePending(): boolean {
    return this.#held.length > 0 && !this.#held.some(({ waits }) => waits);
  }

  get takeLateAnswers(): boolean {
    return this.#held.every(({ takesLateAnswer }) => takesLateAnswer);
  }

  /** The one whose time-out and `requiresHuman` hold: that of the newest request that waits. */
  get call(): Call | undefined {
    return (this.#held.findLast(({ waits }) => waits) ?? this.#held.at(-1))?.call;
  }

  has(keyId: string): boolean {
    return this.#held.some((held) => held.keyId === keyId);
  }

  /** `cancelled` hears of one that waited, and of the last, which is interrupted only with its questionnaire. */
  add(request: AskRequest, cancelled: (isLast: boolean) => void): Promise<Outcome> {
    return new Promise((resolve, reject) => {
      const held = { ...request, resolve, reject };
      const cancel = (): void => {
        if (!this.#held.includes(held)) return;
        const isLast = this.#held.length === 1;
        if (!isLast) {
          this.#held = this.#held.filter((other) => other !== held);
          resolve({ ending: "interrupted", reports: false });
        }
        if (isLast || held.waits) cancelled(isLast);
      };
      // One that comes cancelled never waits, so it takes nothing off a screen.
      held.waits &&= !request.signal.aborted;
      this.#held.push(held);
      if (request.signal.aborted) cancel();
      else request.signal.addEventListener("abort", cancel);
    });
  }

  /** Returns those that waited until now. */
  stopWaiting(): AskRequest[] {
    const waiting = this.#held.filter(({ waits }) => waits);
    for (const held of waiting) held.waits = false;
    return waiting;
  }

  resolve(ending: Ending): void {
    for (const [index, { resolve }] of this.#held.entries()) resolve({ ending, reports: index === 0 });
  }

  reject(error: Error): void {
    for (const { reject } of this.#held) reject(error);
  }

  /** Those that have no reply yet get none. */
  clear(): void {
    this.#held = [];
  }
}
