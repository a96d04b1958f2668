import { perform, withEdits } from "../../protocol/answers/gestures.ts";
import { holdsInput, isSameText, isSecretSlot, textsIn } from "../../protocol/answers/sheet.ts";
import type { AnyEdit } from "../../protocol/schemas/answers.ts";
import type { Ending } from "../../protocol/schemas/details.ts";
import type { Intent } from "../../protocol/schemas/intent.ts";
import type { Actions, Explanation } from "../../protocol/schemas/view.ts";
import { isAvailable } from "./actions.ts";
import { actAnywhere, endFromBoxes } from "./all-questions.ts";
import { offersChat, redirect } from "./chat.ts";
import {
  changePage,
  confirm,
  editAtCursor,
  type KeyContext,
  leave,
  save,
  savePhrase,
  selectRow,
} from "./confirming.ts";
import { openEditor, revisionAt, showOtherText, startingText, typeInto, withAllTexts } from "./editor.ts";
import { explained, stopExplaining } from "./explanations.ts";
import { imageOwner } from "./images.ts";
import { advance, focus, goTo, move, setFilter, turn, visit } from "./navigation.ts";
import { answersOffer, offersAfter, takesUpDecline } from "./offers.ts";
import { beginPhrase, meaningOf, phraseIn, typePhrase, wordsOf } from "./phrase.ts";
import { type Abilities, openPage, type Questionnaire, withPlace } from "./state.ts";
import type { OpenEditor } from "./state-schema.ts";
import { unsentHere } from "./wording.ts";

/** How a presenter without a cursor gets about. */
export type Step =
  /** The screen has shown what the others changed, has not, or has been told that its reply came too late. */
  | { kind: "sight"; change: "unseen" | "told" | undefined }
  | { kind: "visit"; page: number; revising?: boolean }
  | { kind: "advance" }
  /** About the open page. */
  | { kind: "chat" }
  | { kind: "later"; confirmed: true }
  | { kind: "end"; ending: Exclude<Ending, "submitted"> };

export type Event =
  | Intent
  | Step
  | { kind: "edits"; edits: AnyEdit[] }
  | { kind: "explained"; status: Explanation["status"]; text: string }
  | { kind: "lateDraft"; editor: number; text: string };

/** A move picks among what a phrase has filtered. Any other phrase ends with it. */
function beforeMove(questionnaire: Questionnaire): Questionnaire {
  const editor = phraseIn(questionnaire);
  return editor && meaningOf(questionnaire, editor) !== "filter" ? leave(questionnaire, editor) : questionnaire;
}

/** Review marks the text that will not be sent. An ending that does not pass through it warns once instead. */
function warnOfUnsent(questionnaire: Questionnaire, { notice }: KeyContext): Questionnaire {
  const isDue = questionnaire.ending && openPage(questionnaire) && notice !== "unsent";
  if (!isDue || unsentHere(questionnaire).length === 0) return questionnaire;
  return withPlace({ ...questionnaire, ending: undefined }, { notice: "unsent" });
}

function act(
  questionnaire: Questionnaire,
  intent: Extract<Intent, { kind: Exclude<keyof Actions, "detach" | "later"> }>,
  context: KeyContext,
): Questionnaire {
  const { editor, editorsOpened, page } = questionnaire.place;
  switch (intent.kind) {
    case "move":
      if (editor?.among) return showOtherText(questionnaire, editor, intent.by);
      return move(beforeMove(questionnaire), intent.by, intent.wrap);
    case "turn":
      return changePage(questionnaire, (from) => turn(from, intent.by, intent.wrap));
    case "select":
      return selectRow(questionnaire);
    case "confirm":
      return warnOfUnsent(confirm(questionnaire, context.notice), context);
    case "clear":
      return perform(questionnaire, { kind: "clearQuestion", page });
    case "note":
    case "message":
    case "explain":
    case "filter":
      return editAtCursor(questionnaire, intent.kind);
    case "save": {
      if (!editor || intent.editor !== editorsOpened) return questionnaire;
      const phrase = phraseIn(questionnaire);
      const saved = phrase
        ? savePhrase(questionnaire, phrase, intent.text, context)
        : save(questionnaire, editor, intent.text, context);
      return warnOfUnsent(saved, context);
    }
    case "leave":
      // Leaving a typed name moves the cursor back, so that the next Enter does not pick the option that was named.
      return editor ? focus(leave(questionnaire, editor), editor.phrase?.from) : questionnaire;
    case "clearFilter":
      return setFilter(questionnaire, "");
    case "stopExplaining":
      return stopExplaining(questionnaire);
    case "decline":
      if (holdsInput(questionnaire) && context.notice !== "decline")
        return withPlace(questionnaire, { notice: "decline" });
      return { ...questionnaire, ending: "declined" };
  }
}

function draft(questionnaire: Questionnaire, editor: OpenEditor, text: string): Questionnaire {
  const phrase = phraseIn(questionnaire);
  if (phrase) return typePhrase(questionnaire, phrase, text);
  return editor.field === "filter" ? setFilter(questionnaire, text) : typeInto(questionnaire, editor, text);
}

