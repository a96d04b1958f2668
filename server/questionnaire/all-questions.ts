// The intents of a screen that shows every question at once. Such a screen has a box for each text, and what a box
// shows is what a submit sends, so a draft counts there as if it were saved.
import { cleanText } from "../../protocol/clean-text.ts";
import type { Intent } from "../../protocol/schemas/intent.ts";
import { rowActions } from "./actions.ts";
import { offersChat, redirect } from "./chat.ts";
import {
  choose,
  chooseNone,
  clear,
  draftIn,
  select,
  selectedOn,
  slotsWithDraft,
  textIn,
  tidy,
  typedIn,
  write,
} from "./choices.ts";
import { requestExplanation } from "./explanations.ts";
import { openEditor, submit } from "./navigation.ts";
import { MISSED, typeInto } from "./other-screens.ts";
import {
  customRow,
  customSlot,
  holdsInput,
  isSameSlot,
  isSecretSlot,
  isTextBox,
  MESSAGE_SLOT,
  offersField,
  offersNone,
  offersNotes,
  offersRow,
  type Page,
  pageAt,
  type Questionnaire,
  update,
  updateReply,
} from "./state.ts";
import type { Slot, State } from "./state-schema.ts";

type IntentOf<Kind> = Extract<Intent, { kind: Kind }>;
type Addressed = IntentOf<"check" | "checkNone" | "clearQuestion" | "type" | "explainOption" | "chatAbout" | "submit">;

const isPartOfAnswer = ({ field }: Slot): boolean => field !== "explain" && field !== "filter";

/** The person may have left that draft and chosen something else, so it changes no choice among options. */
function saveDraft(questionnaire: Questionnaire, slot: Slot): Questionnaire {
  const written = write(questionnaire, slot, textIn(questionnaire, slot));
  const before = questionnaire.state.replies[slot.page];
  if (!before || slot.field === "message" || isTextBox(questionnaire, slot)) return written;
  return updateReply(choose(written, slot.page, before.selected), slot.page, { none: before.none });
}

/** Saves the box that is being typed in. That selects its row, unless another screen has chosen since the last key. */
function finishTyping(open: Questionnaire): Questionnaire {
  const { editor } = open.state;
  if (!editor) return open;
  const questionnaire = update(open, { editor: undefined });
  const isSecret = isSecretSlot(open, editor);
  const text = isSecret ? typedIn(open, editor) : draftIn(open, editor);
  if (text === undefined || !isPartOfAnswer(editor)) return questionnaire;
  const isLastWord = isSecret || editor.typedOver?.join() === selectedOn(open, editor.page).join();
  return isLastWord ? write(questionnaire, editor, text) : saveDraft(questionnaire, editor);
}

/** With the text of every box saved. */
export function asSubmitted(open: Questionnaire): Questionnaire {
  const questionnaire = finishTyping(open);
  return slotsWithDraft(questionnaire).filter(isPartOfAnswer).reduce(saveDraft, questionnaire);
}

/** A screen that takes up the work later starts on this question. */
const at = (questionnaire: Questionnaire, page: number): Questionnaire =>
  update(finishTyping(questionnaire), { page, revising: false, filter: "" });

function check(
  questionnaire: Questionnaire,
  { question }: Page,
  { page, row, checked }: IntentOf<"check">,
): Questionnaire {
  if (row > customRow(question) || !offersRow(question, row)) return questionnaire;
  const slot = customSlot(question, page);
  const hasDraft = row === slot.row && draftIn(questionnaire, slot) !== undefined;
  const saved = hasDraft ? saveDraft(questionnaire, slot) : questionnaire;
  const others = selectedOn(saved, page).filter((other) => other !== row);
  if (!checked) return choose(saved, page, others);
  // A radio button takes the check from the others, even while its box is still empty.
  return select(question.multiSelect ? saved : choose(saved, page, []), page, row);
}

