// A screen's open editor. It never changes from outside, so its text may come apart from its field's.

import { perform, withEdits } from "../../protocol/answers/gestures.ts";
import {
  isSameText,
  isSecretSlot,
  joined,
  rivalsIn,
  savedText,
  slotKey,
  textIn,
  textsIn,
} from "../../protocol/answers/sheet.ts";
import { stepped } from "../../protocol/view.ts";
import { type Questionnaire, withPlace } from "./state.ts";
import type { OpenEditor } from "./state-schema.ts";

export const slotIn = ({ field, page, row }: Omit<OpenEditor, "text">): Pick<OpenEditor, "field" | "page" | "row"> => ({
  field,
  page,
  row,
});

/** What an editor for the slot starts from. For a secret, nothing. */
export function startingText({ call, answers, place }: Questionnaire, slot: Omit<OpenEditor, "text">): string {
  if (slot.field === "filter") return place.filter;
  return isSecretSlot(call, slot) ? "" : textIn(answers, slot);
}

export const revisionAt = (
  { answers }: Questionnaire,
  { field, page }: Omit<OpenEditor, "text">,
): string | undefined => (field === "custom" ? answers.replies[page]?.secretRevision : undefined);

/** A secret that another screen has typed since this editor opened is replaced only by a second try. */
export function warnOfNewerSecret(questionnaire: Questionnaire, editor: OpenEditor): Questionnaire | undefined {
  const secretRevision = revisionAt(questionnaire, editor);
  const replaces = questionnaire.place.typed !== "" && savedText(questionnaire.answers, editor) !== "";
  if (!replaces || secretRevision === editor.secretRevision) return undefined;
  return withPlace(questionnaire, { editor: { ...editor, secretRevision }, notice: "secret" });
}

export function openEditor(
  questionnaire: Questionnaire,
  slot: Omit<OpenEditor, "text">,
  typed: string = startingText(questionnaire, slot),
): Questionnaire {
  const editor = { ...slot, text: slot.phrase?.text ?? typed, secretRevision: revisionAt(questionnaire, slot) };
  return withPlace(questionnaire, { editor, typed, editorsOpened: questionnaire.place.editorsOpened + 1 });
}

export const closeEditor = (questionnaire: Questionnaire): Questionnaire =>
  withPlace(questionnaire, { editor: undefined, typed: "" });

/** Drops the editor's draft if it is empty or equals the saved text. */
export function withoutIdleDraft(questionnaire: Questionnaire, editor: OpenEditor): Questionnaire {
  const { answers } = questionnaire;
  const [from, to] = [textIn(answers, editor), savedText(answers, editor)];
  if (!(slotKey(editor) in answers.drafts) || (from !== "" && from !== to)) return questionnaire;
  return withEdits(questionnaire, [{ kind: "text", slot: slotIn(editor), from, to, as: "saved" }]);
}

/** The texts of the open editor's field that the editor lacks. */
export function writtenElsewhere({ call, answers, place: { editor, typed } }: Questionnaire): string[] {
  if (!editor || isSecretSlot(call, editor)) return [];
  return textsIn(answers, editor).filter((text) => !isSameText(text, typed));
}

/** While the person picks among several texts, typing in a text or saving it picks that text. */
function settled(questionnaire: Questionnaire, editor: OpenEditor): Questionnaire {
  if (!editor.among) return questionnaire;
  const pick = { kind: "pick", slot: slotIn(editor), from: editor.among, to: editor.text, as: "draft" } as const;
  return withPlace(withEdits(questionnaire, [pick]), { editor: { ...editor, among: undefined } });
}

/** The open editor's text has changed. A secret's stays in this place until it is saved. */
export function typeInto(before: Questionnaire, editor: OpenEditor, text: string): Questionnaire {
  const from = before.place.typed;
  const questionnaire = withPlace(settled(before, editor), { typed: text });
  if (isSecretSlot(before.call, editor) || text === from) return questionnaire;
  return perform(questionnaire, { kind: "write", slot: slotIn(editor), from, text, as: "draft" });
}

/**
 * Reopens the editor on a field that has several texts. With `picks`, it shows the person's own text, or another
 * screen's correction of it, and `move` shows the others. Otherwise it shows all the texts joined.
 */
export function offerTexts(before: Questionnaire, editor: OpenEditor, picks: boolean): Questionnaire {
  const [slot, { typed }] = [slotIn(editor), before.place];
  // Its own text may be one that another screen has since corrected.
  const isGone = !textsIn(before.answers, slot).includes(typed);
  const kept = withEdits(before, isGone ? [{ kind: "text", slot, from: typed, to: typed, as: "saved" }] : []);
  const texts = textsIn(kept.answers, slot);
  const isPick = picks && texts.length > 1;
  const isOwn = (text: string): number => Number(isPick && !isGone && isSameText(text, typed));
  const among = texts.toSorted((a, b) => isOwn(b) - isOwn(a));
  const opened = openEditor(kept, { ...editor, among }, isPick ? among[0] : joined(among));
  return isPick ? opened : settled(opened, opened.place.editor ?? editor);
}

/** Offers all the texts of the field, if it has several. Call it only on an editor that has just opened. */
export function withAllTexts(questionnaire: Questionnaire, picks = false): Questionnaire {
  const { editor } = questionnaire.place;
  const isContested = editor && !editor.among && !editor.phrase && rivalsIn(questionnaire.answers, editor).length > 0;
  return isContested ? offerTexts(questionnaire, editor, picks) : questionnaire;
}

/** While the person picks, the editor shows each text in turn, and then all of them. */
export function showOtherText(questionnaire: Questionnaire, editor: OpenEditor, by: number): Questionnaire {
  const texts = [...(editor.among ?? []), joined(editor.among ?? [])];
  return openEditor(questionnaire, editor, texts[stepped(texts.indexOf(editor.text), by, texts.length, true)]);
}

export const isBeingTypedIn = ({ place: { editor, typed, filter } }: Questionnaire): boolean =>
  editor !== undefined && (editor.phrase?.text ?? (editor.field === "filter" ? filter : typed)) !== "";
