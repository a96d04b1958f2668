// Holds what the screens and the askers saw against what the keys meant.
import { isDeepStrictEqual } from "node:util";
import { PENDING_FAULTS, PendingJudge } from "./pending-judge.js";

export const MAX_ASKERS = 3;

export const FAULTS = {
  lostResults: "Lost results",
  doubledResults: "Doubled results",
  inventedAnswers: "Answers that nobody gave",
  lostText: "Lost typed text",
  wrongScreens: "Endings put down to the wrong screen",
  ...PENDING_FAULTS,
  storedSecrets: "Secrets in the journal or in details",
  orphans: "Orphan processes, sockets, announcements and files",
  warnings: "Warnings",
};

const textsIn = ({ answers, message }) =>
  [message, ...answers.flatMap(({ custom, notes = {} }) => [custom, ...Object.values(notes)])].filter(Boolean);

export class Judge {
  faults = Object.fromEntries(Object.keys(FAULTS).map((name) => [name, []]));
  pending = new PendingJudge(this.faults);
  /** By call, and then by screen or `asker`: where each was told that it ended. */
  #told = new Map();
  #probed = new Set();
  #untaken = 0;

  /** From now on the call may flash by again. */
  expectProbe(number) {
    this.#probed.add(number);
  }

  /** A host that is killed may leave a result untaken for each of its askers, and the inbox rightly warns of those. */
  expectUntaken() {
    this.#untaken = MAX_ASKERS;
  }

  hear(screen, heard) {
    const { event, number, message, ending, answeredOn = screen } = heard;
    this.pending.hear(screen, heard);
    const isExpected = /did not take your answer/.test(message) && this.#untaken-- > 0;
    if (event === "warning" && !isExpected) this.faults.warnings.push(`${screen}: ${message}`);
    if (event === "closed" && ending && ending !== "interrupted") this.#tell(number, screen, answeredOn);
    if (event === "shown" && this.#told.get(number)?.[screen] && !this.#probed.has(number)) {
      this.faults.doubledResults.push(`call ${number} was shown again on the ${screen} after it had ended`);
    }
  }

  /** `meant` has, for each screen that has had its last key, the result if that key is the one that counts. */
  weigh(script, reply) {
    if (this.pending.weighEnding(script, reply)) return;
    const [{ number, meant }, { answeredOn }] = [script, reply.details];
    const { guidance: _, ...result } = JSON.parse(reply.text);
    const candidates = Object.values(meant);
    this.#tell(number, "asker", answeredOn);
    if (isDeepStrictEqual(result, meant[answeredOn])) return;
    const report = `call ${number}: meant ${JSON.stringify(meant)}, got ${JSON.stringify(result)} on ${answeredOn}`;
    const isMeant = candidates.some((expected) => isDeepStrictEqual(result, expected));
    const isLost = candidates.flatMap(textsIn).some((typed) => !textsIn(result).includes(typed));
    this.faults[isMeant ? "wrongScreens" : isLost ? "lostText" : "inventedAnswers"].push(report);
  }

  #tell(number, listener, answeredOn) {
    const told = { ...this.#told.get(number), [listener]: answeredOn };
    this.#told.set(number, told);
    if (new Set(Object.values(told)).size > 1) this.faults.wrongScreens.push(`call ${number}: ${JSON.stringify(told)}`);
  }
}
