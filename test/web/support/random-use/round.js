// One questionnaire, from the call to the Sent screen: random steps, then Submit until it is taken, then the verdict.
// It shares no code with the product, and reads only the document, the asker's result and the second screen's view.
import { makeScratch } from "../../../support/scratch.js";
import { startWeb } from "../../../support/web.js";
import { startAgent } from "../browser.js";
import * as act from "./actions.js";
import { Choices } from "./choices.js";
import { makeDice } from "./dice.js";
import { eventually, PATIENCE_MS } from "./eventually.js";
import { CALLS } from "./questions.js";
import { SecondScreen } from "./second-screen.js";
import { holdsSecret, Secrets } from "./secrets.js";
import { removeObstacles, submitTooEarly, takeStep } from "./steps.js";
import { Tab } from "./tab.js";
import { startTabLines } from "./tab-lines.js";
import { faultsOfEndings, faultsOfResult, readResult } from "./verdict.js";
import { Words } from "./words.js";

const KEY = "random-use";
const LEAST_SUBMITS = 6;
const CHANGES_ANSWER = /^(Clear|Use this|Keep the one in the box|Keep both)/;

class Round {
  steps = [];
  /** The first fault of each kind. */
  faults = new Map();
  words = new Words();
  secrets = new Secrets();
  /** The document at each tap on Submit that could reach the sidecar. */
  submits = [];
  refusals = 0;
  lastSubmitAt = 0;
  /** The asker's result, once it has one that is no interruption. */
  result;
  /** The test can't tell whether the form is about to go, so a tap or a key may rightly do nothing. */
  mayBeClosing = false;
  tab;
  #tabs = [];
  #seed;
  #context;
  #programs = {};
  #asking;
  #address;

  constructor(context, seed) {
    this.#context = context;
    this.#seed = seed;
    this.questions = CALLS.at(seed % CALLS.length);
    this.choices = new Choices(this.questions, (kind, seen) => this.report(kind, seen));
  }

  say(words) {
    this.steps.push(`${this.tab.name}: ${words}`);
  }

  sayElsewhere(words) {
    this.steps.push(`Second screen: ${words}`);
  }

  report(kind, seen) {
    if (!this.faults.has(kind)) this.faults.set(kind, `${kind}, by step ${this.steps.length}. ${seen}`);
  }

