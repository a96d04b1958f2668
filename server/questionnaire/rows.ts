import { answerOf, type Unsent } from "../../protocol/answers/sending.ts";
import {
  asksWhat,
  chatRow,
  customLabelOf,
  hasChoice,
  isAnswered,
  offersMessage,
  type Page,
  pagesOf,
  reviewPage,
} from "../../protocol/answers/sheet.ts";
import { ifUnanswered, MESSAGE_LABEL, unsentMark, unsentSummary } from "../../protocol/answers/words.ts";
import { CHAT_LABEL } from "../../protocol/call/labels.ts";
import { cleanLine, cleanText } from "../../protocol/clean-text.ts";
import { defined } from "../../protocol/plain-data.ts";
import { choicesIn, notesIn } from "../../protocol/result/summary.ts";
import type { Option } from "../../protocol/schemas/call.ts";
import type { Row } from "../../protocol/schemas/view.ts";
import { REVIEW_ROW_ACTIONS, rowActions } from "./actions.ts";
import { shownImages } from "./images.ts";
import { memoize } from "./memoize.ts";
import { rowsMatching } from "./navigation.ts";
import { hasNumbers, type Questionnaire } from "./state.ts";
import { cleanOptional, effectOf, shownLabel, shownText, unsentHere } from "./wording.ts";

const optionText = (option: Option): Pick<Row, "label" | "recommended" | "description" | "effect" | "preview"> =>
  memoize(option, [], () => ({
    label: shownLabel(option),
    recommended: option.recommended,
    description: cleanOptional(option.description),
    effect: effectOf(option),
    preview: cleanOptional(option.preview),
  }));

const marksOf = (unsent: Unsent[]): string | undefined => unsent.map(unsentMark).join("; ") || undefined;

/** Review's page is that of the note to the assistant. */
const unsentOn = (questionnaire: Questionnaire, page: number): Unsent[] =>
  unsentHere(questionnaire).filter(
    ({ slot }) => page === (slot.field === "message" ? reviewPage(questionnaire.call) : slot.page),
  );

/**
 * The key for memoizing rows. It leaves out the drafts' texts, which change with each key press and appear in no row.
 */
const keyOf = (unsent: Unsent[]): string => JSON.stringify(unsent.map(({ slot, cause }) => [slot, cause]));

function questionRow(
  { call, explanations, place }: Questionnaire,
  page: Page,
  id: number,
  unsent: Unsent[],
  explains: boolean,
): Row {
  const { question, reply } = page;
  const isNumbered = hasNumbers(question);
  const actions = rowActions(call, page, id, explains);
  if (id === chatRow(question)) return { id, kind: "chat", label: CHAT_LABEL, actions };
  const [first] = question.options;
  if (question.readOnly && first) return defined({ id, kind: "option", ...optionText(first), actions });
  const common = {
    id,
    number: isNumbered ? id + 1 : undefined,
    selected: reply.selected.includes(id),
    note: shownText(reply.notes[id]),
    warning: marksOf(unsent.filter(({ slot }) => slot.row === id)),
    actions,
  };
  const option = question.options[id];
  if (!option)
    return defined({ ...common, kind: "custom", label: customLabelOf(question), text: shownText(reply.custom) });
  const latest = explanations.findLast(({ page, row }) => page === place.page && row === id);
  const explanation = latest && {
    status: latest.status,
    request: cleanText(latest.request),
    text: cleanText(latest.text),
  };
  const wantsNote = (asksWhat(question, id) && !common.note) || undefined;
  return defined({ ...common, kind: "option", ...optionText(option), wantsNote, explanation });
}

export function questionRows(questionnaire: Questionnaire, page: Page, explains: boolean): Row[] {
  const { explanations, place } = questionnaire;
  const { filter } = place;
  const { selected, custom, notes } = page.reply;
  const unsent = unsentOn(questionnaire, place.page);
  const inputs = [selected, custom, notes, filter, explanations, explains, page.question.omit, keyOf(unsent)];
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
  const unsent = unsentSummary(questionnaire.call, unsentOn(questionnaire, id));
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
    warning: [unsent, (reply.secretLost || !answered) && ifUnanswered(page)].filter(Boolean).join(". ") || undefined,
    actions: REVIEW_ROW_ACTIONS,
  });
}

const messageRow = (questionnaire: Questionnaire): Row =>
  defined({
    id: reviewPage(questionnaire.call),
    kind: "message",
    label: MESSAGE_LABEL,
    text: shownText(questionnaire.answers.message),
    images: shownImages(questionnaire.answers.images),
    warning: marksOf(unsentOn(questionnaire, reviewPage(questionnaire.call))),
    actions: REVIEW_ROW_ACTIONS,
  });

export function reviewRows(questionnaire: Questionnaire): Row[] {
  const { call, answers } = questionnaire;
  return memoize(
    call.questions,
    [answers.replies, answers.message, answers.images, keyOf(unsentHere(questionnaire))],
    () => [
      ...pagesOf(questionnaire).map((page, index) => answerRow(questionnaire, page, index)),
      ...(offersMessage(call) ? [messageRow(questionnaire)] : []),
    ],
  );
}
