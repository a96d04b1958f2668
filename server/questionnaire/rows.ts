import { CHAT_LABEL, CUSTOM_LABEL } from "../../protocol/call/labels.ts";
import { cleanLine, cleanText } from "../../protocol/clean-text.ts";
import { defined } from "../../protocol/plain-data.ts";
import { choicesIn, notesIn } from "../../protocol/result/summary.ts";
import type { Option } from "../../protocol/schemas/call.ts";
import type { Row } from "../../protocol/schemas/view.ts";
import { REVIEW_ROW_ACTIONS, rowActions } from "./actions.ts";
import { answerOf } from "./details.ts";
import { shownImages } from "./images.ts";
import { memoize } from "./memoize.ts";
import { rowsMatching } from "./navigation.ts";
import {
  asksWhat,
  chatRow,
  hasChoice,
  hasNumbers,
  isAnswered,
  offersMessage,
  type Page,
  pagesOf,
  type Questionnaire,
  reviewPage,
} from "./state.ts";
import { allUnsent, type Unsent, unsentMessage, unsentOn } from "./unsent.ts";
import {
  cleanOptional,
  effectOf,
  MESSAGE_LABEL,
  SECRET_LOST,
  shownLabel,
  unsentMark,
  unsentSummary,
} from "./wording.ts";

const optionText = (option: Option): Pick<Row, "label" | "recommended" | "description" | "effect" | "preview"> =>
  memoize(option, [], () => ({
    label: shownLabel(option),
    recommended: option.recommended,
    description: cleanOptional(option.description),
    effect: effectOf(option),
    preview: cleanOptional(option.preview),
  }));

const marksOf = (unsent: Unsent[]): string | undefined => unsent.map(unsentMark).join("; ") || undefined;

function questionRow({ call, state }: Questionnaire, page: Page, id: number, unsent: Unsent[], explains: boolean): Row {
  const { question, reply } = page;
  const isNumbered = hasNumbers(question);
  const actions = rowActions(call, page, id, explains);
  if (id === chatRow(question)) return { id, kind: "chat", label: CHAT_LABEL, actions };
  const common = {
    id,
    number: isNumbered ? id + 1 : undefined,
    selected: reply.selected.includes(id),
    note: cleanOptional(reply.notes[id]),
    warning: marksOf(unsent.filter(({ slot }) => slot.row === id)),
    actions,
  };
  const option = question.options[id];
  if (!option) return defined({ ...common, kind: "custom", label: CUSTOM_LABEL, text: cleanOptional(reply.custom) });
  const latest = state.explanations.findLast(({ page, row }) => page === state.page && row === id);
  const explanation = latest && {
    status: latest.status,
    request: cleanText(latest.request),
    text: cleanText(latest.text),
  };
  const wantsNote = (asksWhat(question, id) && !common.note) || undefined;
  return defined({ ...common, kind: "option", ...optionText(option), wantsNote, explanation });
}

export function questionRows(questionnaire: Questionnaire, page: Page, explains: boolean): Row[] {
  const { filter, explanations } = questionnaire.state;
  const { selected, custom, notes } = page.reply;
  // Compared as text, because the drafts are new with each key that is typed.
  const unsent = unsentOn(questionnaire, questionnaire.state.page);
  const inputs = [selected, custom, notes, filter, explanations, explains, page.question.omit, JSON.stringify(unsent)];
  return memoize(page.question.options, inputs, () =>
    rowsMatching(page.question, filter).map((id) => questionRow(questionnaire, page, id, unsent, explains)),
  );
}

function answerRow(questionnaire: Questionnaire, page: Page, id: number): Row {
  const { question, reply } = page;
  const answer = answerOf(page);
  const answered = isAnswered(reply);
  const effects = reply.selected.flatMap((row) => {
    const option = question.options[row];
    return (option && effectOf(option)) ?? [];
  });
  const unsent = unsentSummary(questionnaire, unsentOn(questionnaire, id));
  const unanswered = question.allowSkip ? "Not answered: it will be skipped" : "Not answered, and required";
  return defined({
    id,
    kind: "answer",
    label: cleanLine(question.tab),
    number: id + 1,
    selected: answered,
    description: cleanText(question.question),
    images: shownImages(reply.images),
    text: hasChoice(reply) ? choicesIn(answer) : undefined,
    note: notesIn(answer).join("\n") || undefined,
    effect: effects.join("; ") || undefined,
    warning: [unsent, reply.secretLost ? SECRET_LOST : !answered && unanswered].filter(Boolean).join(". ") || undefined,
    actions: REVIEW_ROW_ACTIONS,
  });
}

const messageRow = (questionnaire: Questionnaire): Row =>
  defined({
    id: reviewPage(questionnaire.call),
    kind: "message",
    label: MESSAGE_LABEL,
    text: cleanOptional(questionnaire.state.message),
    images: shownImages(questionnaire.state.images),
    warning: marksOf(unsentMessage(questionnaire)),
    actions: REVIEW_ROW_ACTIONS,
  });

export function reviewRows(questionnaire: Questionnaire): Row[] {
  const { call, state } = questionnaire;
  return memoize(
    call.questions,
    [state.replies, state.message, state.images, JSON.stringify(allUnsent(questionnaire))],
    () => [
      ...pagesOf(questionnaire).map((page, index) => answerRow(questionnaire, page, index)),
      ...(offersMessage(call) ? [messageRow(questionnaire)] : []),
    ],
  );
}