  async play() {
    const dice = makeDice(this.#seed);
    this.favourite = dice.between(0, this.questions.length - 1);
    await this.#start();
    const isHasty = dice.chance(this.questions.some(({ required }) => required) ? 0.6 : 0.2);
    const steps = [...(isHasty ? [submitTooEarly] : []), ...Array(dice.between(4, 11)).fill(takeStep)];
    for (const [number, step] of steps.entries()) {
      // With dice of its own, a step is the same when an earlier one found the page in another state.
      if (await this.#formToUse()) await step(this, makeDice(`${this.#seed} step ${number}`));
      for (const tab of this.#tabs) await this.look(tab);
    }
    await this.#submitUntilTaken(makeDice(`${this.#seed} submit`));
    if (this.result) await this.#judge(dice);
  }

  async stop() {
    const { web, agent, lines } = this.#programs;
    for (const tab of this.#tabs) await tab.page.close();
    lines?.close();
    for (const program of [web, agent]) program?.kill();
  }

  /** Takes note of what the person did in a tab, and checks all that must hold at any moment. */
  async look(tab = this.tab) {
    const seen = await tab.look();
    const { events, form, text, storage } = seen;
    for (const event of events) (event.kind === "tap" ? this.#noteTap : this.#noteEdit).call(this, tab, event);
    if (form) this.choices.shownInTab(tab, form);
    this.choices.shownOnSecondScreen(this.second.shown);
    const boxes = form ? this.#textsOf(form) : [];
    const doubled = boxes.find((each) => this.words.repeatedIn(each).length > 0);
    if (doubled) this.report("A word is twice in one field", `${tab.name} shows ${JSON.stringify(doubled)}.`);
    const places = {
      "on the page": [text, ...boxes].join(),
      "in storage": storage,
      "on the second screen": JSON.stringify(this.#programs.agent.view ?? ""),
    };
    for (const [place, all] of Object.entries(places))
      if (holdsSecret(all)) this.report("A secret got out", `It is ${place}.`);
    return seen;
  }

  /** Goes to the other tab, and opens it if there is only one. */
  async switchTab() {
    const other = this.#tabs.find((tab) => tab !== this.tab);
    if (other) this.tab = other;
    else {
      await this.#openTab(this.#address);
      this.say("open the same question");
    }
    await this.#formToUse();
  }

  async askAgain() {
    const { agent } = this.#programs;
    this.steps.push("Asker: cancel, and ask again with the same key");
    this.#asking.cancel();
    await this.#asking.ended;
    if (this.result) return;
    for (const tab of this.#tabs.filter(({ isCut }) => !isCut)) {
      // A box that is being typed in may stay for now, so this tab may go on to close and open at any later moment.
      if (!(await eventually(async () => !(await this.look(tab)).form, act.MOMENT_MS))) this.mayBeClosing = true;
    }
    this.second.forgetEditor();
    this.#follow((signal) => agent.ask({ questions: this.questions }, { key: KEY, signal }));
    await agent.waitForView();
  }

  async #start() {
    const scratch = makeScratch();
    const cancelling = new AbortController();
    const [web, agent] = await Promise.all([
      startWeb(scratch),
      startAgent(scratch, { questions: this.questions }, { key: KEY, signal: cancelling.signal }),
    ]);
    this.#programs = { web, agent, lines: await startTabLines(web) };
    this.#follow(() => agent.asked, cancelling);
    this.second = new SecondScreen(agent, this.questions, this);
    await this.#openTab(this.#programs.lines.link);
    await this.tab.card(0).waitFor();
    this.#address = this.tab.page.url();
  }

  #follow(ask, cancelling = new AbortController()) {
    const keep = ({ result }) => {
      if (!result.interrupted) this.result = result;
    };
    // It fails when the round stops its sidecar.
    this.#asking = { cancel: () => cancelling.abort(), ended: ask(cancelling.signal).then(keep, () => {}) };
  }

  async #openTab(address) {
    this.tab = await Tab.open(`Tab ${this.#tabs.length + 1}`, this.#context, this.#programs.lines, this.questions);
    this.#tabs.push(this.tab);
    await this.tab.page.goto(address);
  }

  /** Resolves with the current tab's form once it shows, or with nothing if the asker has its result. */
  async #formToUse() {
    await this.#undoStrayTap();
    const formOrResult = async () => this.result || (await this.look()).form;
    // A tab that was cut off while the question was withdrawn can't know that it is back.
    if (this.tab.isCut && !(await eventually(formOrResult, act.MOMENT_MS))) await act.mend(this);
    const form = await eventually(formOrResult);
    if (!form) throw new Error(`${this.tab.name} does not show the question, but: ${(await this.look()).text}`);
    return this.result ? undefined : form;
  }

  /** The second half of a double tap may have opened a dialog, or followed a link. */
  async #undoStrayTap() {
    await act.closeDialog(this);
    if (this.tab.page.url() !== this.#address) await this.tab.page.goto(this.#address);
  }

  #textsOf({ cards, message }) {
    const open = cards.filter((_, page) => !this.questions[page].secret);
    return [message, ...open.flatMap(({ text, rows }) => [text, ...rows.map(({ note }) => note ?? "")])];
  }

  #noteTap(tab, { page, row, input, button = "", form }) {
    if (!form) return;
    if (button.includes("Submit") && !tab.isCut) {
      const secret = form.cards[this.questions.findIndex(({ secret }) => secret)]?.text ?? "";
      this.submits.push({ tab, form, isSecretRight: this.secrets.checkerFor(tab, secret) });
    }
    if (button === "Keep both") this.words.allowRepeatsIn([...this.#textsOf(form), ...form.rivals].join("\n"));
    if (page === undefined) return;
    if (input === "radio" && !this.mayBeClosing) this.choices.tapped(tab, page, row, form);
    else if (input || CHANGES_ANSWER.test(button)) this.choices.touched(tab, page);
    if (button.startsWith("Clear") && this.questions[page].secret) this.secrets.meant(tab, "");
  }

  #noteEdit(tab, { page, row, box, before, after }) {
    this.words.edited(before, after);
    if (page === undefined) return;
    if (box === "Note") this.choices.noted(tab, page, row);
    else this.choices.touched(tab, page);
  }

  /** The other tab stays as it is, so it may be cut off with text that the sidecar never got. */
  async #submitUntilTaken(dice) {
    await act.mend(this);
    const deadline = Date.now() + PATIENCE_MS;
    for (let form = await this.#formToUse(); form; form = await this.#formToUse(), this.refusals++) {
      if (this.refusals >= LEAST_SUBMITS && Date.now() > deadline) {
        if (!(await eventually(() => this.result))) this.report("Submit is never taken", `It says: ${form.obstacle}`);
        return;
      }
      if (this.refusals > 0) await removeObstacles(this, dice, form);
      await act.submit(this);
    }
  }

  async #judge(dice) {
    for (const tab of this.#tabs) await this.look(tab);
    if (this.result.cancelled || this.result.chatRedirect)
      return this.report("It ended with no Submit", JSON.stringify(this.result));
    const sent = readResult(this.result, this.questions);
    for (const fault of faultsOfResult(sent, this)) this.report(...fault);
    this.choices.sent(sent.answers.map(({ picked }) => picked));
    for (this.tab of this.#tabs) {
      await act.mend(this);
      await this.#undoStrayTap();
      // A box that is being typed in may stay until the person is done with it.
      const mayStay = this.mayBeClosing || this.tab !== this.submits.at(-1)?.tab;
      if (mayStay && !(await eventually(async () => (await this.look()).ending, act.MOMENT_MS))) await act.reload(this);
    }
    if (!(await this.#endingsAreRight(sent)) || dice.chance(0.6)) return;
    this.tab = dice.pick(this.#tabs);
    await dice.pick([act.reload, act.visitList])(this);
    await this.#endingsAreRight(sent);
  }

  async #endingsAreRight(sent) {
    let faults = [];
    await eventually(async () => {
      const endings = await Promise.all(this.#tabs.map(async (tab) => (await this.look(tab)).ending));
      faults = [...faultsOfEndings(endings, sent, this)];
      return faults.length === 0;
    });
    for (const fault of faults) this.report(...fault);
    return faults.length === 0;
  }
}

/** Resolves with a list that holds the round's report if it found a fault. `browser` is from `openBrowser`. */
export async function playRound(browser, seed) {
  const round = new Round(browser.context(), seed);
  try {
    await round.play();
  } catch (error) {
    round.report("The round could not go on", error.stack);
  } finally {
    await round.stop();
  }
  for (const fault of browser.faults.splice(0)) round.report("The page threw, or broke its policy", fault);
  if (round.faults.size === 0) return [];
  const asked = round.questions.map(({ tab, required }) => (required ? `${tab} (required)` : tab)).join(", ");
  const lines = [
    ...[...round.faults.values()].map((fault) => `FAULT: ${fault}`),
    ...round.steps.map((step, at) => `${at + 1}. ${step}`),
  ];
  return [[`The round with seed ${seed}, which asks ${asked}:`, ...lines].join("\n  ")];
}
