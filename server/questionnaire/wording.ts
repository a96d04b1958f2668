// The words that the panel and the dialogs share.

import { type Unsent, unsentIn } from "../../protocol/answers/sending.ts";
import {
  asksWhat,
  holdsInput,
  isMissing,
  isSameSlot,
  isSecretSlot,
  type Page,
  pagesOf,
  tidy,
} from "../../protocol/answers/sheet.ts";
import {
  AFTER_DISMISSAL,
  POINT_LABEL,
  SECRET_KEPT,
  SECRET_LOST,
  shortTab,
  slotLabel,
  unsentSummary,
  whatIsMissing,
} from "../../protocol/answers/words.ts";
import { bareLabel } from "../../protocol/call/labels.ts";
import { waitKindOf } from "../../protocol/call/queries.ts";
import { cleanLine, cleanText, clip, clipStart } from "../../protocol/clean-text.ts";
import { offers } from "../../protocol/omissions.ts";
import { butNoSecret, choicesIn } from "../../protocol/result/summary.ts";
import type { Slot } from "../../protocol/schemas/answers.ts";
import type { Call, Option, Question } from "../../protocol/schemas/call.ts";
import type { View } from "../../protocol/schemas/view.ts";
import { detailsOf } from "./details.ts";
import { writtenElsewhere } from "./editor.ts";
import { memoize } from "./memoize.ts";
import { savesText } from "./phrase.ts";
import { openPage, type Questionnaire } from "./state.ts";
import type { OpenEditor } from "./state-schema.ts";

export const REVIEW_TITLE = "Review your answers";
export const NOT_HERE = "This can't be answered here.";

/** Drops "(Recommended)" from the label, since the star already says that. */
export const shownLabel = ({ label }: Option): string => cleanLine(bareLabel(label));

export const effectOf = ({ action }: Option): string | undefined =>
  action && `Switches to ${cleanLine(action.mode)} mode`;

export const cleanOptional = (text: string | undefined): string | undefined => (text ? cleanText(text) : undefined);

/** A box saves its text untrimmed. */
export const shownText = (text = ""): string | undefined => cleanOptional(tidy(text));

/** A label for a whole call, where there is room for only one line. */
export const callLabel = ({ questions }: Call): string => clip(cleanLine(questions[0]?.question ?? ""), 120);

/** For a secret question, unless its asker said that no model reads the result. */
export const secretWarning = (
  { secret }: Question,
  { readByModel = true }: { readByModel?: boolean },
): string | undefined =>
  secret && readByModel ? "The model will receive this answer, and its conversation will store it." : undefined;

/** What an open editor asks for. */
export function editorLabel(questionnaire: Questionnaire, slot: Slot & Pick<OpenEditor, "chats" | "phrase">): string {
  if (slot.phrase) return "";
  if (slot.chats) return POINT_LABEL;
  const question = questionnaire.call.questions[slot.page];
  const isCatchAllNote = slot.field === "note" && question && asksWhat(question, slot.row);
  if (isCatchAllNote) return "Say what you have in mind";
  return slotLabel(questionnaire.call, slot).replace(/^Question/, "Empty for the trade-offs, or ask");
}

/** What the empty editor of a question's own text shows. */
export const placeholderOf = ({ question, reply }: Page): string | undefined =>
  question.secret && reply.custom ? SECRET_KEPT : cleanLine(question.placeholder ?? "") || undefined;

/** The unsent texts, without the text that the person is still typing in this screen's editor. */
export const unsentHere = (questionnaire: Questionnaire): Unsent[] =>
  memoize(questionnaire.answers, [], () => unsentIn(questionnaire)).filter(
    ({ slot }) => !isSameSlot(questionnaire.place.editor, slot),
  );

export const whatIsUnsent = (questionnaire: Questionnaire): string | undefined =>
  unsentSummary(questionnaire.call, unsentHere(questionnaire));

/** What the countdown will choose for the open question, or in Review for all. */
export function timeoutOutcome(
  questionnaire: Questionnaire,
  { outlastsTimeout }: { outlastsTimeout?: boolean },
): string {
  if (outlastsTimeout) return "A time-out leaves this for later";
  if (!offers(questionnaire.call.questions[0], "partial")) return "A time-out sends nothing";
  const { call, place } = questionnaire;
  const page = openPage(questionnaire);
  const open = detailsOf(questionnaire, "timedOut").answers.filter(({ source }) => source === "timeout");
  const here = open.filter(({ tab }) => !page || tab === call.questions[place.page]?.tab);
  const outcomes = here.map((answer) => {
    const subject = page ? "this question" : shortTab(answer);
    if (answer.kind === "unanswered") return `leaves ${subject} unanswered`;
    if (answer.kind === "skipped") return `skips ${subject}`;
    return `picks ${clip(choicesIn(answer), 120)}${page ? "" : ` for ${subject}`}`;
  });
  const outcome = outcomes.join("; ") || `sends your ${page ? "answer" : "answers"}${butNoSecret(questionnaire.call)}`;
  return `A time-out ${outcome}${open.length > here.length ? " (Review has the rest)" : ""}`;
}

