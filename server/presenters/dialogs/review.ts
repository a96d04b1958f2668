import { MESSAGE_SLOT, offersMessage, offersNotes, pagesOf, savedText } from "../../../protocol/answers/sheet.ts";
import { shortTab, slotLabel } from "../../../protocol/answers/words.ts";
import { cleanLine, clip } from "../../../protocol/clean-text.ts";
import type { Slot } from "../../../protocol/schemas/answers.ts";
import { reviewRows } from "../../questionnaire/rows.ts";
import { REVIEW_TITLE, whatIsUnsent } from "../../questionnaire/wording.ts";
import { answersIn, heading, type PromptSource } from "../dialog-text.ts";
import { type Choice, go, laterChoices, menu, type Prompt, take } from "./prompt.ts";

/** As many as pi's list shows at once. Past that, the notes get a list of their own. */
const MOST_ROWS = 10;
const NOTES_LABEL = "Add or change a note";

const oneLine = (text: string | undefined): string | undefined => (text ? clip(cleanLine(text), 200) : undefined);

const textChoice = ({ questionnaire }: PromptSource, slot: Slot, suffix = ""): Choice => ({
  label: `${slotLabel(questionnaire.call, slot)}${suffix}`,
  description: oneLine(savedText(questionnaire.answers, slot)),
  outcome: go({ kind: "text", slot }),
});

const noteChoices = (source: PromptSource): Choice[] =>
  pagesOf(source.questionnaire).flatMap(({ question, reply }, page) =>
    offersNotes(question)
      ? reply.selected.map((row) => textChoice(source, { field: "note", page, row }, ` (${shortTab(question)})`))
      : [],
  );

export const noteList = (source: PromptSource): Prompt =>
  menu(heading(source, NOTES_LABEL), [...noteChoices(source), { label: "Back", outcome: take() }], 0);

export function review(source: PromptSource): Prompt {
  const { questionnaire } = source;
  const rows = reviewRows(questionnaire);
  const changes = pagesOf(questionnaire).map(
    ({ question }, page): Choice => ({
      label: `Change ${shortTab(question)}`,
      description: oneLine(rows[page]?.text ?? rows[page]?.warning),
      outcome: take({ kind: "visit", page, revising: true }),
    }),
  );
  const notes = noteChoices(source);
  const isCrowded = notes.length > 1 && changes.length + notes.length + 2 > MOST_ROWS;
  const choices = [
    { label: "Submit", outcome: take({ kind: "advance" }) },
    ...changes,
    ...(isCrowded ? [{ label: NOTES_LABEL, outcome: go({ kind: "noteList" }) }] : notes),
    ...(offersMessage(questionnaire.call) ? [textChoice(source, MESSAGE_SLOT)] : []),
    ...laterChoices(source),
  ];
  return menu(
    heading(source, REVIEW_TITLE, { more: [answersIn(questionnaire)], brief: [whatIsUnsent(questionnaire)] }),
    choices,
    0,
  );
}
