import { setTimeout as sleep } from "node:timers/promises";
import { signal, waitUntilGone } from "../support/processes.js";
import { until } from "../support/until.js";
import { Asker } from "./askers.js";
import { MAX_ASKERS } from "./judge.js";
import { makeScript } from "./random-script.js";
import { ScreenKilled } from "./screen-process.js";
import { seededRandom } from "./seeded-random.js";

/** For each burst of keys. The last key is hit more often, since delivery follows it, and so is the rarer "later". */
const ODDS = { host: 0.006, inbox: 0.006, freeze: 0.02, sidecar: 0.04 };
const [LAST_KEY_FACTOR, LATER_KEY_FACTOR] = [5, 15];
const THAW_ODDS = 0.05;
/** Kills that come closer would count as deaths in a row, or as two processes dying at once. */
const BURSTS_BETWEEN_KILLS = 3;
const MAX_LAST_KEYS = 8;
const SCREENS = ["host", "inbox"];

/** Plays the scripts on both screens, a burst of keys at a time, and picks what dies meanwhile. */
export class Soak {
  counts = {
    ...{ questionnaires: 0, onSocket: 0, keys: 0, handOvers: 0, midDraft: 0, races: 0 },
    ...{ pending: 0, unwaited: 0, laters: 0, latersStruck: 0, joins: 0, cancelled: 0, mustWait: 0 },
  };
  kills = { sidecar: 0, host: 0, inbox: 0, freeze: 0 };
  #seed;
  #random;
  #processes;
  #judge;
  #open = new Map();
  #calmBursts = 0;
  /** The call that the inbox has confirmed to be open, since the last kill. */
  #inInbox;
  /** Where the last burst went, and whether the journal has all that went elsewhere. */
  #last = {};

  constructor(seed, processes, judge) {
    this.#seed = seed;
    this.#random = seededRandom(seed);
    this.#processes = processes;
    this.#judge = judge;
  }

