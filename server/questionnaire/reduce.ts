import { emptyTextSkips } from "../../protocol/call/queries.ts";
import type { Ending, Image } from "../../protocol/schemas/details.ts";
import type { Intent } from "../../protocol/schemas/intent.ts";
import type { Actions, Explanation } from "../../protocol/schemas/view.ts";
import { isAvailable } from "./actions.ts";
import { actAnywhere, asSubmitted } from "./all-questions.ts";
import { offersChat, redirect } from "./chat.ts";
import {
  choose,
  chooseNone,
  clear,
  dropDraft,
  keepDraft,
  replacesChoice,
  savedText,
  select,
  textIn,
  toggle,
  typedIn,
  write,
} from "./choices.ts";
import { explained, requestExplanation, stopExplaining } from "./explanations.ts";
import { attach, detach, type ImageOwner } from "./images.ts";
import { advance, cursorOf, focus, goTo, leavesNoRow, move, openEditor, setFilter, turn, visit } from "./navigation.ts";
import { answersOffer, offersAfter } from "./offers.ts";
import { allOf, typeInto, withAnswersOf, writtenElsewhere } from "./other-screens.ts";
import { beginPhrase, meaningOf, type PhraseEditor, phraseIn, typePhrase, wordsOf } from "./phrase.ts";
import {
  chatRow,
  customRow,
  holdsInput,
  isAnswered,
  isSecretSlot,
  isTextBox,
  isTextQuestion,
  MESSAGE_SLOT,
  opensNote,
  pageAt,
  pageCount,
  type Questionnaire,
  reviewPage,
  update,
} from "./state.ts";
import type { OpenEditor, Slot, State } from "./state-schema.ts";
import { allUnsent } from "./unsent.ts";

/** The steps that intents are made of. A presenter without a cursor or an editor takes them directly. */
export type Step =
  | { kind: "choose"; page: number; rows: number[] }
  | { kind: "chooseNone"; page: number }
  | { kind: "write"; slot: Slot; text: string }
  /** A `write` that another screen's got ahead of. Both texts become the draft. */
  | { kind: "writeBeside"; slot: Slot; text: string }
  | { kind: "restore"; answers: State }
  /** The screen has shown what the others changed. */
  | { kind: "seen" }
  /** It has not, and the person was about to submit. */
  | { kind: "unseen" }
  | { kind: "visit"; page: number; revising?: boolean }
  | { kind: "advance" }
  /** About the open page. */
  | { kind: "chat" }
  | { kind: "later"; confirmed: true }
  | { kind: "end"; ending: Exclude<Ending, "submitted"> };

export type Event =
  | Intent
  | Step
  | { kind: "explained"; status: Explanation["status"]; text: string }
  | { kind: "attached"; owner: ImageOwner; image: Image }
  | { kind: "lateDraft"; editor: number; text: string; keepsBoth?: boolean };

type Notice = State["notice"];

const slotAtCursor = (questionnaire: Questionnaire, field: Slot["field"]): Slot => ({
  field,
  page: questionnaire.state.page,
  row: field === "filter" ? 0 : cursorOf(questionnaire),
});

const edit = (questionnaire: Questionnaire, field: Slot["field"]): Questionnaire =>
  openEditor(questionnaire, field === "message" ? MESSAGE_SLOT : slotAtCursor(questionnaire, field));

function selectRow(questionnaire: Questionnaire): Questionnaire {
  const { call, state } = questionnaire;
  const row = cursorOf(questionnaire);
  const page = pageAt(questionnaire);
  if (!page) return row === reviewPage(call) ? edit(questionnaire, "message") : visit(questionnaire, row, true);
  if (row === customRow(page.question)) return edit(questionnaire, "custom");
  if (row === chatRow(page.question)) return openEditor(questionnaire, { ...MESSAGE_SLOT, chats: true });
  const picked = (page.question.multiSelect ? toggle : select)(questionnaire, state.page, row);
  return opensNote(page, row) ? edit(picked, "note") : picked;
}

