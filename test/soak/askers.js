import { readFileSync } from "node:fs";
import { setImmediate as nextTurn } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { SocketAsker } from "../../client/sidecar/socket-asker.ts";
import { journalFiles } from "../support/journal.js";
import { until } from "../support/until.js";
import { SECRET } from "./random-script.js";
import { ScreenKilled } from "./screen-process.js";

/** Nothing is left to do but a write to the journal. */
const TOLD_MS = 5000;

/** A file may be pruned between the listing and its reading. */
const journalTexts = (scratch) =>
  journalFiles(scratch).flatMap((path) => {
    try {
      return readFileSync(path, "utf8");
    } catch {
      return [];
    }
  });

/** One asker's life: it makes the script's call, perhaps again with `joins`, has each result judged, and acknowledges. */
export class Asker {
  /** Those with no reply yet. Each says whether it may be told pending, must be, and has been. */
  asks = new Set();
  counts = { pending: 0, joins: 0, cancelled: 0 };
  #script;
  #processes;
  #judge;
  #key;
  #first;
  #replies = [];
  #result;
  #toCancel;
  #onSocket;

  constructor(script, processes, judge) {
    this.#script = script;
    this.#processes = processes;
    this.#judge = judge;
    this.#key = `call-${script.number}`;
  }

  /** Nobody waits, as far as the asker knows. */
  get isPending() {
    return this.asks.size > 0 && [...this.asks].every(({ waits, hasGoneOn }) => !waits || hasGoneOn);
  }

  async deliver() {
    const { number, onSocket, call, rules, takesLateAnswer } = this.#script;
    const [key, judge] = [this.#key, this.#judge];
    this.#first = this.#ask({ key }, rules);
    // Those that join meanwhile are waited for too.
    for (const reply of this.#replies) await reply;
    await this.#asAsker((asker) => asker.acknowledge({ key }));
    if (onSocket || (number % 5 !== 0 && !takesLateAnswer)) return;
    // Withdrawn at once, so it may flash by, but the acknowledged result must not come back.
    judge.expectProbe(number);
    const params = { arguments: call, key, pending: this.#first.hasGoneOn };
    const probe = await this.#asAsker((asker) => asker.ask({ ...params, aborted: true }));
    if (probe.details.ending !== "interrupted") judge.faults.doubledResults.push(`call ${number} was delivered again`);
  }

  /** The person is about to leave it for later. */
  expectPending() {
    for (const ask of this.asks) Object.assign(ask, { mayGoOn: true, mustGoOn: true });
  }

  /** A screen was killed, and the key may have died with it. */
  async excusePending() {
    await this.#catchUp();
    for (const ask of this.asks) ask.mustGoOn = !ask.waits;
  }

  /** Has each ask judged that should have gone on by now and has not. */
  async awaitPending() {
    const untold = () => [...this.asks].filter(({ mustGoOn, hasGoneOn }) => mustGoOn && !hasGoneOn);
    await this.#catchUp();
    await until(() => untold().length === 0, "a pending result", TOLD_MS).catch(() => {});
    for (const ask of untold()) {
      ask.mustGoOn = false;
      this.#judge.faults.lostLaters.push(`${ask.key} was not told pending`);
    }
  }

  /** What the model does before one of the person's turns. A kill may have swallowed the "later" that a join needs. */
  async act({ join }) {
    await this.#cancel();
    if (!join || !this.isPending) return;
    await this.awaitPending();
    if (this.#script.isOver) return;
    const ask = this.#ask({ key: `${this.#key}-again-${++this.counts.joins}`, joins: this.#key }, join.rules);
    this.#toCancel = { own: ask, first: this.#first }[join.cancels];
    await this.awaitPending();
    if (join.cancelsAtOnce) await this.#cancel();
  }

  #ask(names, rules) {
    const { call, takesLateAnswer } = this.#script;
    const waits = !takesLateAnswer || rules.wait !== false;
    const ask = { ...names, waits, mayGoOn: !waits, mustGoOn: !waits, hasGoneOn: false };
    const onPending = (result) => {
      this.#judge.pending.weigh(this.#script, ask, result);
      ask.hasGoneOn = true;
      this.counts.pending = 1;
    };
    const params = () => ({ ...names, arguments: { ...call, ...rules }, pending: ask.hasGoneOn || undefined });
    this.asks.add(ask);
    ask.reply = this.#asAsker((asker) => asker.ask(params(), undefined, onPending)).then((result) => {
      this.asks.delete(ask);
      this.#receive(ask, result);
    });
    // `deliver` hears of a failure only once the earlier asks have their replies.
    ask.reply.catch(() => {});
    this.#replies.push(ask.reply);
    return ask;
  }

  #receive({ key, isCancelled }, result) {
    const [script, judge] = [this.#script, this.#judge];
    if (isCancelled && result.details.ending === "interrupted") return;
    script.isOver = true;
    // Those that joined get the same result, and a fault in it counts once.
    if (isDeepStrictEqual(result, this.#result)) return;
    this.#result = result;
    const kept = script.holdsSecret ? [JSON.stringify(result.details), ...journalTexts(this.#processes.scratch)] : [];
    if (kept.some((text) => text.includes(SECRET))) judge.faults.storedSecrets.push(key);
    // Its host would deliver both.
    if (result.details.key !== this.#key) judge.faults.doubledResults.push(`${key} has the key ${result.details.key}`);
    judge.weigh(script, result);
  }

  async #cancel() {
    const ask = this.#toCancel;
    this.#toCancel = undefined;
    if (!this.asks.has(ask)) return;
    await this.#catchUp();
    ask.isCancelled = true;
    this.counts.cancelled++;
    await this.#processes.host.run("cancel", { key: ask.key });
    await ask.reply;
    await this.#catchUp();
  }

  /** Resolves once the sidecar has every ask, and the host all that followed from them. */
  async #catchUp() {
    await nextTurn();
    await this.#processes.host.run("catchUp");
  }

  /** Does something as the script's asker, and again in the host's next life if this one ends first. */
  async #asAsker(act) {
    const [{ onSocket, takesLateAnswer }, processes] = [this.#script, this.#processes];
    for (;;) {
      const { hostStarted } = processes;
      const host = await hostStarted;
      const own = {
        ask: (params, _, onPending) => host.run("ask", { ...params, takesLateAnswer }, onPending),
        acknowledge: (params) => host.run("acknowledge", params),
      };
      // The asker that has a result keeps its connection until it acknowledges.
      if (onSocket && this.#onSocket?.path !== host.socket) this.#onSocket = new SocketAsker(host.socket, "child");
      try {
        return await act(this.#onSocket ?? own);
      } catch (error) {
        const isHostsEnd = error instanceof ScreenKilled || /Nobody answered/.test(error);
        if (hostStarted === processes.hostStarted || !isHostsEnd) throw error;
      }
    }
  }
}
