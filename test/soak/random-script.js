// Makes up a call and random keys for it, and writes down what those keys mean. It imports nothing of the product.
import { bytesOfKey } from "../support/keys.js";
import { planAsking, planJoins } from "./asking-plan.js";

const WORDS = ["15:00 jk n?", "yes", "1 2 3", "naïve", "日本語", "m / a", "🙂", '"quoted"', "__proto__"];
const PASTES = ["two\nlines", "a\ttab", "long ".repeat(300).trim()];
/** Large enough that a questionnaire which is never freed shows in the heap. */
const CONTEXT = "Some context. ".repeat(1000);
const CATCH_ALL = "Something else";
export const SECRET = "hunter2";
const [F4, ALT_L] = ["\x1bOS", "\x1bl"];
const OTHER = { host: "inbox", inbox: "host" };

function makeQuestion(number, page, isLone, random) {
  const options = Array.from({ length: random.pick([0, 2, 3, 5]) }, (_, row) => ({ label: `Option ${row}` }));
  if (options.length > 0 && random.chance(0.3)) options.at(-1).label = CATCH_ALL;
  return {
    question: `Question ${page} of call ${number}?`,
    tab: `${number}.${page}`,
    context: page === 0 ? CONTEXT : undefined,
    options,
    multiSelect: options.length > 0 && random.chance(0.4),
    placeholder: random.chance(0.3) ? "Not an answer" : undefined,
    secret: options.length === 0 && !isLone && random.chance(0.2),
  };
}

function makeCall(number, random) {
  const length = 1 + random.below(4);
  return {
    ...(random.chance(0.3) && { title: `Call ${number}`, description: "What all of this is about." }),
    questions: Array.from({ length }, (_, page) => makeQuestion(number, page, length === 1, random)),
  };
}

class Person {
  /**
   * `{screen, keys, laterKeys?}`. After the first, the keys start on `page` with no editor open, wherever that screen
   * was left. Keys in an array of their own go in one burst.
   */
  turns;
  #random;
  #takesLateAnswer;
  #questions;
  #page = 0;
  #chosen;
  /** By slot: `message`, or `page:row`, which is a note on an option and the typed answer on the row after them. */
  #saved = new Map();
  #drafts = new Map();

  constructor({ questions }, takesLateAnswer, random) {
    this.#takesLateAnswer = takesLateAnswer;
    this.#random = random;
    this.#questions = questions;
    this.#chosen = questions.map(() => new Set());
    this.turns = [{ screen: random.chance(0.3) ? "inbox" : "host", keys: [] }];
    this.#arrive(0);
  }

  get screen() {
    return this.turns.at(-1).screen;
  }

