// What Enter and Esc do at a cursor: on a row, in an editor, and after typing at the list.

import { perform } from "../../protocol/answers/gestures.ts";
import {
  chatRow,
  customRow,
  isAnswered,
  isTextQuestion,
  MESSAGE_SLOT,
  replacesChoice,
  reviewPage,
  savedText,
} from "../../protocol/answers/sheet.ts";
import { emptyTextSkips } from "../../protocol/call/queries.ts";
import { redirect } from "./chat.ts";
import {
  closeEditor,
  offerTexts,
  openEditor,
  slotIn,
  typeInto,
  warnOfNewerSecret,
  withoutIdleDraft,
  writtenElsewhere,
} from "./editor.ts";
import { requestExplanation } from "./explanations.ts";
import { advance, focus, leavesNoRow, setFilter, visit } from "./navigation.ts";
import { meaningOf, type PhraseEditor, phraseIn, typePhrase, wordsOf } from "./phrase.ts";
import { cursorOf, isTextBox, openPage, opensNote, pageCount, type Questionnaire, withPlace } from "./state.ts";
import type { OpenEditor, Place } from "./state-schema.ts";

/** `notice` is the notice that was on screen when this intent was sent. */
export interface KeyContext {
  notice: Place["notice"];
  picksTexts?: boolean;
}

export function editAtCursor(questionnaire: Questionnaire, field: OpenEditor["field"], advances?: true): Questionnaire {
  const slot = { page: questionnaire.place.page, row: field === "filter" ? 0 : cursorOf(questionnaire) };
  return openEditor(questionnaire, { ...(field === "message" ? MESSAGE_SLOT : slot), field, advances });
}

const check = (questionnaire: Questionnaire, checked: boolean): Questionnaire =>
  perform(questionnaire, { kind: "check", page: questionnaire.place.page, row: cursorOf(questionnaire), checked });

export function selectRow(questionnaire: Questionnaire): Questionnaire {
  const row = cursorOf(questionnaire);
  const page = openPage(questionnaire);
  if (!page) {
    return row === reviewPage(questionnaire.call)
      ? editAtCursor(questionnaire, "message")
      : visit(questionnaire, row, true);
  }
  if (row === customRow(page.question)) return editAtCursor(questionnaire, "custom");
  if (row === chatRow(page.question)) return openEditor(questionnaire, { ...MESSAGE_SLOT, chats: true });
  const picked = check(questionnaire, !(page.question.multiSelect && page.reply.selected.includes(row)));
  return opensNote(page, row) ? editAtCursor(picked, "note") : picked;
}

export function confirm(questionnaire: Questionnaire, notice: Place["notice"]): Questionnaire {
  const [page, row, shown] = [questionnaire.place.page, cursorOf(questionnaire), openPage(questionnaire)];
  if (!shown) return advance(questionnaire);
  const { question, reply } = shown;
  if (row === chatRow(question)) return redirect(questionnaire);
  const onCustom = row === customRow(question);
  if (onCustom && !reply.custom) return editAtCursor(questionnaire, "custom");
  if (onCustom || !question.multiSelect) {
    const picked = perform(questionnaire, { kind: "choose", page, rows: [...reply.selected, row] });
    return opensNote(shown, row) ? editAtCursor(picked, "note", true) : advance(picked);
  }
  if (isAnswered(reply) || !question.allowSkip) return advance(questionnaire);
  if (notice !== "none") return withPlace(questionnaire, { notice: "none" });
  return advance(perform(questionnaire, { kind: "checkNone", page, checked: true }));
}

/** Enter acts on the row that the phrase has put the cursor on. */
export function savePhrase(
  before: Questionnaire,
  open: PhraseEditor,
  text: string,
  context: KeyContext,
): Questionnaire {
  const typed = typePhrase(before, open, text);
  const editor = phraseIn(typed) ?? open;
  const meaning = meaningOf(typed, editor);
  if (meaning === "nothing") return typed;
  if (meaning === "words") return save(typed, { ...editor, phrase: undefined }, wordsOf(typed, editor), context);
  const closed = editor.field === "filter" ? closeEditor(typed) : leave(typed, editor);
  const page = openPage(closed);
  if (meaning === "empty" || !page?.question.multiSelect) return confirm(closed, context.notice);
  return page.reply.selected.includes(cursorOf(closed)) ? closed : selectRow(closed);
}

const written = (open: Questionnaire, editor: OpenEditor): Questionnaire =>
  perform(open, { kind: "write", slot: slotIn(editor), text: open.place.typed });

export function save(before: Questionnaire, editor: OpenEditor, text: string, context: KeyContext): Questionnaire {
  const page = openPage(before);
  if (editor.field === "filter") {
    // A filter that matches nothing keeps its editor open. Otherwise the next Enter would pick an option that was not
    // searched for.
    return setFilter(page && leavesNoRow(page.question, text) ? before : closeEditor(before), text.trim());
  }
  const open = typeInto(before, editor, text);
  if (writtenElsewhere(open).length > 0)
    return withPlace(offerTexts(open, editor, context.picksTexts === true), { change: "told" });
  const warned = warnOfNewerSecret(open, editor);
  if (warned) return warned;
  if (editor.field === "explain") return requestExplanation(closeEditor(open), slotIn(editor), text);
  const saved = closeEditor(written(open, editor));
  const hasText = savedText(saved.answers, editor) !== "";
  if (editor.chats) return redirect(saved, true);
  // An empty text goes on too, but a stray or doubled Enter must not submit a lone question.
  if (editor.advances) return hasText || pageCount(saved.call) > 1 ? advance(saved) : saved;
  if (!page || editor.field === "message") return saved;
  const { question, reply } = page;
  if (editor.field === "note") {
    // The cursor goes back to the choice that stands, so that the next Enter does not replace it.
    return hasText && replacesChoice(page, editor.row) ? focus(saved, reply.selected[0]) : saved;
  }
  if (question.multiSelect) return saved;
  if (hasText || reply.images) return advance(saved);
  if (!isTextQuestion(question)) return saved;
  if (!question.allowSkip) return withPlace(saved, { editor: open.place.editor, typed: text, notice: "required" });
  return emptyTextSkips(saved.call) ? advance(saved) : saved;
}

export function leave(open: Questionnaire, editor: OpenEditor): Questionnaire {
  const phrase = phraseIn(open);
  const closed = closeEditor(open);
  // The person's words stay as a draft, and the list is as it was before them.
  const questionnaire = phrase && meaningOf(open, phrase) === "words" ? focus(closed, phrase.phrase.from) : closed;
  return editor.field === "filter" ? setFilter(questionnaire, "") : withoutIdleDraft(questionnaire, editor);
}

/** As in a form, a text question keeps what was typed as its answer. Its box stays open if the page does. */
export function changePage(open: Questionnaire, go: (from: Questionnaire) => Questionnaire): Questionnaire {
  const { editor } = open.place;
  if (!editor) return go(open);
  if (!isTextBox(open, editor)) return go(leave(open, editor));
  return (
    warnOfNewerSecret(open, editor) ??
    go(writtenElsewhere(open).length === 0 && !editor.among ? written(open, editor) : open)
  );
}
