// Which dialog comes next. Pure.
import { isTextQuestion, offersCustom, pageAt } from "../../questionnaire/state.ts";
import { slotLabel } from "../../questionnaire/wording.ts";
import { heading, type PromptSource } from "../dialog-text.ts";
import { type DialogPosition, type Prompt, take, textBox } from "./prompt.ts";
import { afterDismissedNote, customBox, multiPick, noteBox, questionList, typedPick } from "./question.ts";
import { noteList, review } from "./review.ts";

export function promptAt(source: PromptSource, position: DialogPosition): Prompt {
  const { questionnaire, presenter } = source;
  if (position.kind === "text") {
    const top = heading(source, slotLabel(questionnaire, position.slot));
    return textBox(source, position.slot, top, (_, steps) => take(...steps));
  }
  if (position.kind === "noteList") return noteList(source);
  const page = pageAt(questionnaire);
  if (!page) return review(source);
  const { state } = questionnaire;
  const isOpening = position.kind === "page" && state.page === 0 && !state.revising;
  const at = { ...source, ...page, page: state.page, isOpening };
  switch (position.kind) {
    case "list":
      return questionList(at, position.active);
    case "custom":
      return customBox(at, position.from);
    case "notes":
      return noteBox(at, position.rows);
    case "noteDismissed":
      return afterDismissedNote(at, position.row);
    case "page":
      if (isTextQuestion(page.question)) return customBox(at, "list");
      if (page.question.multiSelect && presenter.multiPick) return multiPick(at);
      // A box that takes numbers too would show a secret, and would take text that the asker can't use.
      if (page.question.secret || !offersCustom(page.question)) return questionList(at);
      // Typing again would replace an earlier answer that the text box can't show; the list shows it.
      return page.question.multiSelect && page.reply.selected.length === 0 ? typedPick(at) : questionList(at);
  }
}