  get #keys() {
    return this.turns.at(-1).keys;
  }

  get #question() {
    return this.#questions[this.#page];
  }

  /** Confirming a lone question submits it. */
  get #isLone() {
    return this.#questions.length === 1;
  }

  #press(...names) {
    this.#keys.push(...names.map(bytesOfKey));
  }

  /** On the empty row for the user's own answer a character is text, so this goes to the last row first. */
  #command(...names) {
    this.#press("pagedown", "pagedown", "pagedown", ...names);
  }

  #arrive(page) {
    this.#page = page;
    if (this.#question?.options.length === 0 && this.#chosen[page].size === 0) this.#press("esc");
  }

  #goTo(page) {
    while (this.#page !== page) {
      const forward = page > this.#page;
      this.#press(this.#random.pick(forward ? ["right", "tab"] : ["left", "shift+tab"]));
      this.#arrive(this.#page + (forward ? 1 : -1));
    }
  }

  #advance() {
    const next = this.#chosen.findIndex((rows, page) => page > this.#page && rows.size === 0);
    this.#arrive(next < 0 ? this.#questions.length : next);
  }

  #choose(row) {
    if (!this.#question.multiSelect) this.#chosen[this.#page].clear();
    this.#chosen[this.#page].add(row);
  }

  #type(slot) {
    const pasted = this.#random.chance(0.1);
    const text = this.#random.pick(pasted ? PASTES : WORDS);
    this.#keys.push(...(pasted ? [`\x1b[200~${text}\x1b[201~`] : text));
    if (this.#random.chance(0.2)) this.#press("x", "backspace");
    this.#drafts.set(slot, (this.#drafts.get(slot) ?? this.#saved.get(slot) ?? "") + text);
  }

  #save(slot) {
    this.#saved.set(slot, this.#drafts.get(slot));
    this.#drafts.delete(slot);
  }

  #open(slot) {
    if (slot === "message") {
      this.#command("m");
      return {};
    }
    const [page, row] = slot.split(":").map(Number);
    this.#goTo(page);
    const isAnswer = row === this.#question.options.length;
    // On a catch-all with no note, typing starts one, and an n would be its first letter.
    const startsByTyping = this.#question.options[row]?.label === CATCH_ALL && !this.#saved.has(slot);
    this.#command(`${row + 1}`, ...(startsByTyping ? [] : [isAnswer ? "space" : "n"]));
    return { row, advances: isAnswer && !this.#question.multiSelect };
  }

  /** Its editor holds what was left with Esc, but never a secret that was saved. */
  #typeSecret(slot) {
    const text = `${SECRET}-${this.#random.below(100)}`;
    this.#keys.push(...text);
    this.#drafts.set(slot, (this.#drafts.get(slot) ?? "") + text);
  }

  /** It would not outlast its screen. */
  get #hasSecretDraft() {
    return [...this.#drafts.keys()].some((slot) => this.#questions[Number.parseInt(slot, 10)]?.secret);
  }

  /** Perhaps goes to the other screen. */
  #handsOver(odds, isMidDraft) {
    if (this.#hasSecretDraft || !this.#random.chance(odds)) return false;
    this.turns.push({ screen: OTHER[this.screen], page: this.#page, isHandOver: true, isMidDraft, keys: [] });
    return true;
  }

  /** The key that offers "later". L is text in an editor, and on an empty row for the user's own answer. */
  #laterKey(isInEditor) {
    const key = this.#random.pick([F4, ALT_L, ...(isInEditor ? [] : ["L"])]);
    if (key === "L") this.#command();
    return key;
  }

  /** Perhaps leaves it for later, and opens it again on either screen. */
  #leaves(odds, isInEditor) {
    if (!this.#takesLateAnswer || this.#hasSecretDraft || !this.#random.chance(odds)) return false;
    this.turns.at(-1).laterKeys = [this.#laterKey(isInEditor), bytesOfKey("enter")];
    this.turns.push({ screen: this.#random.pick(Object.keys(OTHER)), page: this.#page, keys: [] });
    return true;
  }

  /** Perhaps presses the key for "later", and thinks again. Where that is not on offer, the key does nothing. */
  #backsOut(odds, isInEditor) {
    if (!this.#random.chance(odds)) return;
    if (!this.#takesLateAnswer) return this.#keys.push(F4);
    const key = this.#laterKey(isInEditor);
    // A screen that is killed between the two comes back without the offer, and Esc would mean something else.
    this.#keys.push([key, bytesOfKey(isInEditor ? "esc" : this.#random.pick(["esc", "up"]))]);
  }

  #isNoteBesideChoice(row) {
    const { options, multiSelect } = this.#question;
    return row < options.length && !multiSelect && this.#chosen[this.#page].size > 0;
  }

  #write(slot, saves) {
    const { row, advances } = this.#open(slot);
    if (row !== undefined && this.#question.secret) this.#typeSecret(slot);
    else this.#type(slot);
    // The editor stays open on the screen that is left.
    if (this.#handsOver(0.15, true) || this.#leaves(0.1, true)) return this.#write(slot, saves);
    this.#backsOut(0.05, true);
    if (!saves || (advances && this.#isLone)) return this.#press("esc");
    this.#press("enter");
    this.#save(slot);
    if (row !== undefined && !this.#isNoteBesideChoice(row)) this.#choose(row);
    if (advances) this.#advance();
  }

  act() {
    const random = this.#random;
    if (!this.#handsOver(0.12, false)) this.#leaves(0.12, false);
    if (!this.#question || random.chance(0.3)) this.#goTo(random.below(this.#questions.length));
    const { options, multiSelect } = this.#question;
    const row = random.below(options.length + 1);
    if (random.chance(0.3)) this.#command(random.pick(["j", "k", "J", "K"]));
    while (random.chance(0.5)) this.#press(random.pick(["up", "down"]));
    this.#backsOut(0.08, false);
    if (random.chance(0.1)) return this.#write("message", random.chance(0.6));
    if (row === options.length || random.chance(0.3)) return this.#write(`${this.#page}:${row}`, random.chance(0.6));
    const confirms = !multiSelect && !this.#isLone && random.chance(0.5);
    this.#command(`${row + 1}`, confirms ? "enter" : "space");
    if (options[row].label === CATCH_ALL && !this.#chosen[this.#page].has(row)) {
      this.#type(`${this.#page}:${row}`);
      this.#press("enter");
      this.#save(`${this.#page}:${row}`);
    }
    if (!multiSelect || !this.#chosen[this.#page].delete(row)) this.#choose(row);
    if (confirms) this.#advance();
  }

  /** Goes back to every draft, so that a lost one shows in the result. Gives the ending and the key that makes it. */
  finish() {
    for (const slot of [...this.#drafts.keys()]) this.#write(slot, true);
    if (this.#isLone && this.#drafts.size === 0 && this.#random.chance(0.7)) this.#write(this.#answerSlot(0), false);
    if (this.#drafts.size > 0) {
      this.#choose(this.#open(this.#answerSlot(0)).row);
      this.#save(this.#answerSlot(0));
      if (this.#question.multiSelect) this.#press("enter");
      return ["submitted", "enter"];
    }
    const ending = this.#random.pick(["declined", "redirected", ...(this.#isLone ? [] : Array(6).fill("submitted"))]);
    if (ending === "declined") return [ending, "esc"];
    this.#goTo(ending === "submitted" ? this.#questions.length : 0);
    // In Review, the Enter that leaves is one key away from the one that submits.
    if (ending === "submitted") this.#leaves(0.25, false);
    if (ending === "redirected") this.#command(`${this.#question.options.length + 2}`);
    return [ending, "enter"];
  }

  /** How the other screen ends it in the same instant, if it does. A lone question's last key may change its answer. */
  rival(ending) {
    if ((this.#isLone && ending === "submitted") || !this.#random.chance(0.3)) return [];
    const submits = !this.#isLone && this.#random.chance(0.7);
    return {
      screen: OTHER[this.screen],
      page: submits ? this.#questions.length : 0,
      keys: (submits ? ["enter"] : ["esc", "esc"]).map(bytesOfKey),
      expected: this.result(submits ? "submitted" : "declined"),
    };
  }

  #answerSlot(page) {
    return `${page}:${this.#questions[page].options.length}`;
  }

  /** What the model must read, but for `guidance`. */
  result(ending) {
    const answers = this.#questions.flatMap(({ tab, options, multiSelect, secret }, page) => {
      const chosen = this.#chosen[page];
      if (secret && ending !== "submitted") return [];
      if (chosen.size === 0) return ending === "submitted" ? { tab, skipped: true } : [];
      const picked = options.flatMap(({ label }, row) =>
        chosen.has(row) ? [[label, this.#saved.get(`${page}:${row}`)]] : [],
      );
      const labels = picked.map(([label]) => label);
      const notes = picked.filter(([, note]) => note);
      return {
        tab,
        ...(labels.length > 0 && (multiSelect ? { answers: labels } : { answer: labels[0] })),
        ...(chosen.has(options.length) && { custom: this.#saved.get(this.#answerSlot(page)) }),
        ...(notes.length > 0 && { notes: Object.fromEntries(notes) }),
      };
    });
    return {
      cancelled: ending === "declined",
      ...(ending === "redirected" && { chatRedirect: true, about: this.#questions[0].tab }),
      answers,
      ...(this.#saved.has("message") && { message: this.#saved.get("message") }),
    };
  }
}

/** Each of `endings` ends the questionnaire. Pressing the first's key again is harmless, as it must be after a warning. */
export function makeScript(number, random) {
  const call = makeCall(number, random);
  const asking = planAsking(random);
  const person = new Person(call, asking.takesLateAnswer, random);
  for (let acts = 1 + random.below(8); acts > 0; acts--) person.act();
  const [ending, lastKey] = person.finish();
  const own = { screen: person.screen, keys: [bytesOfKey(lastKey)], expected: person.result(ending) };
  planJoins(asking, person.turns, random);
  return { call, ...asking, turns: person.turns, endings: [own, person.rival(ending)].flat() };
}
