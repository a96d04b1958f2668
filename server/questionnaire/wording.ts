// The words that the panel and the dialogs share.

import { bareLabel } from "../../protocol/call/labels.ts";
import { cleanLine, cleanText, clip, clipStart } from "../../protocol/clean-text.ts";
import { MASK } from "../../protocol/constants.ts";
import { offers } from "../../protocol/omissions.ts";
import { butNoSecret, choicesIn } from "../../protocol/result/summary.ts";
import type { Call, Option, Question } from "../../protocol/schemas/call.ts";
import type { View } from "../../protocol/schemas/view.ts";
import { answerOnTimeout } from "./details.ts";
import { writtenElsewhere } from "./other-screens.ts";
import { savesText } from "./phrase.ts";
import {
  asksWhat,
  customRow,
  holdsInput,
  isAnswered,
  isMissing,
  isSecretSlot,
  type Page,
  pageAt,
  pagesOf,
  type Questionnaire,
} from "./state.ts";
import type { OpenEditor, Slot } from "./state-schema.ts";
import { allUnsent, type Unsent } from "./unsent.ts";

export const REVIEW_TITLE = "Review your answers";
export const SECRET_LOST = "A secret is never saved, so type this answer again.";
export const MESSAGE_LABEL = "Note to assistant";

/** The star says "recommended", so the label need not. */
export const shownLabel = ({ label }: Option): string => cleanLine(bareLabel(label));

export const effectOf = ({ action }: Option): string | undefined =>
  action && `Switches to ${cleanLine(action.mode)} mode`;

export const cleanOptional = (text: string | undefined): string | undefined => (text ? cleanText(text) : undefined);

export const shortTab = (question: Question): string => clip(cleanLine(question.tab), 40);

/** Stands for a whole call where there is one line. */
export const callLabel = ({ questions }: Call): string => clip(cleanLine(questions[0]?.question ?? ""), 120);

/** For a secret question, unless its asker said that no model reads the result. */
export const secretWarning = (
  { secret }: Question,
  { readByModel = true }: { readByModel?: boolean },
): string | undefined =>
  secret && readByModel ? "The model will receive this answer, and its conversation will store it." : undefined;

export function slotLabel({ call }: Questionnaire, { field, page, row }: Slot): string {
  const question = call.questions[page];
  const onCustom = question && row === customRow(question);
  const subject = onCustom ? "your text" : clip(cleanLine(question?.options[row]?.label ?? ""), 60);
  switch (field) {
    case "custom":
      return "Your answer";
    case "note":
      return `Note on ${subject}`;
    case "message":
      return MESSAGE_LABEL;
    case "explain":
      return `Empty for the trade-offs, or ask about ${subject}`;
    case "filter":
      return "Filter";
  }
}

/** What an open editor asks for. */
export function editorLabel(questionnaire: Questionnaire, slot: Slot & Pick<OpenEditor, "chats" | "phrase">): string {
  if (slot.phrase) return "";
  if (slot.chats) return "What do you want to talk over?";
  const question = questionnaire.call.questions[slot.page];
  const isCatchAllNote = slot.field === "note" && question && asksWhat(question, slot.row);
  return isCatchAllNote ? "Say what you have in mind" : slotLabel(questionnaire, slot);
}

/** What the empty editor of a question's own text shows. */
export const placeholderOf = ({ question, reply }: Page): string | undefined =>
  question.secret && reply.custom
    ? `${MASK} is kept unless you type another`
    : cleanLine(question.placeholder ?? "") || undefined;

/** For the row that holds the text. */
export function unsentMark({ slot, cause }: Unsent): string {
  if (cause === "draft") return slot.field === "note" ? "Draft note not sent" : "Draft not sent";
  return `${slot.field === "note" ? "Note" : "Text"} not sent unless selected`;
}

/** For a place away from the rows that hold the text. */
export function unsentSummary(
  questionnaire: Questionnaire,
  unsent: Unsent[] = allUnsent(questionnaire),
): string | undefined {
  const names = unsent.map(({ slot, cause }) => {
    const label = slot.field === "custom" ? "Typed text" : slotLabel(questionnaire, slot);
    return `${cause === "draft" ? "a draft of " : ""}your ${label.replace(/^./, (first) => first.toLowerCase())}`;
  });
  return names.length > 0 ? `Not sent: ${clip(names.join(", "), 200)}` : undefined;
}

