// The words that the panel and the dialogs share.
import { cleanLine, cleanText, clip } from "../../protocol/clean-text.ts";
import { bareLabel } from "../../protocol/read-call/index.ts";
import type { Option, Question } from "../../protocol/schemas/call.ts";
import { customRow, isMissing, pageAt, pagesOf, type Questionnaire } from "./state.ts";
import type { Slot } from "./state-schema.ts";

export const REVIEW_TITLE = "Review your answers";
export const MESSAGE_LABEL = "Note to assistant";

/** The star says "recommended", so the label need not. */
export const shownLabel = ({ label }: Option): string => cleanLine(bareLabel(label));

export const effectOf = ({ action }: Option): string | undefined =>
  action && `Switches to ${cleanLine(action.mode)} mode`;

export const cleanOptional = (text: string | undefined): string | undefined => (text ? cleanText(text) : undefined);

export const shortTab = (question: Question): string => clip(cleanLine(question.tab), 40);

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

export function noticeOf(questionnaire: Questionnaire): string | undefined {
  switch (questionnaire.state.notice) {
    case "decline":
      return "Esc again declines. Your answers so far are sent.";
    case "none":
      return "Nothing is checked. Space checks; Enter again means none.";
    case "required": {
      if (pageAt(questionnaire)) return "This question is required. Answer it to go on.";
      const missing = pagesOf(questionnaire).filter(isMissing);
      return `Required before submitting: ${missing.map(({ question }) => shortTab(question)).join(", ")}`;
    }
    case undefined:
      return undefined;
  }
}