const DEFAULT_KEYS = { decline: "Esc", confirm: "Enter", select: "Space", save: "Enter" };
const QUOTED_CHARACTERS = 120;

type NoticeParts = (string | { action: keyof typeof DEFAULT_KEYS })[];

/** Quotes the end of the other screen's text, since that is where the person is typing. */
export function quotedFromElsewhere(questionnaire: Questionnaire): string | undefined {
  const texts = writtenElsewhere(questionnaire).map((text) => cleanLine(clipStart(text, QUOTED_CHARACTERS)));
  return texts.join("” and “") || undefined;
}

function elsewhereParts(questionnaire: Questionnaire, picksTexts: boolean): NoticeParts {
  const text = quotedFromElsewhere(questionnaire);
  if (text === undefined || !savesText(questionnaire)) return [];
  const picks = picksTexts && questionnaire.place.typed.trim() !== "";
  return [`On another screen: “${text}” `, { action: "save" }, picks ? " lets you pick." : " adds it here."];
}

/** The editor shows one of the texts, or all of them. */
function pickParts(questionnaire: Questionnaire, { among = [], text }: OpenEditor): NoticeParts {
  const which = among.includes(text)
    ? `${among.length} texts were written here. Not shown: “${quotedFromElsewhere(questionnaire) ?? ""}”`
    : "These are the texts together.";
  return [`${which} ↑↓ shows another, `, { action: "save" }, " keeps what is in the box."];
}

function laterParts(questionnaire: Questionnaire): NoticeParts {
  const { editor } = questionnaire.place;
  const secret = editor && isSecretSlot(questionnaire.call, editor) ? ", but for this secret" : "";
  return [
    { action: editor ? "save" : "confirm" },
    ` leaves this for later. Nothing is sent, and all is kept${secret}.`,
  ];
}

/** What a decline does with the person's work. */
function declineEffects(questionnaire: Questionnaire): string {
  const unsent = whatIsUnsent(questionnaire);
  const sends = offers(questionnaire.call.questions[0], "partial") && holdsInput(questionnaire);
  return `${sends ? ` Your answers so far are sent${butNoSecret(questionnaire.call)}.` : ""}${unsent ? ` ${unsent}.` : ""}`;
}

function noticeParts(questionnaire: Questionnaire): NoticeParts {
  const { notice, change, declining, editor } = questionnaire.place;
  const dismisses = waitKindOf(questionnaire.call) && `dismisses this. ${AFTER_DISMISSAL}`;
  if (declining)
    return [{ action: "confirm" }, ` ${dismisses ?? "declines to answer."}${declineEffects(questionnaire)}`];
  if (editor?.among) return pickParts(questionnaire, editor);
  if (change === "told") return ["This was changed on another screen. Look it over, then go on."];
  if (openPage(questionnaire)?.reply.secretLost && (!notice || notice === "required")) return [SECRET_LOST];
  switch (notice) {
    case "decline":
      return [{ action: "decline" }, ` again ${dismisses ?? "declines."}${declineEffects(questionnaire)}`];
    case "secret":
      return ["A secret was typed on another screen. ", { action: "save" }, " again replaces it with this one."];
    case "unsent":
      return [`${whatIsUnsent(questionnaire)}. `, { action: "confirm" }, " again goes on without it."];
    case "none":
      if (!openPage(questionnaire)) return ["Nothing is answered. Submit again to skip."];
      return ["Nothing is checked. ", { action: "select" }, " checks; ", { action: "confirm" }, " again means none."];
    case "required":
      if (questionnaire.call.questions[0]?.readOnly) return [NOT_HERE];
      if (openPage(questionnaire)) return ["This question is required. Answer it to go on."];
      return [whatIsMissing(pagesOf(questionnaire).filter(isMissing))];
    case undefined:
      return [];
  }
}

/** `inView` is false for dialogs, whose boxes are not the state's editor, and which have a row for "later". */
export function noticeOf(
  questionnaire: Questionnaire,
  inView = true,
  picksTexts = false,
): Pick<View, "notice" | "noticeParts"> {
  const own = inView && questionnaire.place.later ? laterParts(questionnaire) : noticeParts(questionnaire);
  const parts = own.length === 0 && inView ? elsewhereParts(questionnaire, picksTexts) : own;
  return {
    notice: parts.map((part) => (typeof part === "string" ? part : DEFAULT_KEYS[part.action])).join("") || undefined,
    noticeParts: parts.some((part) => typeof part !== "string") ? parts : undefined,
  };
}
