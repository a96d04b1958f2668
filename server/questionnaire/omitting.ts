import { OMISSIONS } from "../../protocol/omissions.ts";
import { offersField, offersRow, pagesOf, type Questionnaire, update } from "./state.ts";

/**
 * Marks each question with what its asker omits, so that the journal keeps it too. Names that this release does not
 * know are dropped. A saved state may have stood on a row or in an editor that is now gone.
 */
export function omitting(before: Questionnaire, names: string[] | undefined): Questionnaire {
  const omit = OMISSIONS.filter((name) => names?.includes(name));
  if (omit.length === 0) return before;
  const call = { ...before.call, questions: before.call.questions.map((question) => ({ ...question, omit })) };
  const questionnaire = { call, state: before.state };
  const { editor } = before.state;
  const staysOpen = editor && offersField(call, editor) && !(editor.chats && omit.includes("chat"));
  return update(questionnaire, {
    editor: staysOpen ? editor : undefined,
    replies: pagesOf(questionnaire).map(({ question, reply }) => ({
      ...reply,
      cursor: offersRow(question, reply.cursor) ? reply.cursor : 0,
      selected: reply.selected.filter((row) => offersRow(question, row)),
    })),
  });
}
