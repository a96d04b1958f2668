// Holds pending questionnaires to what is promised of them until the person answers.
import { isDeepStrictEqual } from "node:util";

export const PENDING_FAULTS = {
  pendingAnswers: "Pending results that hold answers",
  wrongPendings: "Askers told pending twice or without cause",
  lostLaters: "Laters that did not go through",
  endingLaters: "Endings by a key that was meant for later",
  uninvited: "Pending ones that came on the host's screen by themselves",
  timeouts: "Time-outs and countdowns of pending ones",
};

const isUnanswered = ({ tab: _, ...answer }) =>
  isDeepStrictEqual(answer, { kind: "unanswered", source: "user", options: [] });

export class PendingJudge {
  #faults;
  /** By number, until it has ended. */
  #scripts = new Map();
  #counting = new Set();

  constructor(faults) {
    this.#faults = faults;
  }

  follow(script) {
    this.#scripts.set(script.number, script);
  }

  hear(screen, { event, number, isInvited, isPending, offersLater }) {
    const script = this.#scripts.get(number);
    if (!script) return;
    if (event === "countsWhilePending" && !this.#counting.has(number)) {
      this.#counting.add(number);
      this.#faults.timeouts.push(`call ${number} has a countdown`);
    }
    if (event !== "shown") return;
    if (!script.takesLateAnswer && (isPending || offersLater)) {
      this.#faults.wrongPendings.push(`call ${number} must wait, and the ${screen} has it as one for later`);
    }
    if (screen === "host" && !isInvited && (isPending || script.asker.isPending)) {
      this.#faults.uninvited.push(`call ${number}`);
    }
  }

  /** What an ask was given to go on with. */
  weigh({ number }, { key, mayGoOn, hasGoneOn }, { text, details }) {
    if (hasGoneOn) this.#faults.wrongPendings.push(`${key} was told twice`);
    if (!mayGoOn) this.#faults.wrongPendings.push(`${key} should have waited`);
    const { guidance: _, ...result } = JSON.parse(text);
    const isEmpty =
      isDeepStrictEqual(result, { cancelled: false, pending: true, answers: [] }) &&
      details.answers.every(isUnanswered) &&
      details.message === undefined;
    if (!isEmpty) this.#faults.pendingAnswers.push(`call ${number}: ${text} ${JSON.stringify(details.answers)}`);
  }

  /** Returns whether this final result is a fault of its own kind. */
  weighEnding({ number, isLeaving }, { text, details: { ending } }) {
    this.#scripts.delete(number);
    // A call that waits has an hour.
    const faults = ending === "timedOut" ? this.#faults.timeouts : isLeaving && this.#faults.endingLaters;
    if (faults) faults.push(`call ${number}: ${text}`);
    return Boolean(faults);
  }
}
