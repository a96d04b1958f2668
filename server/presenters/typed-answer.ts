// A multi-select answered in a text box, in a dialog or in a form.

import type { Gesture } from "../../protocol/answers/gestures.ts";
import { customSlot, offersCustom } from "../../protocol/answers/sheet.ts";
import { cleanLine } from "../../protocol/clean-text.ts";
import type { Question } from "../../protocol/schemas/call.ts";
import { hasNumbers } from "../questionnaire/state.ts";
import type { AtQuestion } from "./dialog-text.ts";
import { readTypedChoices } from "./typed-choices.ts";

export const howToType = (question: Question): string =>
  `Type ${hasNumbers(question) ? "numbers or " : ""}labels${offersCustom(question) ? ", or your own answer" : ""}.`;

/** Undefined for a text that says nothing, or more than its asker can take. */
export function typedAnswer(
  { question, page }: AtQuestion,
  text: string,
): { rows: number[]; steps: Gesture[] } | undefined {
  const labels = question.options.map(({ label }) => cleanLine(label));
  const { indices: rows, custom } = readTypedChoices(text, labels);
  if (custom ? !offersCustom(question) : rows.length === 0) return undefined;
  const steps: Gesture[] = [{ kind: "choose", page, rows }];
  if (custom) steps.push({ kind: "write", slot: customSlot(question, page), text: custom });
  return { rows, steps };
}
