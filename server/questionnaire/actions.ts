// Which intents work right now. The view turns this into hints, and the reducer ignores the rest.
import {
  chatRow,
  customRow,
  isAnswered,
  offersMessage,
  offersNotes,
  offersRow,
  type Page,
  replacesChoice,
} from "../../protocol/answers/sheet.ts";
import { waitKindOf } from "../../protocol/call/queries.ts";
import { offers } from "../../protocol/omissions.ts";
import type { Call, Question } from "../../protocol/schemas/call.ts";
import type { Actions } from "../../protocol/schemas/view.ts";
import { availableActions } from "../../protocol/view.ts";
import { writtenElsewhere } from "./editor.ts";
import { streaming } from "./explanations.ts";
import { isBareYesOrNo, meaningOf, type PhraseEditor, phraseIn, savesText } from "./phrase.ts";
import { cursorOf, hasNumbers, isTextBox, openPage, opensNote, pageCount, type Questionnaire } from "./state.ts";
import type { OpenEditor } from "./state-schema.ts";

const SAY_WHAT = "say what";

const advanceWord = (call: Call): string => (pageCount(call) === 1 ? "submit" : "next");

/** For a hint. A row that shows no number is the one at the cursor. */
const rowName = (question: Question, row: number): string => (hasNumbers(question) ? `${row + 1}` : "this");

const turnAction = (call: Call): Actions => (pageCount(call) > 1 ? { turn: "switch" } : {});

/** The hints say what Enter would make of the text so far. */
function phraseActions(questionnaire: Questionnaire, editor: PhraseEditor): Actions {
  const { call } = questionnaire;
  const { question } = openPage(questionnaire) ?? {};
  const picks = question?.multiSelect ? "check" : advanceWord(call);
  const words = !question
    ? "save as a note"
    : question.multiSelect
      ? "save"
      : pageCount(call) === 1
        ? ((question.customLabel && question.options[1]?.label.toLowerCase()) ?? "submit your words")
        : "answer with your words";
  const meaning = meaningOf(questionnaire, editor);
  const save = { empty: advanceWord(call), name: picks, filter: picks, words, nothing: "" }[meaning];
  return { move: "move", save, leave: meaning === "words" ? "back" : "clear", ...turnAction(call) };
}

function editorActions(questionnaire: Questionnaire, slot: OpenEditor): Actions {
  const { call } = questionnaire;
  const { field, page } = slot;
  const phrase = phraseIn(questionnaire);
  const addsText = !slot.among && writtenElsewhere(questionnaire).length > 0 && savesText(questionnaire);
  if (phrase && !addsText) return phraseActions(questionnaire, phrase);
  if (field === "filter") return { move: "move", save: "done", leave: "clear" };
  const turn = isTextBox(questionnaire, slot) && turnAction(call);
  if (slot.among) return { move: "other text", save: "keep this one", leave: "back" };
  if (addsText) return { save: "see both", leave: "back", ...turn };
  if (field === "explain") return { save: "ask", leave: "back" };
  if (slot.chats) return { save: "chat", leave: "back" };
  const advances = slot.advances || (field === "custom" && !call.questions[page]?.multiSelect);
  const staysUnsent = slot.advances && pageCount(call) === 1 && questionnaire.place.typed.trim() === "";
  return {
    save: staysUnsent ? "back" : advances ? advanceWord(call) : "save",
    leave: "back",
    ...turn,
  };
}

function escapeAction(questionnaire: Questionnaire): Actions {
  if (streaming(questionnaire)) return { stopExplaining: "stop explaining" };
  return questionnaire.place.filter ? { clearFilter: "clear filter" } : {};
}

export const clearAction = ({ reply }: Page): Actions =>
  isAnswered(reply) || reply.secretLost ? { clear: "clear" } : {};

export function pageActions(questionnaire: Questionnaire): Actions {
  const { call, place } = questionnaire;
  if (place.editor) return editorActions(questionnaire, place.editor);
  const page = openPage(questionnaire);
  return {
    move: page?.question.readOnly ? "" : "move",
    ...turnAction(call),
    ...(page && clearAction(page)),
    ...(page && page.question.options.length > 1 && !isBareYesOrNo(page.question) && { filter: "filter" }),
    ...(offersMessage(call) && { message: "message" }),
    ...escapeAction(questionnaire),
    decline: waitKindOf(call) ? "dismiss" : "decline",
  };
}

export const REVIEW_ROW_ACTIONS: Actions = { select: "edit", confirm: "submit" };

/** `page` is undefined in Review. `explains` says that the host has a model. */
export function rowActions(call: Call, page: Page | undefined, row: number, explains: boolean): Actions {
  if (!page) return REVIEW_ROW_ACTIONS;
  const { question, reply } = page;
  if (!offersRow(question, row) || question.readOnly) return {};
  const replaces = !question.multiSelect && replacesChoice(page, row);
  const confirm = replaces ? `choose ${rowName(question, row)} instead` : advanceWord(call);
  const note = offersNotes(question) && { note: "note" };
  if (row === chatRow(question)) return { ...(offersMessage(call) && { select: SAY_WHAT }), confirm: "chat" };
  if (row === customRow(question)) {
    return reply.custom ? { select: "edit", confirm, ...note } : { select: "type", confirm: "type" };
  }
  return {
    select: question.multiSelect ? "toggle" : "select",
    confirm,
    ...note,
    ...(opensNote(page, row) && { select: SAY_WHAT, ...(!question.multiSelect && { confirm: SAY_WHAT }) }),
    ...(explains && offers(question, "explain") && { explain: "explain" }),
  };
}

export function isAvailable(questionnaire: Questionnaire, action: keyof Actions, explains: boolean): boolean {
  const { call, place } = questionnaire;
  const focused = { actions: rowActions(call, openPage(questionnaire), cursorOf(questionnaire), explains) };
  return action in availableActions({ actions: pageActions(questionnaire), editor: place.editor }, focused);
}
