// "Chat about this", and the way back from it.
import { offers } from "../../protocol/omissions.ts";
import { begin } from "./begin.ts";
import { visit } from "./navigation.ts";
import { chatRow, pagesOf, type Questionnaire, update } from "./state.ts";

export const offersChat = ({ call }: Questionnaire): boolean => offers(call.questions[0], "chat");

/** `hasPoint` says that the message was typed on the chat row just now. */
export function redirect(questionnaire: Questionnaire, hasPoint = false): Questionnaire {
  if (!offersChat(questionnaire)) return questionnaire;
  const { page, chat } = questionnaire.state;
  return update(questionnaire, { ending: "redirected", chat: { page, hasPoint: hasPoint || chat?.hasPoint === true } });
}

/** The answers stay. The point has been talked over, and an Enter must not ask for the chat again. */
export function afterChat(questionnaire: Questionnaire): Questionnaire {
  const { call, state } = questionnaire;
  const fresh = begin(call).state.replies;
  const replies = pagesOf(questionnaire).map(({ question, reply }, page) =>
    reply.cursor === chatRow(question) ? { ...reply, cursor: reply.selected[0] ?? fresh[page]?.cursor ?? 0 } : reply,
  );
  const point = state.chat?.hasPoint && { message: "", images: undefined };
  return visit(update(questionnaire, { replies, ...point, chat: undefined }), state.chat?.page ?? state.page);
}
