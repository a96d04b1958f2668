import { type Page, reviewPage, type Sheet } from "../../protocol/answers/sheet.ts";
import { cleanLine, cleanText, clip, paragraphs } from "../../protocol/clean-text.ts";
import { lastTimeLine } from "../../protocol/result/waiting-words.ts";
import type { Question } from "../../protocol/schemas/call.ts";
import type { SelectDialog } from "../../protocol/schemas/dialog.ts";
import type { Presenter } from "../../protocol/schemas/screen.ts";
import type { Row } from "../../protocol/schemas/view.ts";
import { reviewRows } from "../questionnaire/rows.ts";
import { hasNumbers, pageCount, type Questionnaire } from "../questionnaire/state.ts";
import type { AskStatus } from "../questionnaire/view.ts";
import {
  cleanOptional,
  effectOf,
  noticeOf,
  secretWarning,
  shownLabel,
  timeoutOutcome,
  whatIsUnsent,
} from "../questionnaire/wording.ts";

const TITLE_CHARACTERS = 160;
const PREVIEW_CHARACTERS = 600;
const QUESTION_CHARACTERS = 80;

export type DialogItem = SelectDialog["items"][number];

export interface PromptSource {
  readonly questionnaire: Questionnaire;
  /** As it was asked, without what other screens have written since. */
  readonly opening?: Sheet;
  readonly status: AskStatus;
  readonly offersLater?: boolean;
  readonly presenter: Presenter;
  /** This dialog or form opens the call, so it has the call's own title and description. */
  readonly isOpening?: boolean;
}

export type AtQuestion = PromptSource & Page & { page: number };

export type Heading = Pick<SelectDialog, "title" | "body" | "brief" | "lastTime" | "submits">;

type Texts = (string | false | undefined)[];

interface HeadingParts {
  /** They come first, since a host may show only the start of the body. */
  warnings?: Texts;
  more?: Texts;
  /** What stands for `more` where it does not fit. */
  brief?: Texts;
  /** It comes last, so that a host that cuts the body cuts this first. */
  lastTime?: string;
  /** The subject is our own question, which a chat must not put in the asker's mouth. */
  isOurs?: boolean;
}

/** These screens draw no image. */
export function imagesSent(questionnaire: Questionnaire): string | undefined {
  const names = reviewRows(questionnaire).flatMap(({ label, images = [] }) =>
    images.map(({ name }) => `${name} (${clip(label, 40)})`),
  );
  return names.length > 0 ? `Images that will be sent: ${names.join(", ")}` : undefined;
}

/** In a chat the questions have scrolled away, and a tab such as `Q2` would not say which one is meant. */
function chatLabel({ call }: Questionnaire, { label, description }: Row): string {
  if (!description) return label;
  return pageCount(call) === 1 ? "Your answer" : `${label} (${clip(cleanLine(description), QUESTION_CHARACTERS)})`;
}

/** All that a submit would send. With `onlyGiven`, it says nothing of the questions that have no answer. */
export function answersIn(questionnaire: Questionnaire, presenter?: Presenter, onlyGiven = false): string {
  const below = (sign: string, text: string | undefined): string =>
    text ? `\n  ${sign} ${text.replaceAll("\n", "\n    ")}` : "";
  const answers = reviewRows(questionnaire).flatMap((row) => {
    const { warning, note, effect, images } = row;
    const text = row.text ?? (presenter?.confirmsSubmit ? images?.map(({ name }) => name).join(", ") : undefined);
    const label = presenter?.confirmsSubmit ? chatLabel(questionnaire, row) : row.label;
    return text || (warning && !onlyGiven)
      ? [`${label}: ${text ?? warning}${effect ? ` (${effect})` : ""}${below("✎", note)}${below("!", text && warning)}`]
      : [];
  });
  return answers.join(presenter?.confirmsSubmit ? "\n\n" : "\n");
}

