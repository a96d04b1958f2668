// The view for a screen that shows every question at once: Review, with each question beside it.
import { sendsTheSame } from "../../protocol/answers/sending.ts";
import { isMissing, offersNone, type Page, pagesOf, reviewPage, textIn } from "../../protocol/answers/sheet.ts";
import { whyMissing } from "../../protocol/answers/words.ts";
import { defined } from "../../protocol/plain-data.ts";
import type { Answers } from "../../protocol/schemas/answers.ts";
import type { Call } from "../../protocol/schemas/call.ts";
import type { Row, ShownQuestion, View } from "../../protocol/schemas/view.ts";
import { clearAction } from "./actions.ts";
import { asShownInBoxes } from "./all-questions.ts";
import { begin } from "./begin.ts";
import { closeEditor } from "./editor.ts";
import { shownImages } from "./images.ts";
import { questionRows } from "./rows.ts";
import { masked } from "./secrets.ts";
import { pageCount, type Questionnaire, withPlace } from "./state.ts";
import { type AskStatus, textOf, viewOf } from "./view.ts";
import {
  cleanOptional,
  noticeOf,
  placeholderOf,
  quotedFromElsewhere,
  secretWarning,
  timeoutOutcome,
} from "./wording.ts";

const blanks = new WeakMap<Call, Answers>();

/** Returns the same object each time, so that a key press does not rebuild the rows. */
function blankOf(call: Call): Answers {
  const blank = blanks.get(call) ?? begin(call).answers;
  blanks.set(call, blank);
  return blank;
}

function withRequest({ answers, place }: Questionnaire, row: Row): Row {
  const request = cleanOptional(textIn(answers, { field: "explain", page: place.page, row: row.id }));
  return request ? { ...row, request } : row;
}

function shownQuestion(questionnaire: Questionnaire, page: Page, status: AskStatus, explains: boolean): ShownQuestion {
  const { question, reply } = page;
  return defined({
    ...textOf(question).heading,
    lastTime: status.lastTimes?.[questionnaire.place.page],
    secret: question.secret,
    secretWarning: secretWarning(question, status),
    placeholder: placeholderOf(page),
    rows: questionRows(questionnaire, page, explains).map((row) => withRequest(questionnaire, row)),
    none: offersNone(question) ? reply.none : undefined,
    images: shownImages(reply.images),
    missing: isMissing(page) ? whyMissing(page) : undefined,
    actions: clearAction(page),
  });
}

/** The screen shows drafts and unfinished text as answers, and a time-out sends neither. */
function outcomeOf(open: Questionnaire, saved: Questionnaire, status: AskStatus): string {
  const outcome = timeoutOutcome(withPlace(open, { page: pageCount(open.call) - 1 }), status);
  return sendsTheSame(open, saved) && !open.answers.unfinished ? outcome : `Only Submit sends your draft. ${outcome}`;
}

/** A screen that `editsAnswers` gets the questions blank, and the answers to draw on them. */
export function allQuestionsViewOf(
  open: Questionnaire,
  status: AskStatus,
  explains: boolean,
  editsAnswers = false,
): View {
  const { call } = open;
  const saved = withPlace(closeEditor(asShownInBoxes(open, editsAnswers)), { filter: "", page: reviewPage(call) });
  const drawn = editsAnswers ? { ...saved, answers: blankOf(call) } : saved;
  return defined({
    ...viewOf(drawn, status, explains),
    ...noticeOf(saved),
    callDescription: cleanOptional(call.description),
    timeoutOutcome: status.countdown && outcomeOf(open, saved, status),
    questions: pagesOf(drawn).map((each, page) => shownQuestion(withPlace(drawn, { page }), each, status, explains)),
    answers: editsAnswers ? masked(open.answers) : undefined,
    typedElsewhere: quotedFromElsewhere(open),
  });
}
