import { cleanLine, clip } from "../../../protocol/clean-text.ts";
import { savedText } from "../../questionnaire/choices.ts";
import { reviewRows } from "../../questionnaire/rows.ts";
import { MESSAGE_SLOT, pagesOf } from "../../questionnaire/state.ts";
import type { Slot } from "../../questionnaire/state-schema.ts";
import { REVIEW_TITLE, shortTab, slotLabel } from "../../questionnaire/wording.ts";
import { heading, type PromptSource } from "../dialog-text.ts";
import { type Choice, go, menu, type Prompt, take } from "./prompt.ts";

export function review(source: PromptSource): Prompt {
  const { questionnaire } = source;
  const rows = reviewRows(questionnaire);
  const brief = (text: string | undefined): string | undefined => (text ? clip(cleanLine(text), 200) : undefined);
  const textChoice = (slot: Slot, suffix = ""): Choice => ({
    label: `${slotLabel(questionnaire, slot)}${suffix}`,
    description: brief(savedText(questionnaire, slot)),
    outcome: go({ kind: "text", slot }),
  });
  const pages = pagesOf(questionnaire);
  const changes = pages.map(
    ({ question }, page): Choice => ({
      label: `Change ${shortTab(question)}`,
      description: brief(rows[page]?.text ?? rows[page]?.warning),
      outcome: take({ kind: "visit", page, revising: true }),
    }),
  );
  const notes = pages.flatMap(({ question, reply }, page) =>
    reply.selected.map((row) => textChoice({ field: "note", page, row }, ` (${shortTab(question)})`)),
  );
  const below = (sign: string, text: string | undefined): string => (text ? `\n  ${sign} ${text}` : "");
  const answers = rows.flatMap(({ label, text, warning, note, effect }) =>
    text || warning
      ? [`${label}: ${text ?? warning}${effect ? ` (${effect})` : ""}${below("✎", note)}${below("!", text && warning)}`]
      : [],
  );
  const choices = [
    { label: "Submit", outcome: take({ kind: "advance" }) },
    ...changes,
    ...notes,
    textChoice(MESSAGE_SLOT),
  ];
  return menu(heading(source, REVIEW_TITLE, [answers.join("\n")]), choices, 0);
}
