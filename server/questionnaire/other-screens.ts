// Text that was written for one field on two screens. Neither replaces the other unseen.
import { keepDraft, savedText, textIn, typedIn } from "./choices.ts";
import { customSlot, isSecretSlot, MESSAGE_SLOT, pagesOf, type Questionnaire, update } from "./state.ts";
import type { OpenEditor, Slot, State } from "./state-schema.ts";

/** In place of a screen's name: text that was there before a box was typed in, and that the box did not show. */
export const MISSED = "missed";

/** Each on a line of its own, without those that another one holds. */
export const allOf = (texts: string[]): string =>
  [...new Set(texts)].filter((text, _, all) => !all.some((other) => other !== text && other.includes(text))).join("\n");

/** The open editor's text has changed. The field's draft holds what others wrote meanwhile too. */
export function typeInto(questionnaire: Questionnaire, editor: OpenEditor, own: string): Questionnaire {
  if (!editor.meanwhile) return keepDraft(questionnaire, editor, own);
  const { others } = editor.meanwhile;
  const drafted = keepDraft(questionnaire, editor, allOf([...Object.values(others), own]));
  return update(drafted, { editor: { ...editor, meanwhile: { own, others } } });
}

/** What another screen wrote for the open editor's field, if the editor lacks it. */
export function writtenElsewhere(questionnaire: Questionnaire): string | undefined {
  const { editor } = questionnaire.state;
  if (!editor?.meanwhile || typedIn(questionnaire, editor).includes(textIn(questionnaire, editor))) return undefined;
  return allOf(Object.values(editor.meanwhile.others)) || textIn(questionnaire, editor);
}

/** Goes back to the answers of `own`. Text that another screen has saved since becomes a draft. */
export function withAnswersOf(questionnaire: Questionnaire, own: State): Questionnaire {
  const slots = pagesOf(questionnaire).flatMap(({ question, reply }, page): Slot[] => [
    customSlot(question, page),
    ...Object.keys(reply.notes).map((row): Slot => ({ field: "note", page, row: Number(row) })),
  ]);
  const restored = update(questionnaire, { replies: own.replies, message: own.message, images: own.images });
  return [...slots, MESSAGE_SLOT]
    .filter((slot) => !isSecretSlot(restored, slot) && savedText(questionnaire, slot) !== savedText(restored, slot))
    .reduce((kept, slot) => keepDraft(kept, slot, textIn(questionnaire, slot)), restored);
}
