import { perform } from "../../protocol/answers/gestures.ts";
import { offersField, offersRow } from "../../protocol/answers/sheet.ts";
import { OMISSIONS } from "../../protocol/omissions.ts";
import { type Questionnaire, withPlace } from "./state.ts";

/**
 * Marks each question with what its asker omits, so that the journal keeps it too. Names that this release does not
 * know are dropped. A saved state may have stood on a row or in an editor that is now gone.
 */
export function omitting(before: Questionnaire, names: string[] | undefined): Questionnaire {
  const omit = OMISSIONS.filter((name) => names?.includes(name));
  if (omit.length === 0) return before;
  const call = { ...before.call, questions: before.call.questions.map((question) => ({ ...question, omit })) };
  const isThere = (row: number, page: number): boolean => !call.questions[page] || offersRow(call.questions[page], row);
  const { editor, cursors } = before.place;
  const staysOpen = editor && offersField(call, editor) && !(editor.chats && omit.includes("chat"));
  const choices = before.answers.replies.flatMap(({ selected: rows }, page) =>
    rows.every((row) => isThere(row, page)) ? [] : [{ kind: "choose", page, rows } as const],
  );
  return withPlace(perform({ ...before, call }, ...choices), {
    editor: staysOpen ? editor : undefined,
    cursors: cursors.map((row, page) => (isThere(row, page) ? row : 0)),
  });
}
