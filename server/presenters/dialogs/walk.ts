// Which dialog comes next. Pure.
import { isTextQuestion, pageAt } from "../../questionnaire/state.ts";
import { slotLabel } from "../../questionnaire/wording.ts";
import { heading, type Situation } from "../dialog-text.ts";
import { type Place, type Prompt, take, textBox } from "./prompt.ts";
import { customBox, multiPick, noteBox, questionList, typedPick } from "./question.ts";
import { review } from "./review.ts";

export function promptAt({ questionnaire, surroundings, abilities }: Situation, place: Place): Prompt {
  const situation = { questionnaire, surroundings, abilities };
  if (place.kind === "text") {
    const top = heading(situation, slotLabel(questionnaire, place.slot), []);
    return textBox(situation, place.slot, top, (_, steps) => take(...steps));
  }
  const page = pageAt(questionnaire);
  if (!page) return review(situation);
  const at = { ...situation, ...page, page: questionnaire.state.page };
  switch (place.kind) {
    case "list":
      return questionList(at, place.active);
    case "custom":
      return customBox(at, place.from);
    case "notes":
      return noteBox(at, place.rows);
    case "page":
      if (isTextQuestion(page.question)) return customBox(at, "list");
      if (page.question.multiSelect && abilities.multiPick) return multiPick(at);
      // Typing again would replace an earlier answer that the text box can't show; the list shows it.
      return page.question.multiSelect && page.reply.selected.length === 0 ? typedPick(at) : questionList(at);
  }
}
