import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { SocketAsker } from "../../client/sidecar/socket-asker.ts";
import { journalFiles } from "../support/journal.js";
import { leftovers, waitUntilNothingIsLeft } from "../support/leftovers.js";
import { signal, waitUntilGone } from "../support/processes.js";
import { makeScratch } from "../support/scratch.js";
import { until } from "../support/until.js";
import { HostKilled, HostProcess } from "./host-process.js";
import { makeScript, SECRET } from "./random-script.js";
import { seededRandom } from "./seeded-random.js";

/** For each burst of keys. The last key of a questionnaire is hit more often, since delivery follows it. */
const ODDS = { sidecar: 0.04, host: 0.006, lastKey: 5 };
/** Kills that come closer would count as deaths in a row, or as both processes dying at once. */
const BURSTS_BETWEEN_KILLS = 3;
const MAX_LAST_KEYS = 6;

const textsIn = ({ answers, message }) =>
  [message, ...answers.flatMap(({ custom, notes = {} }) => [custom, ...Object.values(notes)])].filter(Boolean);

export class Soak {
  counts = { questionnaires: 0, onSocket: 0, keys: 0, sidecarKills: 0, hostKills: 0 };
  faults = {
    lostResults: [],
    doubledResults: [],
    inventedAnswers: [],
    lostText: [],
    storedSecrets: [],
    orphans: [],
    warnings: [],
  };
  #seed;
  #random;
  #scratch = makeScratch();
  #host;
  #starting;
  #open = new Map();
  #calmBursts = 0;

  constructor(seed) {
    this.#seed = seed;
    this.#random = seededRandom(seed);
    this.#starting = this.#startHost();
  }

  /** Up to three askers at a time. */
  async run(count, { kills }) {
    await this.#starting;
    for (let left = count; left > 0; ) {
      const askers = Math.min(left, 1 + this.#random.below(3));
      left -= askers;
      for (let asker = 0; asker < askers; asker++) this.#begin();
      while (this.#open.size > 0) await this.#step(kills);
    }
  }

  heaps() {
    return this.#host.heaps();
  }

  async stop() {
    await this.#host.run("stop");
    await this.#host.kill();
    await this.#expectNothingLeft();
  }

  async #startHost() {
    const host = new HostProcess(this.#scratch, ({ event, number, message }) => {
      const script = this.#open.get(number);
      if (event === "warning") this.faults.warnings.push(message);
      if (event === "closed" && script?.lastKeys > 0) script.seenToEnd = true;
      if (event === "shown" && (!script || (script.seenToEnd && !script.isProbed))) {
        this.faults.doubledResults.push(`call ${number} was shown again after it had ended`);
      }
    });
    this.#host = await host.start();
    return host;
  }

  #begin() {
    const number = ++this.counts.questionnaires;
    const random = seededRandom(`${this.#seed}:${number}`);
    const script = { number, ...makeScript(number, random), onSocket: random.chance(0.4), lastKeys: 0 };
    if (script.onSocket) this.counts.onSocket++;
    this.#open.set(number, script);
    this.#deliver(script)
      .catch((error) => this.faults.lostResults.push(`call ${number}: ${error.message}`))
      .finally(() => this.#open.delete(number));
  }

  /** Does something as the script's asker, and again in the host's next life if this one ends first. */
  async #asAsker({ onSocket }, act) {
    for (;;) {
      const starting = this.#starting;
      const host = await starting;
      const own = {
        ask: (params, abort) => host.run("ask", { ...params, aborted: abort?.aborted }),
        acknowledge: (params) => host.run("acknowledge", params),
      };
      try {
        return await act(onSocket ? new SocketAsker(host.socket, "child") : own);
      } catch (error) {
        if (starting === this.#starting || !(error instanceof HostKilled || /Nobody answered/.test(error))) throw error;
      }
    }
  }

