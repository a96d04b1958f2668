// Which radio button must be checked. Where two screens may have crossed, either may win, and nothing is expected.
import { kindOf, OWN_ROW } from "./questions.js";

export const checkedIn = ({ rows }) => rows.filter(({ isChecked }) => isChecked).map(({ label }) => label);

const inWords = (labels) => (labels.length > 0 ? `“${labels.join("”, “")}”` : "nothing");

export class Choices {
  #questions;
  #report;

  constructor(questions, report) {
    this.#report = report;
    this.#questions = questions.map((question) => ({
      isSingle: kindOf(question) === "single",
      everChecked: new Set(),
      changedBy: new Set(),
      /** The second screen's last change, and the tabs that are known to have it: `{label?, seenBy}`. */
      elsewhere: undefined,
      /** The choice that must hold: `{label, tab?, onlyWhileOffline?}`. One of the second screen has no tab. */
      standing: undefined,
    }));
  }

  /** Whether a choice in this tab can't be overtaken by a change that the tab has yet to hear of. */
  isUpToDate(tab, page) {
    const { changedBy, elsewhere } = this.#questions[page];
    return [...changedBy].every((each) => each === tab) && (!elsewhere || elsewhere.seenBy.has(tab));
  }

  tapped(tab, page, label, { isOffline }) {
    this.touched(tab, page);
    const question = this.#questions[page];
    question.everChecked.add(label);
    if (this.isUpToDate(tab, page)) question.standing = { label, tab };
    else if (isOffline && tab.isCut) question.standing = { label, tab, onlyWhileOffline: true };
  }

  /** The tab did something that may change the choice, such as typing an own answer. */
  touched(tab, page) {
    this.#questions[page].changedBy.add(tab);
    this.#questions[page].standing = undefined;
  }

  noted(tab, page, label) {
    const { standing, everChecked } = this.#questions[page];
    everChecked.add(label);
    if (standing?.tab !== tab || standing.label !== label) this.touched(tab, page);
  }

  touchedOnSecondScreen(page) {
    Object.assign(this.#questions[page], { elsewhere: { seenBy: new Set() }, standing: undefined });
  }

  /** A tab's edit may name an earlier choice as the one that it replaces, so only a first-time choice is sure to hold. */
  pickedOnSecondScreen(page, label) {
    this.touchedOnSecondScreen(page);
    const question = this.#questions[page];
    if (!question.isSingle || question.everChecked.has(label)) return;
    question.everChecked.add(label);
    question.elsewhere.label = label;
    question.standing = { label };
  }

  neverChecked(page, labels) {
    return labels.filter((label) => !this.#questions[page].everChecked.has(label));
  }

  shownInTab(tab, { cards }) {
    for (const [page, question] of this.#questions.entries()) {
      const { standing, elsewhere, everChecked } = question;
      const checked = checkedIn(cards[page]);
      for (const label of checked) everChecked.add(label);
      if (checked.includes(elsewhere?.label)) elsewhere.seenBy.add(tab);
      if (standing?.tab !== tab) continue;
      if (standing.onlyWhileOffline && !tab.isCut) {
        question.standing = undefined;
        continue;
      }
      const holds = checked.includes(standing.label);
      if (!holds)
        this.#report(
          "A tapped radio is not checked",
          `“${standing.label}” was tapped; ${inWords(checked)} is checked.`,
        );
      // An own answer with no text is no answer, so its row need not stay checked.
      if (!holds || standing.label === OWN_ROW) question.standing = undefined;
    }
  }

  shownOnSecondScreen({ page, selected }) {
    const question = this.#questions[page];
    if (!question) return;
    for (const label of selected) question.everChecked.add(label);
    const { standing } = question;
    if (!standing || standing.tab || selected.includes(standing.label)) return;
    this.#report(
      "An older choice replaced a newer one",
      `The second screen picked “${standing.label}” last, and now has ${inWords(selected)}.`,
    );
    question.standing = undefined;
  }

  /** The result of a Submit has these labels for each question. */
  sent(picked) {
    for (const [page, selected] of picked.entries()) this.shownOnSecondScreen({ page, selected });
  }
}
