import { setTimeout as sleep } from "node:timers/promises";
import { until } from "../../support/until.js";
import { Computer } from "./computer.js";
import { Judge } from "./judge.js";
import { openInTerminal, openOnPage } from "./person.js";
import { ASKERS, Question } from "./question.js";

/** One digit opens any row of the inbox's list. */
const MAX_WAITING = 6;
/** An answer reaches its asker within about this long. */
const STRIKE_WITHIN_MS = 25;

/** Random steps on one fresh computer. The judge looks at every question after each of them. */
export class Round {
  questions = [];
  /** What was done, for whoever reads a fault. */
  log = [];
  /** How often each step was taken. */
  counts = {};
  #computer = new Computer();
  #commandsRun = 0;
  #random;
  #judge;

  constructor(random, patience) {
    this.#random = random;
    this.#judge = new Judge(this.#computer, patience);
  }

  get #waiting() {
    return this.questions.filter(({ isRunning }) => isRunning);
  }

  /** For each step: its weight, whether it can be taken now, and what it does. */
  #steps() {
    const [computer, random, waiting] = [this.#computer, this.#random, this.#waiting];
    const { inboxes, hosts, service, hasPage, hasScreen, takesQuestions, mayKillService } = computer;
    const hasRoom = waiting.length < MAX_WAITING;
    const canAnswer = hasPage || inboxes.length > 0;
    const writable = waiting.filter(({ kind, sent }) => kind !== "confirm" && sent === undefined);
    const commands = waiting.filter(({ run }) => run.pid);
    const ended = this.questions.filter(({ kind, isRunning }) => !isRunning && ASKERS[kind].resumes);
    const cutOff = ended.filter(({ answer }) => answer === undefined);
    const spent = ended.filter(({ kind, answer, isStruck }) => kind === "ask --key" && answer && !isStruck);
    const [mayAsk, waits] = [hasRoom && takesQuestions, waiting.length > 0];
    return {
      ask: [8, mayAsk, () => this.#ask(1 + random.below(Math.min(3, MAX_WAITING - waiting.length)))],
      "ask nobody": [2, !takesQuestions, () => this.#ask(1)],
      "ask in a host": [3, hasRoom, () => this.#askInHost()],
      "ask again": [3, mayAsk && cutOff.length > 0, () => this.#askAgain(random.pick(cutOff))],
      "reuse a key": [1, mayAsk && spent.length > 0, () => this.#askAfresh(random.pick(spent))],
      type: [10, canAnswer && writable.length > 0, () => this.#type(random.pick(writable))],
      answer: [5, canAnswer && waits, () => this.#answer(random.pick(waiting))],
      "answer under a kill": [5, canAnswer && waits, () => this.#answerUnderKill(random.pick(waiting))],
      "open an inbox": [canAnswer ? 1 : 5, inboxes.length < 2, () => computer.openInbox()],
      "start web": [canAnswer ? 2 : 6, !hasPage, () => computer.openWeb()],
      "close every screen": [3, hasScreen && waits, () => computer.closeScreens(random)],
      "start the service": [2, !service, () => computer.startService(!hasPage && random.chance(0.5))],
      "stop the service": [mayKillService ? 1 : 8, service, () => computer.stopService()],
      "kill the service": [2, service && mayKillService && waits, () => this.#killService()],
      "kill the shared sidecar": [3, waits && computer.sharedPids().length > 0, () => this.#killShared()],
      "kill an asker": [2, commands.length > 0, () => this.#killAsker(random.pick(commands))],
      "end a host": [2, hosts.length > 0, () => this.#endHost(random.pick(hosts))],
      reboot: [service ? 2 : 1, waits && mayKillService, () => this.#reboot()],
    };
  }

  /** Rejects with the first fault, after which nobody can say what should happen next. */
  async run(count, firstSteps) {
    const random = this.#random;
    for (let at = 0; at < count; at++) {
      const isWanted = (name) => name === (firstSteps[at] ?? name);
      const possible = Object.entries(this.#steps()).filter(([name, [, isPossible]]) => isPossible && isWanted(name));
      if (possible.length === 0) throw new Error(`"${firstSteps[at]}" is no step that can be taken now.`);
      // Each step has its first turn as soon as it can, so that a short run has them all.
      const untried = possible.filter(([name]) => !this.counts[name]);
      const lots = (untried.length > 0 ? untried : possible).flatMap((step) => Array(step[1][0]).fill(step));
      const [name, [, , take]] = random.pick(lots);
      this.counts[name] = (this.counts[name] ?? 0) + 1;
      this.log.push(name);
      await take();
      await this.#check();
    }
    await this.#finish();
  }

  async #check() {
    await this.#judge.checkBackground();
    await this.#judge.checkQuestions(this.questions);
  }

  #note(words) {
    this.log.push(`${this.log.pop()} [${words}]`);
  }

  #add(kind, host) {
    const question = new Question(this.questions.length + 1, kind);
    this.questions.push(question);
    this.#note(`${question.number}: ${kind}`);
    question.ask(this.#computer, host);
  }

  #ask(count, host) {
    const kinds = Object.keys(ASKERS).filter((kind) => kind !== "host");
    // In turn, so that a short run has them all.
    for (let left = count; left > 0; left--) this.#add(kinds[this.#commandsRun++ % kinds.length], host);
  }

  async #someHost() {
    const { hosts } = this.#computer;
    return hosts.length > this.#random.below(2) ? this.#random.pick(hosts) : this.#computer.startHost();
  }

  async #askInHost() {
    const host = await this.#someHost();
    if (this.#random.chance(0.4)) this.#add("host", host);
    else this.#ask(1, host);
  }

  async #askAgain(question) {
    this.#note(question.number);
    question.ask(this.#computer, question.kind === "host" ? await this.#someHost() : undefined);
  }

  /** A key whose result was printed must lead to a blank question, and not to that result again. */
  #askAfresh(question) {
    Object.assign(question, { draft: "", sent: undefined, earlierAnswers: question.earlierAnswers + 1 });
    return this.#askAgain(question);
  }

  async #open(question) {
    const computer = this.#computer;
    const isOnPage = computer.hasPage && (computer.inboxes.length === 0 || this.#random.chance(0.5));
    const inbox = isOnPage ? undefined : this.#random.pick(computer.inboxes);
    this.#note(`${question.number} ${inbox ? "in an inbox" : "on the page"}`);
    const screen = await (inbox ? openInTerminal(inbox, question) : openOnPage(computer, question));
    this.#judge.checkDraft(question, screen.shows());
    return screen;
  }

  /** The journal follows the keys by a moment, and the product promises nothing for a kill of everything within it. */
  async #write(question, screen) {
    const word = `q${question.number}w${question.draft.length}.`;
    await screen.type(word);
    question.draft += word;
    await until(() => this.#computer.hasOnDisk(question.text, question.draft), `${question.draft} on the disk`);
  }

  async #type(question) {
    const screen = await this.#open(question);
    await this.#write(question, screen);
    await screen.leave();
  }

  async #submit(question) {
    const screen = await this.#open(question);
    if (question.kind !== "confirm" && question.draft === "") await this.#write(question, screen);
    const answer = question.sent ?? (question.draft || this.#random.pick(["Yes", "No"]));
    await this.#waitForDisk();
    await screen.submit(answer);
    question.sent = answer;
  }

  async #answer(question) {
    await this.#submit(question);
    // If its asker goes on waiting, the judge says so.
    await until(() => !question.isRunning, "", 5000).catch(() => {});
  }

  async #answerUnderKill(question) {
    const [computer, random] = [this.#computer, this.#random];
    const strikes = {
      "every screen": () => computer.closeScreens(random),
      "its sidecar": () => (question.run.host ? this.#endHost(question.run.host) : this.#killShared()),
      ...(question.run.pid && { "its asker": () => this.#killAsker(question) }),
      ...(computer.mayKillService && { everything: () => this.#reboot() }),
    };
    const [victim, strike] = random.pick(Object.entries(strikes));
    await this.#submit(question);
    question.isStruck = true;
    this.#note(victim);
    await sleep(random.below(STRIKE_WITHIN_MS));
    await strike();
    // A screen sends a new sidecar the keys that the old one lost, so the answer may yet arrive.
    await until(() => !question.isRunning, "", 1500).catch(() => {});
  }

  #killShared() {
    return this.#computer.kill(this.#computer.sharedPids(), this.#random.pick(["SIGKILL", "SIGKILL", "SIGTERM"]));
  }

  /** If the shared sidecar dies with it, nothing may be left to notice, until the next command. */
  async #killService() {
    const computer = this.#computer;
    const takesBoth = this.#random.chance(0.3);
    await computer.kill([...computer.servicePids(), ...(takesBoth ? computer.sharedPids() : [])]);
    if (!takesBoth) return;
    this.#note("and the shared sidecar");
    await computer.run("list");
  }

  /** Ctrl+C is the person's own decision, which is missed only if it leaves text behind. */
  async #killAsker({ run, draft, number }) {
    const name = this.#random.pick(["SIGKILL", "SIGKILL", "SIGTERM", ...(draft ? ["SIGINT", "SIGHUP"] : [])]);
    this.#note(`${number}: ${name}`);
    if (run.exit) return;
    run.isKilled = true;
    await this.#computer.kill([run.pid], name);
    await until(() => run.exit, "the last of an asker's output");
  }

  /** The question of a command whose parent has gone counts as a new one. */
  async #endHost(host) {
    const isKilled = this.#random.chance(0.5);
    this.#note(isKilled ? "killed" : "quits");
    await this.#waitForDisk();
    for (const { run, kind } of this.#waiting.filter((question) => question.run.host === host)) {
      if (kind === "host") run.isKilled = true;
      else Object.assign(run, { host: undefined, hasNobody: !this.#computer.takesQuestions });
    }
    await this.#computer.endHost(host, isKilled);
  }

  async #reboot() {
    const computer = this.#computer;
    await this.#waitForDisk();
    const runs = this.#waiting.map(({ run }) => Object.assign(run, { isKilled: true }));
    await computer.reboot({ emptiesTmp: this.#random.chance(0.5) });
    await until(() => runs.every(({ exit }) => exit), "the last of the askers' output");
    const first = this.#random.pick(["list", "history", "an asker"]);
    this.#note(`then ${first}`);
    await (first === "an asker" ? this.#ask(1) : computer.run(first));
  }

  #waitForDisk() {
    const isSaved = ({ text }) => this.#computer.hasOnDisk(text);
    return until(() => this.#waiting.every(isSaved), "each waiting question on the disk");
  }

  /** The last askers go after the service and the screens, or before them. */
  async #finish() {
    const computer = this.#computer;
    const closeAll = async () => {
      if (computer.service) await computer.stopService();
      await computer.closeScreens(this.#random);
    };
    this.log.push("finish");
    if (this.#random.chance(0.5)) await closeAll().then(() => this.#check());
    for (const question of this.#waiting.filter(({ run }) => run.pid)) await this.#killAsker(question);
    for (const host of computer.hosts) await this.#endHost(host);
    await closeAll();
    await this.#check();
    await this.#judge.checkHistory(this.questions);
    await this.#judge.checkNoProcessStays();
    await this.#useOnceMore();
    await this.#judge.checkNoProcessStays();
    this.#judge.checkNoFileStays();
  }

  /** A process that was killed can't remove its files, so the next one of its kind must. */
  async #useOnceMore() {
    const computer = this.#computer;
    this.log.push("use it once more, with no kill");
    await computer.openWeb();
    this.#ask(1);
    await this.#answer(this.questions.at(-1));
    await this.#check();
    computer.web.kill("SIGINT");
  }
}