function confirm(questionnaire: Questionnaire, notice: Notice): Questionnaire {
  const { page } = questionnaire.state;
  const { question, reply } = pageAt(questionnaire) ?? {};
  if (!question || !reply) return advance(questionnaire);
  if (reply.cursor === chatRow(question)) return redirect(questionnaire);
  const onCustom = reply.cursor === customRow(question);
  if (onCustom && !reply.custom) return edit(questionnaire, "custom");
  if (onCustom || !question.multiSelect) {
    const picked = select(questionnaire, page, reply.cursor);
    if (!opensNote({ question, reply }, reply.cursor)) return advance(picked);
    return openEditor(picked, { ...slotAtCursor(picked, "note"), advances: true });
  }
  if (isAnswered(reply) || !question.allowSkip) return advance(questionnaire);
  return notice === "none" ? advance(chooseNone(questionnaire, page)) : update(questionnaire, { notice: "none" });
}

/** An empty text goes on too, but a stray or doubled Enter must not submit a lone question. */
const advanceOnEmpty = (questionnaire: Questionnaire): Questionnaire =>
  pageCount(questionnaire.call) > 1 ? advance(questionnaire) : questionnaire;

const writeBeside = (questionnaire: Questionnaire, slot: Slot, text: string): Questionnaire =>
  update(keepDraft(questionnaire, slot, allOf([textIn(questionnaire, slot), text])), { change: "told" });

/** The cursor goes back to the choice that stands, so that the next Enter does not replace it. */
function besideChoice(questionnaire: Questionnaire, { row }: Slot): Questionnaire {
  const page = pageAt(questionnaire);
  return page && replacesChoice(page, row) ? focus(questionnaire, page.reply.selected[0]) : questionnaire;
}

/** Enter acts on the row that the phrase has put the cursor on. */
function savePhrase(before: Questionnaire, open: PhraseEditor, text: string, notice: Notice): Questionnaire {
  const typed = typePhrase(before, open, text);
  const editor = phraseIn(typed) ?? open;
  const meaning = meaningOf(typed, editor);
  if (meaning === "nothing") return typed;
  if (meaning === "words") return save(typed, { ...editor, phrase: undefined }, wordsOf(typed, editor));
  const closed = editor.field === "filter" ? update(typed, { editor: undefined }) : leave(typed, editor);
  const page = pageAt(closed);
  if (meaning === "empty" || !page?.question.multiSelect) return confirm(closed, notice);
  return page.reply.selected.includes(page.reply.cursor) ? closed : selectRow(closed);
}

/** A move picks among what a phrase has filtered. Any other phrase ends with it. */
function beforeMove(questionnaire: Questionnaire): Questionnaire {
  const editor = phraseIn(questionnaire);
  return editor && meaningOf(questionnaire, editor) !== "filter" ? leave(questionnaire, editor) : questionnaire;
}

function save(open: Questionnaire, slot: OpenEditor, text: string): Questionnaire {
  const typed = slot.meanwhile && text !== slot.meanwhile.own ? typeInto(open, slot, text) : open;
  if (writtenElsewhere(typed) !== undefined) return openEditor(writeBeside(typed, slot, text), slot);
  const questionnaire = update(open, { editor: undefined });
  if (slot.field === "filter") {
    // It stays open then, or the next Enter would pick an option that was not searched for.
    const page = pageAt(open);
    return setFilter(page && leavesNoRow(page.question, text) ? open : questionnaire, text.trim());
  }
  if (slot.field === "explain") return requestExplanation(questionnaire, slot, text);
  const written = write(questionnaire, slot, text);
  if (slot.chats) return redirect(written, true);
  if (slot.advances) return savedText(written, slot) ? advance(written) : advanceOnEmpty(written);
  const question = written.call.questions[slot.page];
  if (slot.field === "note") return text.trim() ? besideChoice(written, slot) : written;
  if (slot.field !== "custom" || !question || question.multiSelect) return written;
  if (savedText(written, slot) || written.state.replies[slot.page]?.images) return advance(written);
  if (!isTextQuestion(question)) return written;
  if (!question.allowSkip) return update(open, { ...written.state, editor: open.state.editor, notice: "required" });
  return emptyTextSkips(written.call) ? advance(written) : written;
}

/** A name that is cleared takes the cursor back with it, so that the next Enter does not pick what was taken back. */
function goBack(open: Questionnaire, editor: OpenEditor): Questionnaire {
  const closed = leave(open, editor);
  return editor.phrase ? focus(closed, editor.phrase.from) : closed;
}

