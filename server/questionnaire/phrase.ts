// Text that is typed at a list. It names an option, or else it is the person's own words, which approve nothing.
import { perform } from "../../protocol/answers/gestures.ts";
import {
  asksWhat,
  customRow,
  customSlot,
  isTextQuestion,
  MESSAGE_SLOT,
  offersCustom,
  offersMessage,
  reviewPage,
  savedText,
} from "../../protocol/answers/sheet.ts";
import { answerLetters, areYesAndNo, optionNamedBy, optionsMatching } from "../../protocol/call/naming.ts";
import type { Question } from "../../protocol/schemas/call.ts";
import type { Intent } from "../../protocol/schemas/intent.ts";
import type { ListTyping } from "../../protocol/schemas/view.ts";
import { closeEditor, openEditor, startingText, typeInto } from "./editor.ts";
import { memoize } from "./memoize.ts";
import { focus, visit } from "./navigation.ts";
import { cursorOf, hasNumbers, labelsOf, openPage, type Questionnaire, withPlace } from "./state.ts";
import type { OpenEditor } from "./state-schema.ts";

export type PhraseEditor = OpenEditor & { phrase: NonNullable<OpenEditor["phrase"]> };

export function phraseIn({ place: { editor } }: Questionnaire): PhraseEditor | undefined {
  return editor?.phrase && (editor as PhraseEditor);
}

/** A Yes or No that takes nothing else. */
export const isBareYesOrNo = (question: Question): boolean =>
  !offersCustom(question) && !question.multiSelect && areYesAndNo(labelsOf(question));

function typingAt(question: Question): ListTyping {
  const labels = labelsOf(question);
  return memoize(labels, [question.omit], () => ({
    becomes: offersCustom(question) ? "answer" : isBareYesOrNo(question) || question.readOnly ? "nothing" : "filter",
    answerKeys: question.secret ? "" : answerLetters(labels) + (hasNumbers(question) ? "" : "0123456789"),
    ...(!question.secret && areYesAndNo(labels) && { isYesOrNo: true }),
  }));
}

/** Review has no row for the person's own words but the note to the assistant. */
export function typingIn(questionnaire: Questionnaire): ListTyping {
  const page = openPage(questionnaire);
  if (page) return typingAt(page.question);
  return { becomes: offersMessage(questionnaire.call) ? "message" : "nothing", answerKeys: "" };
}

/** The first characters of a phrase may have acted as shortcuts. */
function undone(
  before: Questionnaire,
  { page, row, toggled = [] }: Extract<Intent, { kind: "phrase" }>,
): Questionnaire {
  const isElsewhere = page !== before.place.page && page <= reviewPage(before.call) && before.call.questions.length > 1;
  const questionnaire = withPlace(closeEditor(isElsewhere ? visit(before, page) : before), { filter: "" });
  const selected = questionnaire.answers.replies[page]?.selected ?? [];
  const rows = [...selected, ...toggled].filter((each) => selected.includes(each) !== toggled.includes(each));
  return focus(toggled.length > 0 ? perform(questionnaire, { kind: "choose", page, rows }) : questionnaire, row);
}

/** Opens the editor that shows what is typed at the list. */
export function beginPhrase(before: Questionnaire, intent: Extract<Intent, { kind: "phrase" }>): Questionnaire {
  const questionnaire = undone(before, intent);
  const { page } = questionnaire.place;
  const { question } = openPage(questionnaire) ?? {};
  const from = cursorOf(questionnaire);
  const { becomes } = typingIn(questionnaire);
  if (question && becomes === "answer") {
    // A row that asks for words takes them as they are, so that `2` can be an answer too.
    const note = { field: "note", page, row: from } as const;
    if (asksWhat(question, from) && !savedText(questionnaire.answers, note)) return openEditor(questionnaire, note);
    const own = customSlot(question, page);
    const isOnEmptyRow = from === own.row && !savedText(questionnaire.answers, own);
    if (isOnEmptyRow || isTextQuestion(question) || question.secret)
      return openEditor(focus(questionnaire, own.row), own);
  }
  const ownWords = question ? customSlot(question, page) : MESSAGE_SLOT;
  const slot = becomes === "answer" || becomes === "message" ? ownWords : ({ field: "filter", page, row: 0 } as const);
  return openEditor(questionnaire, { ...slot, phrase: { from, earlier: startingText(questionnaire, slot), text: "" } });
}

function rowNamedBy(questionnaire: Questionnaire, { phrase }: PhraseEditor): number | undefined {
  const page = openPage(questionnaire);
  return page && optionNamedBy(phrase.text, labelsOf(page.question));
}

/** What the phrase is at this moment, and so what Enter does with it. */
export function meaningOf(
  questionnaire: Questionnaire,
  editor: PhraseEditor,
): "empty" | "name" | "words" | "filter" | "nothing" {
  if (editor.phrase.text.trim() === "") return "empty";
  if (questionnaire.place.filter) return "filter";
  if (rowNamedBy(questionnaire, editor) !== undefined) return "name";
  return editor.field === "filter" ? "nothing" : "words";
}

/** False while the open editor holds a phrase that is not the person's own words. */
export function savesText(questionnaire: Questionnaire): boolean {
  const editor = phraseIn(questionnaire);
  return !editor || meaningOf(questionnaire, editor) === "words";
}

export const withEarlier = (earlier: string, text: string): string => (earlier ? `${earlier}\n${text}` : text);

/** The text of the editor's field. Words that were there before stay, and a name is no part of them. */
export function wordsOf(questionnaire: Questionnaire, editor: PhraseEditor): string {
  const { earlier, text } = editor.phrase;
  return meaningOf(questionnaire, editor) === "words" ? withEarlier(earlier, text) : earlier;
}

/** The phrase has changed. The cursor goes to the row that Enter would take. */
export function typePhrase(before: Questionnaire, open: PhraseEditor, text: string): Questionnaire {
  if (text === open.phrase.text) return before;
  const editor = { ...open, phrase: { ...open.phrase, text } };
  const questionnaire = withPlace(before, { editor, filter: "" });
  const { question } = openPage(questionnaire) ?? {};
  const named = rowNamedBy(questionnaire, editor);
  if (editor.field !== "filter") {
    const ownRow = question ? customRow(question) : reviewPage(questionnaire.call);
    const drafted = typeInto(questionnaire, editor, wordsOf(questionnaire, editor));
    return focus(drafted, named ?? (text.trim() ? ownRow : editor.phrase.from));
  }
  const filters = question && text.trim() && typingAt(question).becomes === "filter";
  const matches = filters ? optionsMatching(question, text) : [];
  const row = named ?? (question && bestMatch(question, matches, text));
  const filter = row !== undefined && matches.includes(row) ? text : "";
  return focus(withPlace(questionnaire, { filter }), row ?? editor.phrase.from);
}

/** A label that starts with the text, else one with a word that does. `n` inside `production` is too little to go by. */
function bestMatch(question: Question, matches: number[], typed: string): number | undefined {
  const text = typed.trim().toLowerCase();
  const labels = labelsOf(question);
  const first = (fits: (label: string) => boolean): number | undefined =>
    matches.find((row) => fits(labels[row]?.toLowerCase() ?? ""));
  const wordsIn = (label: string): string[] => label.match(/\p{L}+|\p{N}+/gu) ?? [];
  return (
    first((label) => label.startsWith(text)) ??
    first((label) => wordsIn(label).some((word) => word.startsWith(text))) ??
    (/^[\p{Cased}\p{N}]{1,2}$/u.test(text) ? undefined : matches[0])
  );
}
