// Reads a call together with its answers. A question's rows are its options, then the custom row, then the chat row.
import { CUSTOM_LABEL, isCatchAll } from "../call/labels.ts";
import { offers } from "../omissions.ts";
import type { Answers, Reply, Slot, SlotText } from "../schemas/answers.ts";
import type { Call, Question } from "../schemas/call.ts";

export interface Sheet {
  readonly call: Call;
  readonly answers: Answers;
}

export interface Page {
  question: Question;
  reply: Reply;
}

export const customRow = (question: Question): number => question.options.length;
export const chatRow = (question: Question): number => question.options.length + 1;
/** Review follows the last question. Its images are those of the note to the assistant. */
export const reviewPage = (call: Call): number => call.questions.length;

export const isTextQuestion = (question: Question): boolean => question.options.length === 0;
/** A text question is nothing but its custom row. */
export const offersCustom = (question: Question): boolean => isTextQuestion(question) || offers(question, "custom");
/** A note is stored and shown, and on a secret question it would be taken for the place to type the secret. */
export const offersNotes = (question: Question): boolean => !question.secret && offers(question, "note");
export const customLabelOf = ({ customLabel = CUSTOM_LABEL }: Question): string => customLabel;
export const offersMessage = ({ questions }: Call): boolean => offers(questions[0], "message");
/** "None of them" is offered only for a multi-select that may be skipped. */
export const offersNone = (question: Question): boolean => question.multiSelect && question.allowSkip;

export function offersRow(question: Question, row: number): boolean {
  if (row === chatRow(question)) return offers(question, "chat");
  return row === customRow(question) ? offersCustom(question) : row < customRow(question);
}

/** An option or the custom row, where that is offered. */
export const isChoosable = (question: Question, row: number): boolean =>
  row <= customRow(question) && offersRow(question, row) && !question.readOnly;

export function offersField(call: Call, { field, page, row }: Slot): boolean {
  const question = call.questions[page];
  if (!question) return false;
  switch (field) {
    case "custom":
      return row === customRow(question) && offersCustom(question);
    case "note":
      return row <= customRow(question) && offersNotes(question);
    case "explain":
      return row < customRow(question) && offers(question, "explain");
    case "message":
    case "point":
      return page === 0 && row === 0 && offersMessage(call);
    case "filter":
      return row === 0;
  }
}

/** A catch-all says nothing without its note. */
export const asksWhat = (question: Question, row: number): boolean =>
  offersNotes(question) && isCatchAll(question.options[row]?.label ?? "");

/** Undefined for Review. In this reply, a custom row that has no text is not selected. */
export function pageAt({ call, answers }: Sheet, page: number): Page | undefined {
  const [question, reply] = [call.questions[page], answers.replies[page]];
  if (!question || !reply) return undefined;
  const isBlank = (reply.custom !== "" || reply.selected.includes(customRow(question))) && reply.custom.trim() === "";
  if (!isBlank) return { question, reply };
  const selected = reply.selected.filter((row) => row !== customRow(question));
  return { question, reply: { ...reply, custom: "", selected } };
}

export const pagesOf = (sheet: Sheet): Page[] => sheet.call.questions.flatMap((_, page) => pageAt(sheet, page) ?? []);

export const hasChoice = (reply: Reply): boolean => reply.selected.length > 0 || reply.none;
export const isAnswered = (reply: Reply): boolean => hasChoice(reply) || reply.images !== undefined;

/** Whether the question lacks an answer that it needs, which keeps the person from going on. */
export const isMissing = ({ question, reply }: Page): boolean =>
  reply.secretLost ?? (!question.allowSkip && !isAnswered(reply));

/** Whether picking this row would take back what the person has chosen. */
export const replacesChoice = ({ question, reply }: Page, row: number): boolean =>
  reply.none || (!question.multiSelect && hasChoice(reply) && !reply.selected.includes(row));

export const imagesOn = ({ replies, images }: Answers, page: number): NonNullable<Answers["images"]> =>
  (page === replies.length ? images : replies[page]?.images) ?? [];

export const MESSAGE_SLOT = { field: "message", page: 0, row: 0 } as const;
/** What the person would talk over in a chat. No other ending sends it. */
export const POINT_SLOT: Slot = { field: "point", page: 0, row: 0 };
export const customSlot = (question: Question, page: number): Slot & { field: "custom" } => ({
  field: "custom",
  page,
  row: customRow(question),
});

/** Whether the slot belongs to the whole call, in which case its `page` means nothing. */
export const isOfWholeCall = ({ field }: Slot): boolean => field === "message" || field === "point";

export const slotKey = ({ field, page, row }: Slot): string => `${field}:${page}:${row}`;

export function slotOf(key: string): Slot {
  const [field, page, row] = key.split(":");
  return { field: field as Slot["field"], page: Number(page), row: Number(row) };
}

export const isSameSlot = (a: Slot | undefined, b: Slot): boolean =>
  a?.field === b.field && a.page === b.page && a.row === b.row;

export const isSecretSlot = (call: Call, { field, page }: Slot): boolean =>
  field === "custom" && call.questions[page]?.secret === true;

/** The first line of a pasted block keeps its indent. */
export const tidy = (text: string): string => (text.trim().includes("\n") ? text.trimEnd() : text.trim());
export const isSameText = (a: string, b: string): boolean => a === b || tidy(a) === tidy(b);
export const joined = (texts: string[]): string => texts.filter((text) => text.trim()).join("\n");

/** The other fields hold only drafts. */
export function savedText({ replies, message }: Answers, { field, page, row }: Slot): string {
  if (field === "message") return message;
  return (field === "custom" ? replies[page]?.custom : field === "note" ? replies[page]?.notes[row] : "") ?? "";
}

/** What a box for the slot shows: its draft, else its saved text. */
export const textIn = (answers: Answers, slot: Slot): string =>
  answers.drafts[slotKey(slot)] ?? savedText(answers, slot);

export const rivalsIn = (answers: Answers, slot: Slot): string[] => answers.rivals?.[slotKey(slot)] ?? [];

/** The slot's own text, and those that were written apart from it. */
export const textsIn = (answers: Answers, slot: Slot): string[] =>
  [textIn(answers, slot), ...rivalsIn(answers, slot)].filter((text) => text.trim());

/** Each slot that may hold text, but for secrets. Only those are visited, since a call may have thousands of rows. */
export function writtenSlots({ call, answers }: Sheet): Slot[] {
  const saved = call.questions.flatMap((question, page) => [
    slotKey(customSlot(question, page)),
    ...Object.keys(answers.replies[page]?.notes ?? {}).map((row) => `note:${page}:${row}`),
  ]);
  const keys = new Set([...saved, ...Object.keys({ ...answers.drafts, ...answers.rivals }), slotKey(MESSAGE_SLOT)]);
  return [...keys].map(slotOf).filter((slot) => !isSecretSlot(call, slot));
}

/** Every text that was typed, but for secrets. */
export const allTexts = (sheet: Sheet): SlotText[] => [
  ...writtenSlots(sheet).flatMap((slot) => textsIn(sheet.answers, slot).map((text) => ({ slot, text }))),
  ...(sheet.answers.passedOver ?? []),
];

export const holdsInput = (sheet: Sheet): boolean =>
  sheet.answers.images !== undefined ||
  pagesOf(sheet).some(({ reply }) => isAnswered(reply) || reply.custom !== "") ||
  writtenSlots(sheet).some((slot) => savedText(sheet.answers, slot) || textsIn(sheet.answers, slot).length > 0);
