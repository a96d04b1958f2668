// Text that the user typed and that the result would leave out.
import { draftIn, rowsWithDraftNote, savedText, tidy } from "./choices.ts";
import { customSlot, isSameSlot, isSecretSlot, MESSAGE_SLOT, pageAt, type Questionnaire } from "./state.ts";
import type { Slot } from "./state-schema.ts";

export interface Unsent {
  slot: Slot;
  /** A `draft` was left without saving. Saved text is sent only with its row. */
  cause: "draft" | "unselected";
}

function unsentAt(questionnaire: Questionnaire, slot: Slot, isSelected: boolean): Unsent[] {
  if (isSameSlot(questionnaire.state.editor, slot)) return [];
  const saved = savedText(questionnaire, slot);
  const draft = tidy(draftIn(questionnaire, slot) ?? "");
  if (draft && draft !== saved) return [{ slot, cause: "draft" }];
  return saved && !isSelected ? [{ slot, cause: "unselected" }] : [];
}

export function unsentOn(questionnaire: Questionnaire, page: number): Unsent[] {
  const { question, reply } = pageAt(questionnaire, page) ?? {};
  if (!question || !reply) return [];
  // Only the rows that hold text, since this runs for each key and a call may have thousands.
  const noted = new Set([...Object.keys(reply.notes), ...rowsWithDraftNote(questionnaire, page)]);
  const notes = [...noted].map((row): Slot => ({ field: "note", page, row: Number(row) }));
  return [customSlot(question, page), ...notes].flatMap((slot) =>
    unsentAt(questionnaire, slot, reply.selected.includes(slot.row)),
  );
}

export const unsentMessage = (questionnaire: Questionnaire): Unsent[] => unsentAt(questionnaire, MESSAGE_SLOT, true);

export const allUnsent = (questionnaire: Questionnaire): Unsent[] => [
  ...questionnaire.call.questions.flatMap((_, page) => unsentOn(questionnaire, page)),
  ...unsentMessage(questionnaire),
];

/** What the result has for the open editor's field. */
export function sentFromEditor(questionnaire: Questionnaire): string | undefined {
  const { editor, replies } = questionnaire.state;
  if (!editor || isSecretSlot(questionnaire, editor) || ["filter", "explain"].includes(editor.field)) return undefined;
  const isSent = editor.field === "message" || replies[editor.page]?.selected.includes(editor.row);
  return isSent ? savedText(questionnaire, editor) : undefined;
}
