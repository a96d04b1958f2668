// The view for a screen that shows every question at once: Review, with each question beside it.
import { defined } from "../../protocol/plain-data.ts";
import type { Row, ShownQuestion, View } from "../../protocol/schemas/view.ts";
import { clearAction } from "./actions.ts";
import { asSubmitted } from "./all-questions.ts";
import { draftIn } from "./choices.ts";
import { shownImages } from "./images.ts";
import { hasSameAnswers } from "./places.ts";
import { questionRows } from "./rows.ts";
import {
  isMissing,
  offersNone,
  type Page,
  pageCount,
  pagesOf,
  type Questionnaire,
  reviewPage,
  update,
} from "./state.ts";
import { type AskStatus, textOf, viewOf } from "./view.ts";
import {
  cleanOptional,
  placeholderOf,
  quotedFromElsewhere,
  SECRET_LOST,
  secretWarning,
  timeoutOutcome,
} from "./wording.ts";

function withRequest(questionnaire: Questionnaire, row: Row): Row {
  const request = cleanOptional(
    draftIn(questionnaire, { field: "explain", page: questionnaire.state.page, row: row.id }),
  );
  return request ? { ...row, request } : row;
}

function shownQuestion(questionnaire: Questionnaire, page: Page, status: AskStatus, explains: boolean): ShownQuestion {
  const { question, reply } = page;
  const why = reply.secretLost ? SECRET_LOST : "This question is required.";
  return defined({
    ...textOf(question).heading,
    secret: question.secret,
    secretWarning: secretWarning(question, status),
    placeholder: placeholderOf(page),
    rows: questionRows(questionnaire, page, explains).map((row) => withRequest(questionnaire, row)),
    none: offersNone(page) ? reply.none : undefined,
    images: shownImages(reply.images),
    missing: isMissing(page) ? why : undefined,
    actions: clearAction(page),
  });
}

/** The screen shows drafts as answers, and a time-out sends none. */
function outcomeOf(open: Questionnaire, saved: Questionnaire, status: AskStatus): string {
  const outcome = timeoutOutcome(update(open, { page: pageCount(open.call) - 1 }), status);
  return hasSameAnswers(open.state, saved.state) ? outcome : `Only Submit sends your draft. ${outcome}`;
}

export function allQuestionsViewOf(open: Questionnaire, status: AskStatus, explains: boolean): View {
  const saved = update(asSubmitted(open), { filter: "" });
  const questions = pagesOf(saved).map((each, page) => shownQuestion(update(saved, { page }), each, status, explains));
  return defined({
    ...viewOf(update(saved, { page: reviewPage(saved.call) }), status, explains),
    callDescription: cleanOptional(saved.call.description),
    timeoutOutcome: status.countdown && outcomeOf(open, saved, status),
    questions,
    typedElsewhere: quotedFromElsewhere(open),
  });
}