  /** Up to three askers at a time. */
  async run(count, { kills }) {
    for (let left = count; left > 0; ) {
      const askers = Math.min(left, 1 + this.#random.below(MAX_ASKERS));
      left -= askers;
      const scripts = Array.from({ length: askers }, () => this.#begin());
      for (const { asker, turns, takesLateAnswer } of scripts) {
        if (takesLateAnswer) await asker.awaitPending();
        await asker.act(turns[0]);
      }
      while (this.#open.size > 0) await this.#step(kills);
    }
  }

  #begin() {
    const number = ++this.counts.questionnaires;
    const random = seededRandom(`${this.#seed}:${number}`);
    const script = { number, ...makeScript(number, random), lastKeys: 0, meant: {} };
    script.asker = new Asker(script, this.#processes, this.#judge);
    this.#judge.pending.follow(script);
    if (script.rules.wait === false) this.counts[script.takesLateAnswer ? "unwaited" : "mustWait"]++;
    if (script.onSocket) this.counts.onSocket++;
    this.#open.set(number, script);
    script.asker
      .deliver()
      .catch((error) => this.#judge.faults.lostResults.push(`call ${number}: ${error.message}`))
      .finally(() => {
        for (const [name, count] of Object.entries(script.asker.counts)) this.counts[name] += count;
        this.#open.delete(number);
      });
    return script;
  }

  /**
   * The person is at work on the host, in a call that the inbox has open too. Off the host's screen, its page and
   * cursor there would follow the inbox's. A person would look, and a script can't.
   */
  get #isHostsPlaceAtRisk() {
    const turn = this.#open.get(this.#processes.inbox.showing)?.turns[0];
    return turn?.screen === "host" && turn.isBegun === true;
  }

  /**
   * The host shows one call or opens a pending one, and the inbox takes any out of turn. A frozen inbox stays so while
   * the host has work.
   */
  #pick() {
    const { host, isInboxFrozen } = this.#processes;
    const shown = this.#open.get(host.showing);
    const isHostTaken = shown && (shown.holdsSecret || this.#isHostsPlaceAtRisk);
    const reachesHost = (script) => script === shown || (script.asker.isPending && !isHostTaken);
    const playable = [...this.#open.values()].filter(
      (script) => !script.isOver && (reachesHost(script) || !screensOf(script).includes("host")),
    );
    const onHost = playable.find((script) => !screensOf(script).includes("inbox"));
    // A secret that is being typed is dropped when its questionnaire leaves the screen.
    const secret = playable.find((script) => script.holdsSecret && script.turns[0].screen === "inbox");
    const last = playable.find(({ number }) => number === this.#last.number);
    if (secret || playable.length === 0) return secret;
    if (isInboxFrozen && onHost) return onHost;
    return last && this.#random.chance(0.8) ? last : this.#random.pick(playable);
  }

  async #openOnHost(script) {
    const { number } = script;
    if (this.#processes.host.showing === number) return;
    await until(() => script.isOver || this.#processes.host.run("open", { number }), `call ${number} on the host`);
    this.#last = {};
  }

  async #openInInbox(script) {
    const { number } = script;
    const isThere = this.#inInbox === number && this.#processes.inbox.showing === number;
    this.#processes.freezeInbox(false);
    if (isThere) return;
    await until(() => script.isOver || this.#processes.inbox.run("open", { number }), `call ${number} in the inbox`);
    this.#inInbox = number;
    this.#last = {};
  }

  /** Takes the script's next keys, and gets each screen that has some ready for them. */
  async #prepare(script) {
    const { number, turns, endings } = script;
    const [turn] = turns;
    const isLast = turns.length === 1 && turn.keys.length === 0;
    const screens = screensOf(script);
    if (screens.includes("host")) await this.#openOnHost(script);
    if (screens.includes("inbox")) await this.#openInInbox(script);
    if (turn.page !== undefined && !turn.isBegun) {
      await this.#processes[turn.screen].run("findPage", { number, page: turn.page });
      if (turn.isHandOver) this.counts.handOvers++;
      if (turn.isMidDraft) this.counts.midDraft++;
    }
    turn.isBegun = true;
    script.isLeaving = false;
    if (this.#last.number !== number || this.#last.screens !== `${screens}`) {
      this.#last = { number, screens: `${screens}` };
    }
    if (turn.laterKeys && turn.keys.length === 0) return [await this.#prepareLater(script)];
    if (!isLast) return [{ screen: turn.screen, keys: turn.keys.splice(0, 1 + this.#random.below(8)).flat() }];

    if (++script.lastKeys > MAX_LAST_KEYS) throw new Error(`Call ${number} does not end.`);
    const [own, rival] = endings;
    if (screens.length === 1) return [own];
    await this.#processes[rival.screen].run("findPage", { number, page: rival.page });
    this.counts.races++;
    return this.#random.chance(0.5) ? [own, rival] : [rival, own];
  }

  /** The offer comes in one burst with its Enter, or ahead of it, so that the journal may have the offer alone. */
  async #prepareLater(script) {
    const { screen, laterKeys: keys } = script.turns[0];
    script.isLeaving = true;
    script.asker.expectPending();
    this.counts.laters++;
    if (this.#random.chance(0.5)) return { screen, keys };
    this.counts.keys++;
    await this.#processes[screen].run("press", { number: script.number, keys: keys.slice(0, 1) });
    if (this.#random.chance(0.5)) this.#last.isSaved = false;
    return { screen, keys: keys.slice(1) };
  }

  /** Only a screen that is killed may lose the key. After a restart of the sidecar, the view may be back. */
  async #followLater(script, victim, pressed) {
    const { number, asker } = script;
    const [closing] = await pressed.catch((error) => (error instanceof ScreenKilled ? [] : Promise.reject(error)));
    this.#inInbox = undefined;
    if (victim) this.counts.latersStruck++;
    if (closing?.ending) return until(() => script.isOver, `the result of call ${number}`);
    if (!victim && !closing.pending) this.#judge.faults.lostLaters.push(`call ${number} stayed on the screen`);
    await (SCREENS.includes(victim) ? asker.excusePending() : asker.awaitPending());
  }

  /** One burst of keys for a questionnaire, and perhaps a kill while they are on their way. */
  async #step(kills) {
    const [random, processes] = [this.#random, this.#processes];
    let script;
    const hasWork = () => {
      script = this.#pick();
      return script || this.#open.size === 0;
    };
    await until(hasWork, () => `calls ${[...this.#open.keys()]} to be shown or to end`);
    if (!script) return;
    if (processes.isInboxFrozen && random.chance(THAW_ODDS)) processes.freezeInbox(false);
    const { number, turns } = script;
    const bursts = await this.#prepare(script);
    const { isLeaving } = script;
    const isLast = script.lastKeys > 0;
    const isDecisive = isLast || isLeaving;
    script.holdsSecret = asksForSecret(script);
    // After a kill a secret is asked again, and a script is fixed before it runs. One that has had no key yet counts too.
    const isSpared = [...this.#open.values()].some(asksForSecret);
    const mayKill = kills && !isSpared && this.#calmBursts++ >= BURSTS_BETWEEN_KILLS;
    const factor = isLeaving ? LATER_KEY_FACTOR : isLast ? LAST_KEY_FACTOR : 1;
    // Each has its first turn at once, so that a short run has them all.
    const isHit = (name) => this.kills[name] === 0 || random.chance(ODDS[name] * factor);
    const reorders = [...this.#open.values()].some(({ takesLateAnswer }) => takesLateAnswer);
    const sparesHost = reorders && this.#isHostsPlaceAtRisk;
    const victim = mayKill && Object.keys(ODDS).find((name) => !(name === "host" && sparesHost) && isHit(name));
    const sidecar = victim === "sidecar" && (await this.#exposeSidecar(script));

    const presses = bursts.map(({ screen, keys, expected }) => {
      this.counts.keys += keys.length;
      if (expected) script.meant[screen] = expected;
      return processes[screen].run("press", { number, keys, end: isLast });
    });
    const pressed = Promise.all(presses);
    if (victim) await this.#strike(victim, { pressed, isDecisive, sidecar, script });
    else await pressed;
    // The person goes on only once the screen works again.
    if (sidecar) for (const burst of bursts) await processes[burst.screen].run("touch", { number });
    if (isLeaving) await this.#followLater(script, victim, pressed);
    if (turns.length === 1 || turns[0].keys.length > 0 || (turns[0].laterKeys && !isLeaving)) return;
    turns.shift();
    this.#last = {};
    await script.asker.act(turns[0]);
  }

  /** Gives its process id, once its death would be one that the product promises to survive. */
  async #exposeSidecar(script) {
    const processes = this.#processes;
    const { screen } = script.turns[0];
    if (screen === "inbox") await processes.host.run("breakRowOfDeaths");
    // A screen replays only its own keys, for the questionnaire that it has open. Nobody changes either in 100 ms.
    if (!this.#last.isSaved) await processes.waitForJournal(processes[screen], script.number);
    this.#last.isSaved = true;
    return processes.sidecarPid();
  }

  async #strike(victim, { pressed, isDecisive, sidecar, script }) {
    const [random, processes] = [this.#random, this.#processes];
    this.#calmBursts = 0;
    this.#inInbox = undefined;
    this.kills[victim]++;
    pressed.catch(() => {});
    // Keys that never left a killed screen are gone. The person knows only of the last one, by seeing the question again.
    await (SCREENS.includes(victim) && !isDecisive ? pressed : sleep(random.below(4)));
    if (victim === "host") return processes.killHost();
    if (victim === "inbox") {
      const isMidTurn = ({ turns: [turn] }) => turn.screen === "inbox";
      return processes.killInbox({ keepsId: [...this.#open.values()].some(isMidTurn) });
    }
    if (victim === "sidecar") {
      signal(sidecar, random.pick(["SIGKILL", "SIGKILL", "SIGTERM"]));
      await waitUntilGone(sidecar);
    } else {
      processes.freezeInbox(true);
      if (script.turns[0].screen === "inbox" || script.meant.inbox) {
        await sleep(random.below(200));
        processes.freezeInbox(false);
      }
    }
    await pressed;
  }
}

const asksForSecret = ({ call }) => call.questions.some(({ secret }) => secret);

/** Those that get the script's next keys. The other screen tries to end it only once. */
function screensOf({ turns, endings, lastKeys }) {
  const isFirstTry = turns.length === 1 && turns[0].keys.length === 0 && lastKeys === 0;
  return isFirstTry ? endings.map(({ screen }) => screen) : [turns[0].screen];
}