function hasBox(questionnaire: Questionnaire, { field, page, row }: Slot, explains: boolean): boolean {
  const shown = pageAt(questionnaire, page);
  if (!shown || row > customRow(shown.question)) return false;
  if (field === "custom") return row === customRow(shown.question);
  // The custom row offers its note only once its text is saved, which may be just behind.
  return field === "note" ? offersNotes(shown.question) : field in rowActions(questionnaire.call, shown, row, explains);
}

const asShown = (text: string): string => cleanText(tidy(text));

/** `from` shows whether the box has missed another screen's text, as when it was typed in with no connection. */
function openBox(before: Questionnaire, slot: Slot, { from, text }: IntentOf<"type">): Questionnaire {
  const { editor } = before.state;
  const isOpen = isSameSlot(editor, slot);
  if (isOpen && [from, text].some((each) => each === editor?.meanwhile?.own)) return before;
  const own = { ...slot, typedOver: isOpen ? editor?.typedOver : undefined };
  const opened = openEditor(
    isOpen ? before : slot.field === "message" ? finishTyping(before) : at(before, slot.page),
    own,
  );
  const whole = textIn(opened, slot);
  if (asShown(whole) === asShown(from) || cleanText(text).includes(asShown(whole))) return opened;
  // Both may have been kept before.
  const missed = whole.endsWith(`\n${from}`) ? whole.slice(0, -from.length - 1) : whole;
  return update(opened, { editor: { ...own, text: from, meanwhile: { own: from, others: { [MISSED]: missed } } } });
}

function type(questionnaire: Questionnaire, intent: IntentOf<"type">, explains: boolean): Questionnaire {
  const { field, page, row, text, from, done } = intent;
  const slot = field === "message" ? MESSAGE_SLOT : { field, page, row };
  if (!offersField(questionnaire.call, slot)) return questionnaire;
  if (field !== "message" && !hasBox(questionnaire, slot, explains)) return questionnaire;
  const open = openBox(questionnaire, slot, intent);
  const editor = open.state.editor && { ...open.state.editor, typedOver: selectedOn(open, slot.page) };
  // With no key there is nothing new, and what another screen has replaced must not come back.
  const isKey = text !== from || isSecretSlot(open, slot);
  const typed = editor && isKey ? typeInto(update(open, { editor }), editor, text) : open;
  return done ? finishTyping(typed) : typed;
}

/** A questionnaire with nothing in it may have been submitted by a stray tap, so that only warns the first time. */
function submitAll(questionnaire: Questionnaire, notice: State["notice"]): Questionnaire {
  const saved = asSubmitted(questionnaire);
  const { ending, ...refusal } = submit(saved).state;
  if (!ending) return update(finishTyping(questionnaire), { notice: refusal.notice, change: refusal.change });
  return update(saved, holdsInput(saved.state) || notice === "none" ? { ending } : { notice: "none" });
}

export function actAnywhere(
  before: Questionnaire,
  intent: Addressed,
  { explains, notice }: { explains: boolean; notice: State["notice"] },
): Questionnaire {
  if (intent.kind === "submit") return submitAll(before, notice);
  if (intent.kind === "type") return type(before, intent, explains);
  const { page } = intent;
  const shown = pageAt(before, page);
  if (!shown) return before;
  const questionnaire = at(before, page);
  switch (intent.kind) {
    case "check":
      return check(questionnaire, shown, intent);
    case "checkNone":
      if (!offersNone(shown)) return questionnaire;
      return intent.checked ? chooseNone(questionnaire, page) : updateReply(questionnaire, page, { none: false });
    case "clearQuestion":
      return clear(questionnaire, page);
    case "explainOption": {
      const slot: Slot = { field: "explain", page, row: intent.row };
      return hasBox(before, slot, explains) ? requestExplanation(questionnaire, slot, intent.text) : questionnaire;
    }
    case "chatAbout":
      return offersChat(before) ? redirect(asSubmitted(questionnaire), true) : before;
  }
}
