import { isCatchAll } from "../../protocol/call/labels.ts";
import { areNumbered } from "../../protocol/call/naming.ts";
import { offers } from "../../protocol/omissions.ts";
import type { Call, Question } from "../../protocol/schemas/call.ts";
import type { Reply, Slot, State } from "./state-schema.ts";

export interface Questionnaire {
  readonly call: Call;
  readonly state: State;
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

export const customRow = (question: Question): number => question.options.length;
export const chatRow = (question: Question): number => question.options.length + 1;
export const isTextQuestion = (question: Question): boolean => question.options.length === 0;
/** A text question is nothing but its custom row. */
export const offersCustom = (question: Question): boolean => isTextQuestion(question) || offers(question, "custom");
/** A note is stored and shown, and on a secret question it would be taken for the place to type the secret. */
export const offersNotes = (question: Question): boolean => !question.secret && offers(question, "note");
export const offersMessage = ({ questions }: Call): boolean => offers(questions[0], "message");

export function offersRow(question: Question, row: number): boolean {
  if (row === chatRow(question)) return offers(question, "chat");
  return row === customRow(question) ? offersCustom(question) : row < customRow(question);
}

export function offersField(call: Call, { field, page }: Slot): boolean {
  const question = call.questions[page];
  if (!question || field === "filter") return true;
  return field === "custom" ? offersCustom(question) : offers(question, field);
}

export const hasChoice = (reply: Reply): boolean => reply.selected.length > 0 || reply.none;
export const isAnswered = (reply: Reply): boolean => hasChoice(reply) || reply.images !== undefined;

export const reviewPage = (call: Call): number => call.questions.length;
/** A call with one question has no Review. */
export const pageCount = (call: Call): number => (call.questions.length > 1 ? call.questions.length + 1 : 1);

export const recommendedRows = (question: Question): number[] =>
  question.options.flatMap((option, row) => (option.recommended ? [row] : []));

export interface Page {
  question: Question;
  reply: Reply;
}

/** Undefined for Review. */
export function pageAt({ call, state }: Questionnaire, page: number = state.page): Page | undefined {
  const question = call.questions[page];
  const reply = state.replies[page];
  return question && reply && { question, reply };
}

export const pagesOf = (questionnaire: Questionnaire): Page[] =>
  questionnaire.call.questions.flatMap((_, page) => pageAt(questionnaire, page) ?? []);

/** "None of them" is an answer only where no answer is one too. */
export const offersNone = ({ question }: Page): boolean => question.multiSelect === true && question.allowSkip;

/** It blocks the way forward. */
export const isMissing = ({ question, reply }: Page): boolean =>
  reply.secretLost ?? (!question.allowSkip && !isAnswered(reply));

export const update = ({ call, state }: Questionnaire, changes: Partial<State>): Questionnaire => ({
  call,
  state: { ...state, ...changes },
});

export const updateReply = (questionnaire: Questionnaire, page: number, changes: Partial<Reply>): Questionnaire =>
  update(questionnaire, {
    replies: questionnaire.state.replies.map((reply, index) => (index === page ? { ...reply, ...changes } : reply)),
  });

export const MESSAGE_SLOT: Slot = { field: "message", page: 0, row: 0 };
export const customSlot = (question: Question, page: number): Slot => ({
  field: "custom",
  page,
  row: customRow(question),
});

export const isSameSlot = (a: Slot | undefined, b: Slot): boolean =>
  a?.field === b.field && a.page === b.page && a.row === b.row;

/** A catch-all says nothing without its note. */
export const asksWhat = (question: Question, row: number): boolean =>
  offersNotes(question) && isCatchAll(question.options[row]?.label ?? "");

/** Picking this row now opens its note. */
export const opensNote = ({ question, reply }: Page, row: number): boolean =>
  !reply.selected.includes(row) && asksWhat(question, row);

/** The box that is all there is to a text question. */
export function isTextBox({ call }: Questionnaire, { field, page }: Slot): boolean {
  const question = call.questions[page];
  return field === "custom" && question !== undefined && isTextQuestion(question);
}

export const isSecretSlot = ({ call }: Questionnaire, { field, page }: Slot): boolean =>
  field === "custom" && call.questions[page]?.secret === true;

export const holdsInput = ({ replies, message, images, drafts }: State): boolean =>
  images !== undefined ||
  message !== "" ||
  Object.values(drafts).some(Boolean) ||
  replies.some((reply) => isAnswered(reply) || reply.custom !== "" || Object.values(reply.notes).some(Boolean));

/** What the reducer keeps true. A saved state is checked with it before use. */
export function isConsistent(questionnaire: Questionnaire): boolean {
  const { call, state } = questionnaire;
  const fits = ({ question, reply }: Page): boolean =>
    reply.cursor <= chatRow(question) &&
    reply.selected.every((row, index) => row <= customRow(question) && row > (reply.selected[index - 1] ?? -1)) &&
    (reply.custom !== "" || !reply.selected.includes(customRow(question))) &&
    (question.multiSelect ? !reply.none || reply.selected.length === 0 : !reply.none && reply.selected.length <= 1);
  const edited = state.editor && pageAt(questionnaire, state.editor.page);
  return (
    state.page < pageCount(call) &&
    state.reviewCursor <= call.questions.length &&
    state.replies.length === call.questions.length &&
    pagesOf(questionnaire).every(fits) &&
    (!state.editor || state.editor.field === "message" || state.editor.page === state.page) &&
    (!state.editor || (edited !== undefined && state.editor.row <= customRow(edited.question)))
  );
}
