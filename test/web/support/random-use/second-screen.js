// The asking host as the second screen. It sends only the intents of docs/protocol.md, and never submits.
import { kindOf } from "./questions.js";

/** A `save` that meets another screen's text opens the editor again, and that screen may write once more meanwhile. */
const MOST_SAVES = 3;

export class SecondScreen {
  #host;
  #questions;
  #words;
  #choices;
  /** Drafts are not echoed, so the host keeps the text of its editor. */
  #typed;

  constructor(host, questions, { words, choices }) {
    this.#host = host;
    this.#questions = questions;
    this.#words = words;
    this.#choices = choices;
  }

  get hasEditor() {
    return Boolean(this.#host.view?.editor);
  }

  /** Saving the own answer to a lone question would submit it. */
  get maySave() {
    const { editor } = this.#host.view ?? {};
    return Boolean(editor) && !editor.secret && !(this.#questions.length === 1 && editor.field === "custom");
  }

  /** The page that it is on, and the labels that are selected there. */
  get shown() {
    const { page, rows = [] } = this.#host.view ?? {};
    return { page, selected: rows.filter(({ selected }) => selected).map(({ label }) => label) };
  }

  /** A view that is opened again may number its editors anew. */
  forgetEditor() {
    this.#typed = undefined;
  }

  /** Resolves with whether the option was selected. In a multi-select, it is toggled. */
  async pick(page, label) {
    if (!(await this.#goToRow(page, (row) => row.label === label))) return false;
    this.#choices.shownOnSecondScreen(this.shown);
    if (!(await this.#send({ kind: "select" }))) return false;
    this.#choices.pickedOnSecondScreen(page, label);
    if (this.hasEditor) await this.#send({ kind: "leave" });
    return true;
  }

  /** Resolves with whether the field's editor is open. */
  async open({ kind, page, row }) {
    if (kind === "message") {
      await this.#closeEditor();
      await this.#send({ kind: "message" });
    } else if (await this.#goToRow(page, (each) => (kind === "note" ? each.label === row : each.kind === "custom"))) {
      this.#choices.touchedOnSecondScreen(page);
      if (!this.hasEditor) await this.#send({ kind: kind === "note" ? "note" : "select" });
    } else return false;
    return this.#host.view?.editor?.field === kind;
  }

  async type(text, { replaces }) {
    const before = this.#text();
    await this.#put("draft", replaces ? text : `${before} ${text}`);
  }

  /** Presses Enter. */
  async save() {
    for (let saves = 0; saves < MOST_SAVES && this.maySave; saves++) {
      const { page } = this.#host.view;
      await this.#put("save", this.#text());
      if (this.#host.view?.page !== page) return;
    }
  }

  async leave() {
    await this.#send({ kind: "leave" });
  }

  /** Where the editor holds two texts with the same words, the person takes out the repeats. */
  #text() {
    const { id, text = "" } = this.#host.view?.editor ?? {};
    return this.#words.withoutRepeats(this.#typed?.id === id ? this.#typed.text : text);
  }

  async #put(kind, text) {
    const { page, editor } = this.#host.view ?? {};
    if (!editor) return;
    const before = this.#text();
    if (editor.field !== "message") this.#choices.touchedOnSecondScreen(page);
    if (!(await this.#send({ kind, editor: editor.id, text }))) return;
    if (kind === "draft") this.#typed = { id: editor.id, text };
    this.#words.edited(before, text, { reachedSidecar: true });
  }

  async #closeEditor() {
    if (this.hasEditor) await this.leave();
  }

  async #goToRow(page, matches) {
    const isThere = () => this.#host.view?.page === page;
    const isText = kindOf(this.#questions[page]) === "text";
    if (!isThere() || !isText) await this.#closeEditor();
    if (!isThere()) await this.#send({ kind: "goTo", page });
    const row = isThere() && this.#host.view.rows.find(matches);
    if (!row) return false;
    return isText || (!this.hasEditor && this.#send({ kind: "focus", row: row.id }));
  }

  /** Resolves with false if the questionnaire has ended. */
  async #send(intent) {
    const { id } = this.#host;
    if (!id) return false;
    try {
      await this.#host.request("intent", { id, intent });
    } catch (error) {
      if (this.#host.view) throw error;
      return false;
    }
    const { editor } = this.#host.view ?? {};
    if (editor?.id !== this.#typed?.id) this.forgetEditor();
    this.#words.allowRepeatsIn(editor?.text ?? "");
    return true;
  }
}
