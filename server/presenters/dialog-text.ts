import { cleanLine, cleanText, clip, paragraphs } from "../../protocol/clean-text.ts";
import type { Question } from "../../protocol/schemas/call.ts";
import type { SelectDialog } from "../../protocol/schemas/dialog.ts";
import type { Presenter } from "../../protocol/schemas/methods.ts";
import { type Page, pageCount, type Questionnaire, reviewPage } from "../questionnaire/state.ts";
import type { AskStatus } from "../questionnaire/view.ts";
import {
  cleanOptional,
  effectOf,
  noticeOf,
  shownLabel,
  timeoutOutcome,
  unsentSummary,
} from "../questionnaire/wording.ts";

const TITLE_CHARACTERS = 160;
const PREVIEW_CHARACTERS = 600;

export type DialogItem = SelectDialog["items"][number];

export interface PromptSource {
  readonly questionnaire: Questionnaire;
  readonly status: AskStatus;
  readonly presenter: Presenter;
}

export type AtQuestion = PromptSource & Page & { page: number };

/** A title of one line. The body has whatever did not fit in it, then `more`. */
export function heading(
  { questionnaire, status, presenter }: PromptSource,
  subject: string,
  more: (string | undefined)[],
): Pick<SelectDialog, "title" | "body"> {
  const { call, state } = questionnaire;
  const { asker, waiting, countdown } = status;
  const text = cleanText(subject).trim();
  const line = clip(cleanLine(text), TITLE_CHARACTERS);
  const count = reviewPage(call);
  // Such a host holds the countdown until this dialog is in view, and the dialog can't be changed then.
  const timesOut = countdown && (!countdown.paused || presenter.reportsVisibility);
  const title = [
    asker && `${clip(asker, 80)} asks:`,
    count > 1 && state.page < count && `[${state.page + 1}/${count}]`,
    line,
    timesOut && `(times out in ${countdown.seconds} s)`,
    waiting > 0 && `(${waiting} more waiting)`,
  ];
  // With several questions, Review says this.
  const unsent = pageCount(call) === 1 && unsentSummary(questionnaire);
  const outcome = timesOut && `${timeoutOutcome(questionnaire)}.`;
  const body = paragraphs(noticeOf(questionnaire).notice ?? unsent, line !== text && text, ...more, outcome);
  return { title: title.filter(Boolean).join(" "), body: cleanOptional(body) };
}

export function optionItems(question: Question, selected: number[], { fullPreviews }: Presenter): DialogItem[] {
  return question.options.map((option, row) => {
    const preview = cleanOptional(option.preview);
    const effect = effectOf(option);
    // The effect is in the label, since that is all that some hosts show.
    const unnumbered = `${shownLabel(option)}${option.recommended ? " ★" : ""}${effect ? ` (${effect})` : ""}`;
    return {
      label: `${row + 1}. ${unnumbered}`,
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

export const aboutQuestion = ({ context, reason }: Question): (string | undefined)[] => [
  context,
  reason && `★ Recommended: ${reason}`,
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
