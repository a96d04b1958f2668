import type { Question } from "../../protocol/schemas/call.ts";
import { stepped } from "../../protocol/view.ts";
import { textIn } from "./choices.ts";
import {
  chatRow,
  customRow,
  customSlot,
  isAnswered,
  isMissing,
  isTextQuestion,
  offersMessage,
  offersRow,
  pageAt,
  pageCount,
  pagesOf,
  type Questionnaire,
  reviewPage,
  update,
  updateReply,
} from "./state.ts";
import type { OpenEditor } from "./state-schema.ts";

export function openEditor(questionnaire: Questionnaire, slot: Omit<OpenEditor, "text">): Questionnaire {
  const editor = { ...slot, text: slot.phrase?.text ?? textIn(questionnaire, slot), meanwhile: undefined };
  return update(questionnaire, { editor, editorsOpened: questionnaire.state.editorsOpened + 1 });
}

/** Opens a page, whatever is required. A text question that wants an answer opens in its editor. */
export function visit(before: Questionnaire, page: number, revising = false): Questionnaire {
  const questionnaire = update(before, { page, revising, editor: undefined, filter: "" });
  const { question, reply } = pageAt(questionnaire) ?? {};
  if (!question || !reply || !isTextQuestion(question) || (isAnswered(reply) && !revising)) return questionnaire;
  const slot = customSlot(question, page);
  return openEditor(updateReply(questionnaire, page, { cursor: slot.row }), slot);
}

/** Going forward stops at the first required question on the way that has no answer. */
export function goTo(questionnaire: Questionnaire, page: number): Questionnaire {
  const from = questionnaire.state.page;
  if (page === from || page < 0 || page >= pageCount(questionnaire.call)) return questionnaire;
  const blocker = pagesOf(questionnaire).findIndex((each, index) => index >= from && index < page && isMissing(each));
  if (blocker < 0) return visit(questionnaire, page);
  return update(blocker === from ? questionnaire : visit(questionnaire, blocker), { notice: "required" });
}

export function turn(questionnaire: Questionnaire, by: number, wrap: boolean): Questionnaire {
  const { call, state } = questionnaire;
  const page = stepped(state.page, by, pageCount(call), wrap);
  return by < 0 && page !== state.page ? visit(questionnaire, page) : goTo(questionnaire, page);
}

export function submit(questionnaire: Questionnaire): Questionnaire {
  const missing = pagesOf(questionnaire).findIndex(isMissing);
  if (missing >= 0) return update(questionnaire, { notice: "required", reviewCursor: missing });
  return update(questionnaire, questionnaire.state.change === "unseen" ? { change: "told" } : { ending: "submitted" });
}

/** To the next unanswered question, then to Review. From Review, or a lone question, it submits. */
export function advance(questionnaire: Questionnaire): Questionnaire {
  const { call, state } = questionnaire;
  if (pageCount(call) === 1 || state.page === reviewPage(call)) return submit(questionnaire);
  const page = pageAt(questionnaire);
  if (page && isMissing(page)) return update(questionnaire, { notice: "required" });
  const next = state.replies.findIndex(
    (reply, index) => index > state.page && (!isAnswered(reply) || reply.secretLost),
  );
  return visit(questionnaire, next < 0 || state.revising ? reviewPage(call) : next);
}

/** Those that hold every word of the filter. */
export function optionsMatching(question: Question, filter: string): number[] {
  const words = filter.toLowerCase().split(/\s+/).filter(Boolean);
  return question.options.flatMap(({ label, description = "" }, row) =>
    words.every((word) => `${label}\n${description}`.toLowerCase().includes(word)) ? [row] : [],
  );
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

function visibleRows(questionnaire: Questionnaire): number[] {
  const { call, state } = questionnaire;
  const page = pageAt(questionnaire);
  if (page) return rowsMatching(page.question, state.filter);
  return [...call.questions.keys(), ...(offersMessage(call) ? [reviewPage(call)] : [])];
}

export const cursorOf = (questionnaire: Questionnaire): number =>
  pageAt(questionnaire)?.reply.cursor ?? questionnaire.state.reviewCursor;

export function focus(questionnaire: Questionnaire, row: number | undefined): Questionnaire {
  if (row === undefined || !visibleRows(questionnaire).includes(row)) return questionnaire;
  return pageAt(questionnaire)
    ? updateReply(questionnaire, questionnaire.state.page, { cursor: row })
    : update(questionnaire, { reviewCursor: row });
}

export function move(questionnaire: Questionnaire, by: number, wrap: boolean): Questionnaire {
  const rows = visibleRows(questionnaire);
  return focus(questionnaire, rows[stepped(rows.indexOf(cursorOf(questionnaire)), by, rows.length, wrap)]);
}

/** The cursor goes to the first match, so that Enter picks what was searched for. */
export function setFilter(questionnaire: Questionnaire, filter: string): Questionnaire {
  if (filter === questionnaire.state.filter) return questionnaire;
  const filtered = update(questionnaire, { filter });
  const page = pageAt(questionnaire);
  const matchedNothing = page && optionsMatching(page.question, questionnaire.state.filter).length === 0;
  return filter || matchedNothing ? focus(filtered, visibleRows(filtered)[0]) : filtered;
}
