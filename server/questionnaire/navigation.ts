import { withEdits } from "../../protocol/answers/gestures.ts";
import {
  chatRow,
  customRow,
  customSlot,
  isAnswered,
  isMissing,
  isSameSlot,
  isTextQuestion,
  offersMessage,
  offersRow,
  pagesOf,
  reviewPage,
} from "../../protocol/answers/sheet.ts";
import { optionsMatching } from "../../protocol/call/naming.ts";
import type { Question } from "../../protocol/schemas/call.ts";
import { stepped } from "../../protocol/view.ts";
import { closeEditor, openEditor } from "./editor.ts";
import { cursorOf, openPage, pageCount, type Questionnaire, withPlace } from "./state.ts";

const withCursor = (questionnaire: Questionnaire, page: number, row: number): Questionnaire =>
  withPlace(questionnaire, { cursors: questionnaire.place.cursors.with(page, row) });

/** Opens a page, whatever is required. A text question that wants an answer opens in its editor. */
export function visit(before: Questionnaire, page: number, revising = false): Questionnaire {
  const questionnaire = withPlace(closeEditor(before), { page, revising, filter: "" });
  const { question, reply } = openPage(questionnaire) ?? {};
  if (!question || !reply || !isTextQuestion(question)) return questionnaire;
  const slot = customSlot(question, page);
  if (isAnswered(reply) && !revising && !isSameSlot(before.answers.unfinished, slot)) return questionnaire;
  return openEditor(withCursor(questionnaire, page, slot.row), slot);
}

/** Going forward stops at the first required question on the way that has no answer. */
export function goTo(questionnaire: Questionnaire, page: number): Questionnaire {
  const from = questionnaire.place.page;
  if (page === from || page < 0 || page >= pageCount(questionnaire.call)) return questionnaire;
  const blocker = pagesOf(questionnaire).findIndex((each, index) => index >= from && index < page && isMissing(each));
  if (blocker < 0) return visit(questionnaire, page);
  return withPlace(blocker === from ? questionnaire : visit(questionnaire, blocker), { notice: "required" });
}

export function turn(questionnaire: Questionnaire, by: number, wrap: boolean): Questionnaire {
  const { call, place } = questionnaire;
  const page = stepped(place.page, by, pageCount(call), wrap);
  return by < 0 && page !== place.page ? visit(questionnaire, page) : goTo(questionnaire, page);
}

export function submit(questionnaire: Questionnaire): Questionnaire {
  const { call, place } = questionnaire;
  const missing = pagesOf(questionnaire).findIndex(isMissing);
  if (missing >= 0) return withPlace(withCursor(questionnaire, reviewPage(call), missing), { notice: "required" });
  if (place.change === "unseen") return withPlace(questionnaire, { change: "told" });
  return { ...questionnaire, ending: "submitted" };
}

/** To the next unanswered question, then to Review. From Review, or a lone question, it submits. */
export function advance(before: Questionnaire): Questionnaire {
  const { call, place, answers } = before;
  // Confirming the page also finishes a text that another screen's box still has open.
  const slot = answers.unfinished;
  const questionnaire = slot?.page === place.page ? withEdits(before, [{ kind: "finish", slot }]) : before;
  if (pageCount(call) === 1 || place.page === reviewPage(call)) return submit(questionnaire);
  const page = openPage(questionnaire);
  if (page && isMissing(page)) return withPlace(questionnaire, { notice: "required" });
  const next = pagesOf(questionnaire).findIndex(
    ({ reply }, index) => index > place.page && (!isAnswered(reply) || reply.secretLost),
  );
  return visit(questionnaire, next < 0 || place.revising ? reviewPage(call) : next);
}

const builtInRows = (question: Question): number[] =>
  [customRow(question), chatRow(question)].filter((row) => offersRow(question, row));

/** No option matches, and there is no built-in row for the cursor to rest on. */
export const leavesNoRow = (question: Question, filter: string): boolean =>
  builtInRows(question).length === 0 && optionsMatching(question, filter).length === 0;

/** The options that match, then the built-in rows. A view is never empty, so a filter that leaves no row hides none. */
export const rowsMatching = (question: Question, filter: string): number[] => [
  ...optionsMatching(question, leavesNoRow(question, filter) ? "" : filter),
  ...builtInRows(question),
];

function visibleRows({ call, place }: Questionnaire): number[] {
  const question = call.questions[place.page];
  if (question) return rowsMatching(question, place.filter);
  return [...call.questions.keys(), ...(offersMessage(call) ? [reviewPage(call)] : [])];
}

export function focus(questionnaire: Questionnaire, row: number | undefined): Questionnaire {
  if (row === undefined || !visibleRows(questionnaire).includes(row)) return questionnaire;
  return withCursor(questionnaire, questionnaire.place.page, row);
}

export function move(questionnaire: Questionnaire, by: number, wrap: boolean): Questionnaire {
  const rows = visibleRows(questionnaire);
  return focus(questionnaire, rows[stepped(rows.indexOf(cursorOf(questionnaire)), by, rows.length, wrap)]);
}

/** The cursor goes to the first match, so that Enter picks what was searched for. */
export function setFilter(questionnaire: Questionnaire, filter: string): Questionnaire {
  if (filter === questionnaire.place.filter) return questionnaire;
  const filtered = withPlace(questionnaire, { filter });
  const page = openPage(questionnaire);
  const matchedNothing = page && optionsMatching(page.question, questionnaire.place.filter).length === 0;
  return filter || matchedNothing ? focus(filtered, visibleRows(filtered)[0]) : filtered;
}
