// Which entries ended without the person's answer arriving, and what the person is told of them. Pure.
import { allTexts, holdsInput, isSameSlot, type Sheet, slotOf } from "../../protocol/answers/sheet.ts";
import { cleanLine } from "../../protocol/clean-text.ts";
import type { Slot, SlotText } from "../../protocol/schemas/answers.ts";
import type { Missed } from "../../protocol/schemas/journal.ts";
import { unsentBy } from "../questionnaire/details.ts";
import type { Entry } from "./format.ts";

const WHY: Record<Missed["cause"], string> = {
  nobody: "Nobody was there to answer it.",
  timedOut: "It timed out, and its asker went on without you.",
  withdrawn: "It was withdrawn before you answered.",
  died: "The program that asked it ended before you answered.",
  notTaken: "You answered, but its asker did not take the answer.",
};
const ASK_AGAIN = "Go to its asker in that folder, and give it your answer or have it ask again.";
const COMES_BACK = " Your text comes back with the same question.";

/** A filter that was typed at a list is no part of an answer. */
const isFilter = ({ field }: Slot): boolean => field === "filter";

export const withoutFilters = (texts: SlotText[]): SlotText[] => texts.filter(({ slot }) => !isFilter(slot));

export function holdsDrafts({ call, answers }: Sheet): boolean {
  const drafts = Object.entries(answers.drafts).filter(([key]) => !isFilter(slotOf(key)));
  return holdsInput({ call, answers: { ...answers, drafts: Object.fromEntries(drafts) } });
}

/** The person ended it, and its asker has not said that it has the result. */
export const isUntaken = ({ ending, acknowledged }: Entry): boolean =>
  !acknowledged && (ending === "submitted" || ending === "redirected" || ending === "declined");

/** What the person typed for this call, and its asker does not have. */
export function missedTexts(entry: Entry): SlotText[] {
  const { call, ending, acknowledged, earlier, startTexts = [] } = entry;
  const known = earlier ? allTexts({ call, answers: earlier.answers }) : [];
  return withoutFilters(ending && acknowledged ? unsentBy(entry, ending) : allTexts(entry)).filter(
    ({ slot, text }) =>
      text !== startTexts[slot.page] && !known.some((other) => isSameSlot(other.slot, slot) && other.text === text),
  );
}

/** Why it is missed, or will be once no sidecar has it any more. */
export function missedCause(entry: Entry): Missed["cause"] | undefined {
  const { ending, openIn, left = "withdrawn", byPerson, dismissed } = entry;
  if (dismissed || (ending && ending !== "timedOut" && !isUntaken(entry))) return undefined;
  if (ending === "submitted" || ending === "redirected") return "notTaken";
  if ((byPerson || ending === "declined") && missedTexts(entry).length === 0) return undefined;
  if (ending) return ending === "timedOut" ? ending : "notTaken";
  return openIn === undefined ? left : "died";
}

export function missedOf(entry: Entry): Missed | undefined {
  const cause = missedCause(entry);
  if (!cause) return undefined;
  const comesBack = entry.same && isReplaceable(entry) && missedTexts(entry).length > 0;
  return { cause, why: WHY[cause], howToGoOn: cleanLine(entry.howToGoOn ?? ASK_AGAIN) + (comesBack ? COMES_BACK : "") };
}

/** Whether the same question, asked again, takes the place of this entry and starts from its drafts. */
export function isReplaceable(entry: Entry): boolean {
  // A call that counts on its time-out would lose it to the drafts, and would wait for a person who is away.
  if (entry.acknowledged && entry.call.timeoutSeconds !== undefined) return false;
  return missedCause(entry) !== undefined || (!entry.dismissed && !entry.ending && holdsDrafts(entry));
}