function leave(open: Questionnaire, slot: OpenEditor): Questionnaire {
  const phrase = phraseIn(open);
  const closed = update(open, { editor: undefined });
  // The person's words stay as a draft, and the list is as it was before them.
  const questionnaire = phrase && meaningOf(open, phrase) === "words" ? focus(closed, phrase.phrase.from) : closed;
  if (slot.field === "filter") return setFilter(questionnaire, "");
  const text = textIn(questionnaire, slot);
  return text === "" || text === savedText(questionnaire, slot) ? dropDraft(questionnaire, slot) : questionnaire;
}

/** As in a form, a text question keeps what was typed as its answer. Its box stays open if the page does. */
function changePage(open: Questionnaire, go: (from: Questionnaire) => Questionnaire): Questionnaire {
  const { editor } = open.state;
  if (!editor) return go(open);
  if (!isTextBox(open, editor)) return go(leave(open, editor));
  return go(writtenElsewhere(open) === undefined ? write(open, editor, typedIn(open, editor)) : open);
}

/** Review marks the text that will not be sent. An ending that does not pass through it warns once instead. */
function warnOfUnsent(questionnaire: Questionnaire, notice: Notice): Questionnaire {
  const { ending } = questionnaire.state;
  const warns = ending && pageAt(questionnaire) && notice !== "unsent" && allUnsent(questionnaire).length > 0;
  return warns ? update(questionnaire, { ending: undefined, notice: "unsent" }) : questionnaire;
}

function act(
  questionnaire: Questionnaire,
  intent: Extract<Intent, { kind: Exclude<keyof Actions, "detach" | "later"> }>,
  notice: Notice,
): Questionnaire {
  const { state } = questionnaire;
  switch (intent.kind) {
    case "move":
      return move(beforeMove(questionnaire), intent.by, intent.wrap);
    case "turn":
      return changePage(questionnaire, (from) => turn(from, intent.by, intent.wrap));
    case "select":
      return selectRow(questionnaire);
    case "confirm":
      return warnOfUnsent(confirm(questionnaire, notice), notice);
    case "clear":
      return clear(questionnaire, state.page);
    case "note":
    case "message":
    case "explain":
    case "filter":
      return edit(questionnaire, intent.kind);
    case "save": {
      if (!state.editor || intent.editor !== state.editorsOpened) return questionnaire;
      const phrase = phraseIn(questionnaire);
      const saved = phrase
        ? savePhrase(questionnaire, phrase, intent.text, notice)
        : save(questionnaire, state.editor, intent.text);
      return warnOfUnsent(saved, notice);
    }
    case "leave":
      return state.editor ? goBack(questionnaire, state.editor) : questionnaire;
    case "clearFilter":
      return setFilter(questionnaire, "");
    case "stopExplaining":
      return stopExplaining(questionnaire);
    case "decline":
      return update(
        questionnaire,
        holdsInput(state) && notice !== "decline" ? { notice: "decline" } : { ending: "declined" },
      );
  }
}

function draft(questionnaire: Questionnaire, editor: OpenEditor, text: string): Questionnaire {
  const phrase = phraseIn(questionnaire);
  if (phrase) return typePhrase(questionnaire, phrase, text);
  return editor.field === "filter" ? setFilter(questionnaire, text) : typeInto(questionnaire, editor, text);
}

