// Which dialog comes next. Pure.

import { customSlot, isAnswered, isTextQuestion, offersCustom, textIn } from "../../../protocol/answers/sheet.ts";
import { slotLabel } from "../../../protocol/answers/words.ts";
import { openPage } from "../../questionnaire/state.ts";
import { type AtQuestion, heading, type PromptSource } from "../dialog-text.ts";
import { boxText, type DialogPosition, type Prompt, textBox } from "./prompt.ts";
import { afterDismissedNote, customBox, multiPick, noteBox, onlyToRead, questionList, typedPick } from "./question.ts";
import { noteList, otherEnding, review, toReview } from "./review.ts";

/** Only a list has room for the buttons that a chat needs, but only a box can offer the text that its asker gave. */
function firstInChat(at: AtQuestion): Prompt {
  const { question, page, reply, questionnaire, opening } = at;
  if (question.readOnly) return onlyToRead(at);
  const slot = customSlot(question, page);
  const text = isTextQuestion(question) && !isAnswered(reply) && boxText(questionnaire, slot);
  return text && opening && text === textIn(opening.answers, slot) ? customBox(at, "list") : questionList(at);
}

export function promptAt(source: PromptSource, position: DialogPosition): Prompt {
  const { questionnaire, presenter } = source;
  if (position.kind === "text") {
    const top = heading(source, slotLabel(questionnaire.call, position.slot), { isOurs: true });
    return textBox(source, position.slot, top, (_, steps) => toReview(source, ...steps));
  }
  if (position.kind === "noteList") return noteList(source);
  if (position.kind === "confirm")
    return position.ending === "submitted" ? review(source) : otherEnding(source, position.ending);
  const page = openPage(questionnaire);
  if (!page) return review(source);
  const { place } = questionnaire;
  const isOpening =
    (position.kind === "page" || (position.kind === "list" && presenter.confirmsSubmit)) &&
    place.page === 0 &&
    !place.revising;
  const at = { ...source, ...page, page: place.page, isOpening };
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
      if (presenter.confirmsSubmit) return firstInChat(at);
      if (isTextQuestion(page.question)) return customBox(at, "list");
      if (page.question.multiSelect && presenter.multiPick) return multiPick(at);
      // A box that takes numbers too would show a secret, and would take text that the asker can't use.
      if (page.question.secret || !offersCustom(page.question)) return questionList(at);
      // Typing again would replace an earlier answer that the text box can't show; the list shows it.
      return page.question.multiSelect && page.reply.selected.length === 0 ? typedPick(at) : questionList(at);
  }
}