/** What the countdown will choose for the open question, or in Review for all. */
export function timeoutOutcome(
  questionnaire: Questionnaire,
  { outlastsTimeout }: { outlastsTimeout?: boolean },
): string {
  if (outlastsTimeout) return "A time-out leaves this for later";
  if (!offers(questionnaire.call.questions[0], "partial")) return "A time-out sends nothing";
  const page = pageAt(questionnaire);
  const outcomes = (page ? [page] : pagesOf(questionnaire))
    .filter(({ reply }) => !isAnswered(reply))
    .map((each) => {
      const answer = answerOnTimeout(questionnaire.call, each);
      const subject = page ? "this question" : shortTab(each.question);
      if (answer.kind === "unanswered") return `leaves ${subject} unanswered`;
      if (answer.kind === "skipped") return `skips ${subject}`;
      return `picks ${clip(choicesIn(answer), 120)}${page ? "" : ` for ${subject}`}`;
    });
  const others = page && pagesOf(questionnaire).some(({ reply }) => reply !== page.reply && !isAnswered(reply));
  const outcome = outcomes.join("; ") || `sends your ${page ? "answer" : "answers"}${butNoSecret(questionnaire.call)}`;
  return `A time-out ${outcome}${others ? " (Review has the rest)" : ""}`;
}

const DEFAULT_KEYS = { decline: "Esc", confirm: "Enter", select: "Space", save: "Enter" };
const QUOTED_CHARACTERS = 120;

type NoticeParts = (string | { action: keyof typeof DEFAULT_KEYS })[];

/** The end of it, where the person is typing. */
export function quotedFromElsewhere(questionnaire: Questionnaire): string | undefined {
  const text = writtenElsewhere(questionnaire);
  return text === undefined ? undefined : cleanLine(clipStart(text, QUOTED_CHARACTERS));
}

function elsewhereParts(questionnaire: Questionnaire): NoticeParts {
  const text = quotedFromElsewhere(questionnaire);
  return text === undefined || !savesText(questionnaire)
    ? []
    : [`On another screen: “${text}” `, { action: "save" }, " adds it here."];
}

function laterParts(questionnaire: Questionnaire): NoticeParts {
  const { editor } = questionnaire.state;
  const secret = editor && isSecretSlot(questionnaire, editor) ? ", but for this secret" : "";
  return [
    { action: editor ? "save" : "confirm" },
    ` leaves this for later. Nothing is sent, and all is kept${secret}.`,
  ];
}

/** What a decline does with the person's work. */
function declineEffects(questionnaire: Questionnaire): string {
  const unsent = unsentSummary(questionnaire);
  const sends = offers(questionnaire.call.questions[0], "partial") && holdsInput(questionnaire.state);
  return `${sends ? ` Your answers so far are sent${butNoSecret(questionnaire.call)}.` : ""}${unsent ? ` ${unsent}.` : ""}`;
}

function noticeParts(questionnaire: Questionnaire): NoticeParts {
  const { notice, change, declining } = questionnaire.state;
  if (declining) return [{ action: "confirm" }, ` declines to answer.${declineEffects(questionnaire)}`];
  if (change === "told") return ["This was changed on another screen. Look it over, then go on."];
  if (pageAt(questionnaire)?.reply.secretLost && (!notice || notice === "required")) return [SECRET_LOST];
  switch (notice) {
    case "decline":
      return [{ action: "decline" }, ` again declines.${declineEffects(questionnaire)}`];
    case "unsent":
      return [`${unsentSummary(questionnaire)}. `, { action: "confirm" }, " again goes on without it."];
    case "none":
      if (!pageAt(questionnaire)) return ["Nothing is answered. Submit again to skip."];
      return ["Nothing is checked. ", { action: "select" }, " checks; ", { action: "confirm" }, " again means none."];
    case "required": {
      if (pageAt(questionnaire)) return ["This question is required. Answer it to go on."];
      const missing = pagesOf(questionnaire).filter(isMissing);
      return [`Required before submitting: ${missing.map(({ question }) => shortTab(question)).join(", ")}`];
    }
    case undefined:
      return [];
  }
}

/** `inView` is false for dialogs, whose boxes are not the state's editor, and which have a row for "later". */
export function noticeOf(questionnaire: Questionnaire, inView = true): Pick<View, "notice" | "noticeParts"> {
  const own = inView && questionnaire.state.later ? laterParts(questionnaire) : noticeParts(questionnaire);
  const parts = own.length === 0 && inView ? elsewhereParts(questionnaire) : own;
  return {
    notice: parts.map((part) => (typeof part === "string" ? part : DEFAULT_KEYS[part.action])).join("") || undefined,
    noticeParts: parts.some((part) => typeof part !== "string") ? parts : undefined,
  };
}
