// A missed questionnaire in words, for the inbox and for `history`. All of it is cleaned.
import { shortTab, slotLabel } from "../answers/words.ts";
import { cleanLine, cleanText } from "../clean-text.ts";
import type { PastQuestionnaire } from "../schemas/journal.ts";

/** Enough of an id to tell it from every other in a journal. */
export const shortId = ({ id = "" }: PastQuestionnaire): string => cleanLine(id).slice(0, 8);

/** Why it was missed, and how to go on. */
export const missedSentences = ({ missed }: PastQuestionnaire): string =>
  cleanLine(`${missed?.why ?? ""} ${missed?.howToGoOn ?? ""}`);

/** Each text that the asker does not have, and the field that it was typed in. */
export const unsentTexts = ({ details, unsent = [] }: PastQuestionnaire): { label: string; text: string }[] =>
  unsent.map(({ slot, text }) => {
    const question = details.questions.length > 1 && slot.field !== "message" && details.questions[slot.page];
    return { label: slotLabel(details, slot) + (question ? ` (${shortTab(question)})` : ""), text: cleanText(text) };
  });
