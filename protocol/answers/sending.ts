// What an ending would send of the answers, and which typed text it would leave out.
import { defined } from "../plain-data.ts";
import type { Edit, SentPart, Slot, SlotText } from "../schemas/answers.ts";
import type { Question } from "../schemas/call.ts";
import type { Answer, Image } from "../schemas/details.ts";
import { perform, withEdits } from "./gestures.ts";
import {
  customRow,
  isAnswered,
  isSameText,
  isTextQuestion,
  type Page,
  pageAt,
  pagesOf,
  rivalsIn,
  type Sheet,
  savedText,
  slotOf,
  textIn,
  tidy,
  writtenSlots,
} from "./sheet.ts";

export const isPartOfAnswer = ({ field }: Slot): boolean => ["custom", "note", "message"].includes(field);

/**
 * The answers as a screen with a box for each text shows them, and so as it sends them. A draft counts there, but
 * changes no choice among options: the person may have left it and chosen something else.
 */
export function asInBoxes<Any extends Sheet>(sheet: Any): Any {
  const saving = Object.entries(sheet.answers.drafts).flatMap(([key, text]): Edit[] =>
    isPartOfAnswer(slotOf(key)) ? [{ kind: "text", slot: slotOf(key), from: text, to: text, as: "saved" }] : [],
  );
  const saved = withEdits(sheet, saving);
  const written = pagesOf(saved).flatMap(({ question, reply }, page) =>
    isTextQuestion(question) && reply.custom ? [{ kind: "check", page, row: 0, checked: true } as const] : [],
  );
  return perform(saved, ...written);
}

export function optionsAt(question: Question, rows: number[], notes: Record<string, string> = {}): Answer["options"] {
  return rows.flatMap((row) => {
    const option = question.options[row];
    const note = tidy(notes[row] ?? "") || undefined;
    return option ? defined({ number: row + 1, label: option.label, note, preview: option.preview }) : [];
  });
}

export const kindOf = (question: Question): Answer["kind"] => (question.multiSelect ? "multi" : "single");

/** The user's own answer, or `unanswered`. */
export function answerOf({ question, reply }: Page): Answer {
  const options = optionsAt(question, reply.selected, reply.notes);
  const typed = reply.selected.includes(customRow(question));
  // Words such as "looks good" deny an approval, so no summary may show them without the label that says so.
  if (typed && question.customLabel) {
    const labelled = { number: customRow(question) + 1, label: question.customLabel, note: tidy(reply.custom) };
    return { tab: question.tab, kind: "single", source: "user", options: [labelled] };
  }
  const kind = options.length === 0 && !reply.none ? "custom" : kindOf(question);
  return defined({
    tab: question.tab,
    kind: isAnswered(reply) ? kind : "unanswered",
    source: "user",
    options,
    custom: typed ? tidy(reply.custom) : undefined,
    customNote: (typed && tidy(reply.notes[customRow(question)] ?? "")) || undefined,
    secret: (typed && question.secret) || undefined,
    images: reply.images,
  });
}

const idsOf = (images: Image[] = []): string[] => images.map(({ id }) => id);

/** A part for each question, then one for the note to the assistant. None holds a secret. */
export function sentParts(sheet: Sheet): SentPart[] {
  const parts = pagesOf(sheet).map(({ question, reply }) => {
    const { selected, none, custom, notes, secretRevision = "", images } = reply;
    const text = !selected.includes(customRow(question)) ? "" : question.secret ? secretRevision : tidy(custom);
    return { selected, none, text, notes: selected.map((row) => tidy(notes[row] ?? "")), images: idsOf(images) };
  });
  const { message, images } = sheet.answers;
  return [...parts, { selected: [], none: false, text: tidy(message), notes: [], images: idsOf(images) }];
}

const written = (part: SentPart | undefined): string =>
  JSON.stringify(part && [part.selected, part.none, part.text, part.notes, part.images]);

export const differingPages = (a: SentPart[], b: SentPart[]): number[] =>
  [...a.keys()].filter((page) => written(a[page]) !== written(b[page]));

export const sendsTheSame = (a: Sheet, b: Sheet): boolean =>
  a.answers === b.answers || differingPages(sentParts(a), sentParts(b)).length === 0;

/** A `draft` was left without saving. Saved text is sent only with its row. A `rival` waits to be picked. */
export type Unsent = SlotText & { cause: "draft" | "unselected" | "rival" };

/** Text in the fields of an answer that a submit would leave out. */
export function unsentIn(sheet: Sheet): Unsent[] {
  const { answers } = sheet;
  return writtenSlots(sheet)
    .filter(isPartOfAnswer)
    .flatMap((slot): Unsent[] => {
      const [text, saved] = [textIn(answers, slot), savedText(answers, slot)];
      const rivals = rivalsIn(answers, slot).map((rival): Unsent => ({ slot, text: rival, cause: "rival" }));
      if (text.trim() && !isSameText(text, saved)) return [{ slot, text, cause: "draft" }, ...rivals];
      const isSent = slot.field === "message" || pageAt(sheet, slot.page)?.reply.selected.includes(slot.row);
      return saved.trim() && !isSent ? [{ slot, text: saved, cause: "unselected" }, ...rivals] : rivals;
    });
}