  async #deliver(script) {
    const { number, expected, onSocket } = script;
    const params = { arguments: script.call, key: `call-${number}` };
    const { text, details } = await this.#asAsker(script, (asker) => asker.ask(params));
    if (
      script.holdsSecret &&
      [JSON.stringify(details), ...this.#journalTexts()].some((kept) => kept.includes(SECRET))
    ) {
      this.faults.storedSecrets.push(`call ${number}`);
    }
    const { guidance: _, ...result } = JSON.parse(text);
    if (script.lastKeys === 0 || !isDeepStrictEqual(result, expected)) {
      const lost = script.lastKeys > 0 && textsIn(expected).some((typed) => !textsIn(result).includes(typed));
      const report = `call ${number}: meant ${JSON.stringify(expected)}, got ${JSON.stringify(result)}`;
      this.faults[lost ? "lostText" : "inventedAnswers"].push(report);
    }
    await this.#asAsker(script, (asker) => asker.acknowledge({ key: params.key }));
    if (onSocket || number % 5 !== 0) return;
    // Withdrawn at once, so it may flash by, but the acknowledged result must not come back.
    script.isProbed = true;
    const probe = await this.#asAsker(script, (asker) => asker.ask(params, AbortSignal.abort()));
    if (probe.details.ending !== "interrupted") this.faults.doubledResults.push(`call ${number} was delivered again`);
  }

  /** A file may be pruned between the listing and its reading. */
  #journalTexts() {
    return journalFiles(this.#scratch).flatMap((path) => {
      try {
        return readFileSync(path, "utf8");
      } catch {
        return [];
      }
    });
  }

  /** One burst of keys for the questionnaire on screen, and perhaps a kill while they are on their way. */
  async #step(kills) {
    const random = this.#random;
    const onScreen = () => {
      const script = this.#open.get(this.#host.showing);
      return script && !script.isProbed && script;
    };
    const waiting = () => `calls ${[...this.#open.keys()]} to be shown or to end`;
    await until(() => onScreen() || this.#open.size === 0, waiting);
    const script = onScreen();
    if (!script) return;
    const isLast = script.keys.length === 0;
    if (isLast && ++script.lastKeys > MAX_LAST_KEYS) throw new Error(`Call ${script.number} does not end.`);
    const keys = isLast ? [script.lastKey] : script.keys.splice(0, 1 + random.below(8));
    this.counts.keys += keys.length;
    // After a kill a secret is asked again, and a script is fixed before it runs.
    script.holdsSecret = script.call.questions.some(({ secret }) => secret);
    const isSpared = [...this.#open.values()].some(({ holdsSecret }) => holdsSecret);
    const mayKill = kills && !isSpared && this.#calmBursts++ >= BURSTS_BETWEEN_KILLS;
    const victim = ["host", "sidecar"].find(
      (name) => mayKill && random.chance(ODDS[name] * (isLast ? ODDS.lastKey : 1)),
    );
    const sidecar = victim && (await this.#host.sidecarPid());
    const pressed = this.#host.run("press", { number: script.number, keys });
    if (!victim) return pressed;

    this.#calmBursts = 0;
    pressed.catch(() => {});
    // Keys that never left a killed host are gone. The person knows only of the last one, by seeing the question again.
    await (victim === "host" && !isLast ? pressed : sleep(random.below(4)));
    if (victim === "host") return this.#killHost();
    this.counts.sidecarKills++;
    signal(sidecar, random.pick(["SIGKILL", "SIGKILL", "SIGTERM"]));
    await waitUntilGone(sidecar);
    await pressed;
  }

  #killHost() {
    this.counts.hostKills++;
    this.#starting = this.#host
      .kill()
      .then(() => this.#expectNothingLeft())
      .then(() => this.#startHost());
    return this.#starting;
  }

  #expectNothingLeft() {
    return waitUntilNothingIsLeft(this.#scratch).catch(() => this.faults.orphans.push(...leftovers(this.#scratch)));
  }
}
