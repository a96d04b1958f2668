import { asksWhat, chatRow, customRow, isTextQuestion, type Page, pageAt } from "../../protocol/answers/sheet.ts";
import { areNumbered } from "../../protocol/call/naming.ts";
import type { Slot } from "../../protocol/schemas/answers.ts";
import type { Call, Question } from "../../protocol/schemas/call.ts";
import type { Place, Progress } from "./state-schema.ts";

/** A questionnaire as one screen has it. */
export interface Questionnaire extends Progress {
  readonly call: Call;
  readonly place: Place;
}

/** What the screen that acts can do. `explains` says that the host has a model. */
export interface Abilities {
  explains: boolean;
  picksTexts?: boolean;
}

const labelsByOptions = new WeakMap<Question["options"], { labels: string[]; areNumbered: boolean }>();

/** Worked out once, since each row and each key asks, and a question may have thousands of options. */
function namesOf({ options }: Question): { labels: string[]; areNumbered: boolean } {
  const known = labelsByOptions.get(options);
  if (known) return known;
  const labels = options.map(({ label }) => label);
  const names = { labels, areNumbered: areNumbered(labels) };
  labelsByOptions.set(options, names);
  return names;
}

export const labelsOf = (question: Question): string[] => namesOf(question).labels;
export const hasNumbers = (question: Question): boolean => namesOf(question).areNumbered;

/** A call with one question has no Review. */
export const pageCount = (call: Call): number => (call.questions.length > 1 ? call.questions.length + 1 : 1);

export const recommendedRows = (question: Question): number[] =>
  question.options.flatMap((option, row) => (option.recommended ? [row] : []));

/** Undefined in Review. */
export const openPage = (questionnaire: Questionnaire): Page | undefined =>
  pageAt(questionnaire, questionnaire.place.page);

export const cursorOf = ({ place }: Questionnaire): number => place.cursors[place.page] ?? 0;

export const withPlace = (questionnaire: Questionnaire, changes: Partial<Place>): Questionnaire => ({
  ...questionnaire,
  place: { ...questionnaire.place, ...changes },
});

/** Picking this row now opens its note. */
export const opensNote = ({ question, reply }: Page, row: number): boolean =>
  !reply.selected.includes(row) && asksWhat(question, row);

/** The box that is all there is to a text question. */
export function isTextBox({ call }: Questionnaire, { field, page }: Slot): boolean {
  const question = call.questions[page];
  return field === "custom" && question !== undefined && isTextQuestion(question);
}

/** What the reducer keeps true. A saved state is checked with it before use. */
export function isConsistent({ call, answers: { replies }, place: { page, cursors, editor } }: Questionnaire): boolean {
  const { questions } = call;
  function fits(question: Question, at: number): boolean {
    const { selected = [], none } = replies[at] ?? {};
    return (
      (cursors[at] ?? 0) <= chatRow(question) &&
      selected.every((row, index) => row <= customRow(question) && row > (selected[index - 1] ?? -1)) &&
      (question.multiSelect ? !none || selected.length === 0 : !none && selected.length <= 1)
    );
  }
  return (
    page < pageCount(call) &&
    replies.length === questions.length &&
    cursors.length === questions.length + 1 &&
    (cursors.at(-1) ?? 0) <= questions.length &&
    questions.every(fits) &&
    (!editor ||
      editor.field === "message" ||
      (editor.page === page && editor.row <= (questions[page]?.options.length ?? 0)))
  );
}
