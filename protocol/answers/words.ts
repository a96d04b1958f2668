// The words about answers that the sidecar and the page both show.
import { cleanLine, clip } from "../clean-text.ts";
import { MASK } from "../constants.ts";
import type { Slot } from "../schemas/answers.ts";
import type { Call, Question } from "../schemas/call.ts";
import type { Unsent } from "./sending.ts";
import { customRow, type Page } from "./sheet.ts";

export const MESSAGE_LABEL = "Note to assistant";
export const AFTER_DISMISSAL = "Nothing is sent, and the agent goes on waiting in its terminal.";
export const POINT_LABEL = "What do you want to talk over?";
export const SECRET_LOST = "A secret is never saved, so type this answer again.";
export const SECRET_KEPT = `${MASK} is kept unless you type another`;

export const shortTab = ({ tab }: Pick<Question, "tab">): string => clip(cleanLine(tab), 40);

/** For a question that blocks a submit. */
export const whyMissing = ({ reply }: Page): string => (reply.secretLost ? SECRET_LOST : "This question is required.");

export const whatIsMissing = (missing: Page[]): string =>
  `Required before submitting: ${missing.map(({ question }) => shortTab(question)).join(", ")}`;

/** For Review. */
export const ifUnanswered = ({ question, reply }: Page): string =>
  reply.secretLost ? SECRET_LOST : `Not answered${question.allowSkip ? ": it will be skipped" : ", and required"}`;

export function slotLabel({ questions }: Pick<Call, "questions">, { field, page, row }: Slot): string {
  const question = questions[page];
  const onCustom = question && row === customRow(question);
  const subject = onCustom ? "your text" : clip(cleanLine(question?.options[row]?.label ?? "an option"), 60);
  return {
    custom: "Your answer",
    note: `Note on ${subject}`,
    message: MESSAGE_LABEL,
    explain: `Question about ${subject}`,
    filter: "Filter",
    point: "Point for a chat",
  }[field];
}

/** For the row that holds the text. */
export function unsentMark({ slot, cause }: Unsent): string {
  if (cause === "rival") return "Another screen's text not sent";
  if (cause === "draft") return slot.field === "note" ? "Draft note not sent" : "Draft not sent";
  return `${slot.field === "note" ? "Note" : "Text"} not sent unless selected`;
}

/** For a place away from the rows that hold the text. */
export function unsentSummary(call: Call, unsent: Unsent[]): string | undefined {
  const names = unsent.map(({ slot, cause }) => {
    const label = slot.field === "custom" ? "Typed text" : slotLabel(call, slot);
    const which = { draft: "a draft of ", rival: "another version of ", unselected: "" }[cause];
    return `${which}your ${label.replace(/^./, (first) => first.toLowerCase())}`;
  });
  return names.length > 0 ? `Not sent: ${clip(names.join(", "), 200)}` : undefined;
}