function reduced(before: Questionnaire, event: Event, abilities: Abilities): Questionnaire {
  if (before.ending) return before;
  if (event.kind === "explained") return explained(before, event.status, event.text);
  if (event.kind === "sight") return withPlace(before, { change: event.change });
  const { notice, editor, editorsOpened } = before.place;
  const change = before.place.change === "unseen" ? "unseen" : undefined;
  const offers = offersAfter(before.place, event);
  const questionnaire = withPlace(before, { notice: undefined, collapsed: false, change, ...offers });
  if (event.kind === "decline" && event.confirmed) return endFromBoxes(questionnaire, event, abilities, notice);
  if (event.kind === "decline" && event.offered) return questionnaire;
  if (answersOffer(before.place, event)) {
    const kept =
      event.kind === "save" ? withPlace(reduce(questionnaire, { ...event, kind: "draft" }), offers) : questionnaire;
    return takesUpDecline(before.place, event) ? { ...kept, ending: "declined" } : kept;
  }
  const works = (action: keyof Actions): boolean => isAvailable(questionnaire, action, abilities.explains);
  switch (event.kind) {
    case "touch":
    case "later":
      return questionnaire;
    case "collapse":
      return withPlace(questionnaire, { collapsed: event.collapsed });
    case "focus":
      return works("move") && !editor?.among ? focus(beforeMove(questionnaire), event.row) : questionnaire;
    case "phrase":
      return beginPhrase(editor ? leave(questionnaire, editor) : questionnaire, event);
    case "goTo":
      return changePage(questionnaire, (from) => goTo(from, event.page));
    case "draft":
      return editor && event.editor === editorsOpened ? draft(questionnaire, editor, event.text) : questionnaire;
    case "lateDraft":
      return keepLateDraft(questionnaire, event.editor, event.text);
    case "edits":
      return withEdits(questionnaire, event.edits);
    case "detach": {
      const page = imageOwner(questionnaire, event.page);
      return page === undefined
        ? questionnaire
        : withEdits(questionnaire, [{ kind: "removeImage", page, image: event.image }]);
    }
    case "edit":
    case "check":
    case "checkNone":
    case "clearQuestion":
    case "type":
    case "explainOption":
      return actAnywhere(questionnaire, event, abilities);
    case "chatAbout":
    case "submit":
      return endFromBoxes(questionnaire, event, abilities, notice);
    case "visit":
      return visit(questionnaire, event.page, event.revising);
    case "advance":
      return advance(questionnaire);
    case "chat":
      return redirect(questionnaire);
    case "end":
      if (event.ending === "redirected" && !offersChat(questionnaire)) return questionnaire;
      return { ...questionnaire, ending: event.ending };
    default:
      return works(event.kind)
        ? act(questionnaire, event, { notice, picksTexts: abilities.picksTexts })
        : questionnaire;
  }
}

export function reduce(before: Questionnaire, event: Event, abilities: Abilities = { explains: true }): Questionnaire {
  const after = reduced(before, event, abilities);
  const hasOpened = after.place.editorsOpened > before.place.editorsOpened && event.kind !== "lateDraft";
  return hasOpened ? withAllTexts(after, abilities.picksTexts) : after;
}

/**
 * Saves text that was typed after its view closed. The editor is reopened, so that a view that is already back shows
 * the text.
 */
export function keepLateDraft(questionnaire: Questionnaire, editorId: number, text: string): Questionnaire {
  const { editor, editorsOpened, typed } = questionnaire.place;
  if (!editor || editor.field === "filter" || editorId !== editorsOpened) return questionnaire;
  if (isSecretSlot(questionnaire.call, editor) || text === typed) return questionnaire;
  const drafted = draft(questionnaire, editor, text);
  return openEditor(drafted, drafted.place.editor ?? editor, drafted.place.typed);
}

/** An editor that is already open starts from its own text, if its field still has that. */
export function enterScreen(questionnaire: Questionnaire, picksTexts?: boolean): Questionnaire {
  const { answers, place } = questionnaire;
  const { editor } = place;
  if (!editor) return questionnaire;
  const isKept = editor.field !== "filter" && textsIn(answers, editor).some((text) => isSameText(text, place.typed));
  const typed = isKept ? place.typed : startingText(questionnaire, editor);
  const typing = phraseIn(questionnaire);
  // A phrase goes on only if no other screen has written its field since.
  const goesOn = typing && (editor.field === "filter" || wordsOf(questionnaire, typing) === typed);
  const phrase = goesOn ? typing.phrase : undefined;
  const shown = withPlace(questionnaire, {
    editor: {
      ...editor,
      phrase,
      text: phrase?.text ?? typed,
      wasLeft: undefined,
      secretRevision: revisionAt(questionnaire, editor),
    },
    typed,
  });
  return editor.wasLeft ? withAllTexts(shown, picksTexts) : shown;
}

/** An editor can't start from a secret's draft, and must not save what it does not show. */
export function leaveScreen(questionnaire: Questionnaire): Questionnaire {
  const { editor } = questionnaire.place;
  if (!editor) return questionnaire;
  const typed = isSecretSlot(questionnaire.call, editor) ? "" : questionnaire.place.typed;
  return withPlace(questionnaire, { editor: { ...editor, among: undefined, wasLeft: true }, typed });
}

/** Opens an ended questionnaire again, with no warning left armed and no model call to repeat. */
export function reopen(questionnaire: Questionnaire): Questionnaire {
  const cleared = { notice: undefined, later: undefined, declining: undefined, collapsed: false };
  return stopExplaining(withPlace({ ...questionnaire, ending: undefined }, cleared));
}