/** A title of one line. The body has whatever did not fit in it, then `more`. */
export function heading(
  { questionnaire, status, presenter, isOpening }: PromptSource,
  subject: string,
  { warnings = [], more = [], brief = [], lastTime, isOurs }: HeadingParts = {},
): Heading {
  const { call, place } = questionnaire;
  const { asker, waiting, countdown } = status;
  const text = cleanText(subject).trim();
  const clipped = clip(cleanLine(text), TITLE_CHARACTERS);
  // A chat shows title and body as one text, where a long question would stand twice. Its counts would also go stale.
  const isChat = presenter.confirmsSubmit;
  const line = isChat && asker && clipped !== text ? "" : clipped;
  const count = reviewPage(call);
  // Such a host holds the countdown until this dialog is in view, and the dialog can't be changed then.
  const timesOut = countdown && (!countdown.paused || presenter.reportsVisibility);
  const title = [
    asker && `${clip(asker, 80)}${isChat && isOurs ? "" : " asks"}:`,
    count > 1 && place.page < count && `[${place.page + 1}/${count}]`,
    line,
    timesOut && `(times out in ${countdown.seconds} s)`,
    waiting > 0 && !isChat && `(${waiting} more waiting)`,
  ];
  // With several questions, and in a chat, Review says this.
  const unsent = pageCount(call) === 1 && !isChat && whatIsUnsent(questionnaire);
  const outcome = timesOut && `${timeoutOutcome(questionnaire, status)}.`;
  const submits = place.page === pageCount(call) - 1;
  const changed = pageCount(call) === 1 && place.change === "told" && answersIn(questionnaire, presenter);
  const urgent = [
    noticeOf(questionnaire, false).notice ?? unsent,
    changed,
    ...warnings,
    submits && imagesSent(questionnaire),
  ];
  const [callTitle, description] = isOpening ? [call.title, call.description] : [];
  const body = paragraphs(
    ...urgent,
    callTitle,
    description,
    line !== text && text,
    ...more.filter((part) => part !== changed),
    outcome,
    lastTime,
  );
  const kept = [...urgent, outcome, ...brief, callTitle].flatMap((part) => (part ? cleanText(part) : []));
  return {
    title: title.filter(Boolean).join(" "),
    body: cleanOptional(body),
    brief: kept.length > 0 ? kept : undefined,
    lastTime,
    ...(presenter.typesAtLists && { submits }),
  };
}

export function optionItems(question: Question, selected: number[], { fullPreviews }: Presenter): DialogItem[] {
  const isNumbered = hasNumbers(question);
  return question.options.map((option, row) => {
    const preview = cleanOptional(option.preview);
    const effect = effectOf(option);
    // The effect is in the label, since that is all that some hosts show.
    const unnumbered = `${shownLabel(option)}${option.recommended ? " ★" : ""}${effect ? ` (${effect})` : ""}`;
    return {
      label: isNumbered ? `${row + 1}. ${unnumbered}` : unnumbered,
      number: row + 1,
      unnumbered,
      description: cleanOptional(option.description),
      preview: preview && !fullPreviews ? clip(preview, PREVIEW_CHARACTERS) : preview,
      selected: selected.includes(row) || undefined,
    };
  });
}

/** For a text box, which has no items. */
export const listed = (items: DialogItem[]): string =>
  items
    .flatMap(({ label, description, preview }) => [
      label,
      ...[description, preview].map((text) => text?.replace(/^/gm, "   ")),
    ])
    .filter(Boolean)
    .join("\n");

export const reasonOf = ({ reason }: Question): string | undefined => reason && `★ Recommended: ${reason}`;

export function lastTimeOf({ status, page }: AtQuestion): string | undefined {
  const lastTime = status.lastTimes?.[page];
  return lastTime && lastTimeLine(lastTime, Date.now());
}

export const aboutQuestion = (question: Question): Texts => [question.context, reasonOf(question)];

/** For the box that takes this question's typed answer. */
export const secretWarnings = ({ question, status, presenter }: AtQuestion): Texts => [
  question.secret && !presenter.masksSecrets && "This box can't hide a secret: the text is visible as you type it.",
  secretWarning(question, status),
];

/** Some hosts reply with the label, so no two may be the same. */
export function withDistinctLabels(items: DialogItem[]): DialogItem[] {
  const taken = new Set<string>();
  return items.map((item) => {
    let { label } = item;
    for (let copy = 2; taken.has(label); copy++) label = `${item.label} (${copy})`;
    taken.add(label);
    return { ...item, label };
  });
}
