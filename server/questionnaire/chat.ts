// "Chat about this", and the way back from it.
import { imageRemovals, perform, withEdits } from "../../protocol/answers/gestures.ts";
import { chatRow, MESSAGE_SLOT, pagesOf, reviewPage } from "../../protocol/answers/sheet.ts";
import { offers } from "../../protocol/omissions.ts";
import { visit } from "./navigation.ts";
import { type Questionnaire, recommendedRows, withPlace } from "./state.ts";

export const offersChat = ({ call }: Questionnaire): boolean => offers(call.questions[0], "chat");

/** `hasPoint` says that the message was typed on the chat row just now. */
export function redirect(questionnaire: Questionnaire, hasPoint = false): Questionnaire {
  if (!offersChat(questionnaire)) return questionnaire;
  const chat = { page: questionnaire.place.page, hasPoint: hasPoint || questionnaire.chat?.hasPoint === true };
  return { ...questionnaire, ending: "redirected", chat };
}

function withoutMessage(questionnaire: Questionnaire): Questionnaire {
  const removals = imageRemovals(questionnaire, reviewPage(questionnaire.call));
  return perform(withEdits(questionnaire, removals), { kind: "write", slot: MESSAGE_SLOT, text: "" });
}

/**
 * The questionnaire after a chat. It keeps its answers, but loses the point that was talked over. The cursor leaves the
 * chat row, so that Enter does not ask for the chat again.
 */
export function afterChat(questionnaire: Questionnaire): Questionnaire {
  const { chat, place } = questionnaire;
  const pages = pagesOf(questionnaire);
  const cursors = place.cursors.map((cursor, at) => {
    const { question, reply } = pages[at] ?? {};
    return question && cursor === chatRow(question)
      ? (reply?.selected[0] ?? recommendedRows(question)[0] ?? 0)
      : cursor;
  });
  const rest = withPlace(chat?.hasPoint ? withoutMessage(questionnaire) : questionnaire, { cursors });
  return visit({ ...rest, chat: undefined }, chat?.page ?? place.page);
}
