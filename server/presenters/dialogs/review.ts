// The dialogs that show all that would be sent.
import {
  customSlot,
  holdsInput,
  MESSAGE_SLOT,
  offersCustom,
  offersMessage,
  offersNotes,
  pagesOf,
  reviewPage,
  savedText,
} from "../../../protocol/answers/sheet.ts";
import { AFTER_DISMISSAL, shortTab, slotLabel } from "../../../protocol/answers/words.ts";
import { waitKindOf } from "../../../protocol/call/queries.ts";
import { cleanLine, clip, paragraphs } from "../../../protocol/clean-text.ts";
import { offers } from "../../../protocol/omissions.ts";
import type { Slot } from "../../../protocol/schemas/answers.ts";
import type { Question } from "../../../protocol/schemas/call.ts";
import type { Ending } from "../../../protocol/schemas/details.ts";
import { withEarlier } from "../../questionnaire/phrase.ts";
import { reviewRows } from "../../questionnaire/rows.ts";
import { openPage, pageCount } from "../../questionnaire/state.ts";
import { REVIEW_TITLE, whatIsUnsent } from "../../questionnaire/wording.ts";
import { answersIn, heading, imagesSent, type PromptSource } from "../dialog-text.ts";
import {
  type Choice,
  DECLINE,
  type DialogPosition,
  type DialogStep,
  go,
  imageChoices,
  type ListPrompt,
  laterChoices,
  menu,
  type Prompt,
  type PromptOutcome,
  replacing,
  take,
} from "./prompt.ts";

const SUBMIT = "Submit";
const REMINDER_CHARACTERS = 300;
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
  pagesOf(source.questionnaire).flatMap(({ question, reply }, page, all) =>
    offersNotes(question)
      ? reply.selected.map((row) =>
          textChoice(source, { field: "note", page, row }, all.length > 1 ? ` (${shortTab(question)})` : ""),
        )
      : [],
  );

/** A lone question has no page for its Review. */
export const toReview = ({ questionnaire }: PromptSource, ...steps: DialogStep[]): PromptOutcome =>
  pageCount(questionnaire.call) > 1 ? take(...steps) : go({ kind: "confirm", ending: "submitted" }, ...steps);

export const noteList = (source: PromptSource): Prompt =>
  menu(
    heading(source, NOTES_LABEL, { isOurs: true }),
    [...noteChoices(source), { label: "Back", outcome: toReview(source) }],
    0,
  );

/** Other questions may lie between a question and its last dialog. An approval is known only by its input. */
function reminderOf({ question, context = "", waitKind }: Question): string {
  return paragraphs(clip(question, REMINDER_CHARACTERS), waitKind && clip(context, REMINDER_CHARACTERS));
}

/** In a chat, text at a last dialog adds to the note to the assistant, or else replaces a lone question's own answer. */
function withTyping({ questionnaire }: PromptSource, list: ListPrompt, next: DialogPosition): ListPrompt {
  const { call } = questionnaire;
  const [lone, second] = call.questions;
  const adds = offersMessage(call) || undefined;
  const slot = adds ? MESSAGE_SLOT : lone && !second && offersCustom(lone) && customSlot(lone, 0);
  if (!slot) return list;
  const written = (text: string): string => (adds ? withEarlier(savedText(questionnaire.answers, slot), text) : text);
  // The reply names the item after Submit, so that it sends nothing even if its text is lost.
  const typing = { labels: [], ownAnswer: 1, adds };
  return {
    kind: "select",
    dialog: { ...list.dialog, typing },
    read: (indices, text) => (text ? go(next, ...replacing(slot, written(text))) : list.read(indices)),
  };
}

export function review(source: PromptSource): Prompt {
  const { questionnaire, presenter } = source;
  const { call } = questionnaire;
  const lone = pageCount(call) === 1 ? call.questions[0] : undefined;
  const rows = reviewRows(questionnaire);
  const changes = pagesOf(questionnaire).map(
    ({ question }, page): Choice => ({
      label: lone ? "Change" : `Change ${shortTab(question)}`,
      // A chat shows descriptions beside the body, which has the answers already.
      description: presenter.confirmsSubmit ? undefined : oneLine(rows[page]?.text ?? rows[page]?.warning),
      outcome: lone ? take() : take({ kind: "visit", page, revising: true }),
    }),
  );
  const notes = noteChoices(source);
  const isCrowded = notes.length > 1 && changes.length + notes.length + 2 > MOST_ROWS;
  const choices = [
    { label: SUBMIT, outcome: toReview(source, { kind: "advance" }) },
    ...changes,
    ...(isCrowded ? [{ label: NOTES_LABEL, outcome: go({ kind: "noteList" }) }] : notes),
    ...(offersMessage(call) ? [textChoice(source, MESSAGE_SLOT)] : []),
    ...imageChoices(source, reviewPage(call), toReview(source).next),
    ...laterChoices(source),
  ];
  const parts = {
    more: [lone && reminderOf(lone), answersIn(questionnaire, presenter)],
    brief: [whatIsUnsent(questionnaire)],
  };
  const list = menu(heading(source, lone ? "Send this answer?" : REVIEW_TITLE, { ...parts, isOurs: true }), choices, 0);
  return presenter.confirmsSubmit ? withTyping(source, list, toReview(source).next) : list;
}

/** The last dialog before a chat or a decline, either of which sends the answers so far. */
export function otherEnding(source: PromptSource, ending: Ending): Prompt {
  const { questionnaire } = source;
  const { call } = questionnaire;
  const question = openPage(questionnaire)?.question;
  const isChat = ending === "redirected";
  const declines = waitKindOf(call) ? `Dismiss this? ${AFTER_DISMISSAL}` : "Decline to answer?";
  const sendsAnswers = (isChat || offers(call.questions[0], "partial")) && holdsInput(questionnaire);
  const sent = sendsAnswers
    ? ["Your answers so far are sent too.", answersIn(questionnaire, source.presenter, true)]
    : [];
  const more = [question && reminderOf(question), ...sent];
  // The heading of a lone question names its images.
  const warnings = [whatIsUnsent(questionnaire), pageCount(call) > 1 && sendsAnswers && imagesSent(questionnaire)];
  const choices = [
    { label: SUBMIT, outcome: isChat ? take({ kind: "chat" }) : DECLINE },
    { label: "Back", outcome: take() },
  ];
  const top = heading(source, isChat ? "Ask the agent to talk this over?" : declines, { more, warnings, isOurs: true });
  const list = menu(top, choices, 1);
  return isChat && offersMessage(call) ? withTyping(source, list, { kind: "confirm", ending }) : list;
}