/** `explains` is false for a host that has no model. */
export function reduce(before: Questionnaire, event: Event, explains = true): Questionnaire {
  if (before.state.ending) return before;
  if (event.kind === "explained") return explained(before, event.status, event.text);
  const change = before.state.change === "unseen" && event.kind !== "seen" ? "unseen" : undefined;
  if (event.kind === "seen") return update(before, { change });
  if (event.kind === "unseen") return update(before, { change: "unseen" });
  if (event.kind === "decline" && event.confirmed) return update(asSubmitted(before), { ending: "declined" });
  const offers = offersAfter(before.state, event);
  const questionnaire = update(before, { notice: undefined, collapsed: false, change, ...offers });
  if (event.kind === "decline" && event.offered) return questionnaire;
  const { editor, editorsOpened } = questionnaire.state;
  if (answersOffer(before.state, event)) {
    if (event.kind !== "save") return questionnaire;
    return update(reduce(questionnaire, { ...event, kind: "draft" }), offers);
  }
  switch (event.kind) {
    case "touch":
    case "later":
      return questionnaire;
    case "collapse":
      return update(questionnaire, { collapsed: event.collapsed });
    case "focus":
      return isAvailable(questionnaire, "move", explains) ? focus(beforeMove(questionnaire), event.row) : questionnaire;
    case "phrase":
      return beginPhrase(editor ? leave(questionnaire, editor) : questionnaire, event);
    case "goTo":
      return changePage(questionnaire, (from) => goTo(from, event.page));
    case "draft":
      if (!editor || event.editor !== editorsOpened) return questionnaire;
      return draft(questionnaire, editor, event.text);
    case "lateDraft":
      return keepLateDraft(questionnaire, event.editor, event.text, event.keepsBoth);
    case "attached":
      return attach(questionnaire, event.owner, event.image);
    case "detach":
      return detach(questionnaire, event.image, event.page);
    case "check":
    case "checkNone":
    case "clearQuestion":
    case "type":
    case "explainOption":
    case "chatAbout":
    case "submit":
      return actAnywhere(questionnaire, event, { explains, notice: before.state.notice });
    case "choose":
      return choose(questionnaire, event.page, event.rows);
    case "chooseNone":
      return chooseNone(questionnaire, event.page);
    case "write":
      return write(questionnaire, event.slot, event.text);
    case "writeBeside":
      return writeBeside(questionnaire, event.slot, event.text);
    case "restore":
      return withAnswersOf(questionnaire, event.answers);
    case "visit":
      return visit(questionnaire, event.page, event.revising);
    case "advance":
      return advance(questionnaire);
    case "chat":
      return redirect(questionnaire);
    case "end":
      if (event.ending === "redirected" && !offersChat(questionnaire)) return questionnaire;
      return update(questionnaire, { ending: event.ending });
    default:
      return isAvailable(questionnaire, event.kind, explains)
        ? act(questionnaire, event, before.state.notice)
        : questionnaire;
  }
}

/** Text from an editor whose view has closed. The editor opens anew, so that a view that shows it already has it. */
export function keepLateDraft(
  questionnaire: Questionnaire,
  editorId: number,
  text: string,
  keepsBoth = false,
): Questionnaire {
  const { editor, editorsOpened } = questionnaire.state;
  if (!editor || editor.field === "filter" || editorId !== editorsOpened) return questionnaire;
  if (isSecretSlot(questionnaire, editor) || text === typedIn(questionnaire, editor)) return questionnaire;
  if (editor.phrase && !keepsBoth) {
    const typed = draft(questionnaire, editor, text);
    return openEditor(typed, typed.state.editor ?? editor);
  }
  const whole = keepsBoth ? allOf([textIn(questionnaire, editor), text]) : text;
  return openEditor(typeInto(questionnaire, editor, whole), { ...editor, phrase: undefined });
}

/** An editor that is already open starts from its draft. */
export function enterScreen(questionnaire: Questionnaire): Questionnaire {
  const { editor } = questionnaire.state;
  if (!editor) return questionnaire;
  const draft = editor.meanwhile?.own ?? textIn(questionnaire, editor);
  const typing = phraseIn(questionnaire);
  // A phrase goes on only if no other screen has written its field since.
  const phrase =
    typing && (editor.field === "filter" || wordsOf(questionnaire, typing) === draft) ? typing.phrase : undefined;
  return update(questionnaire, { editor: { ...editor, phrase, text: phrase?.text ?? draft } });
}

/** The editor will start anew. It can't start from a secret's draft, and must not save what it does not show. */
export function leaveScreen(before: Questionnaire): Questionnaire {
  const { editor } = before.state;
  if (!editor) return before;
  const questionnaire = update(before, { editor: { ...editor, meanwhile: undefined } });
  return isSecretSlot(questionnaire, editor) ? dropDraft(questionnaire, editor) : questionnaire;
}

/** Opens an ended questionnaire again, with no warning left armed and no model call to repeat. */
export function reopen(questionnaire: Questionnaire): Questionnaire {
  const cleared = { ending: undefined, notice: undefined, later: undefined, declining: undefined, collapsed: false };
  return stopExplaining(update(questionnaire, cleared));
}

export function isBeingTypedIn(questionnaire: Questionnaire): boolean {
  const { editor } = questionnaire.state;
  return editor !== undefined && (editor.phrase?.text ?? typedIn(questionnaire, editor)) !== "";
}
