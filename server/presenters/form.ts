import { editsOf, type Gesture, imageRemovals, withEdits } from "../../protocol/answers/gestures.ts";
import { imagesOn, isSameSlot, type Sheet, savedText, textIn, writtenSlots } from "../../protocol/answers/sheet.ts";
import type { Answers, AnyEdit } from "../../protocol/schemas/answers.ts";
import type { FormField } from "../../protocol/schemas/dialog.ts";
import type { Step } from "../questionnaire/reduce.ts";
import { pageCount } from "../questionnaire/state.ts";
import { presentByRequests } from "./by-requests.ts";
import { formOf, type Values } from "./form-fields.ts";
import { plainSource } from "./plain-call.ts";
import type { Presentation, PresenterInput } from "./presenter.ts";

/** A host that submits every form by itself would otherwise be asked for a required answer for ever. */
const MAX_FORMS = 3;

const LAST_STEP = {
  submit: { kind: "advance" },
  decline: { kind: "end", ending: "declined" },
  dismiss: { kind: "end", ending: "interrupted" },
} satisfies Record<string, Step>;

function fits(field: FormField, value: Values[string] | undefined): boolean {
  if (value === undefined) return true;
  if (field.kind !== "select") return typeof value === (field.kind === "text" ? "string" : "boolean");
  return Array.isArray(value) && (field.many || value.length <= 1) && value.every((row) => row < field.items.length);
}

/** Undoes what other screens have changed. Their text becomes a draft, or is passed over where the form fills its field. */
function backTo(own: Answers, now: Sheet, filling: Gesture[]): AnyEdit[] {
  const texts = writtenSlots(now).flatMap((slot): AnyEdit[] => {
    const [from, to] = [textIn(now.answers, slot), savedText(own, slot)];
    if (from === textIn(own, slot) && savedText(now.answers, slot) === to) return [];
    if (filling.some((gesture) => "slot" in gesture && isSameSlot(gesture.slot, slot))) {
      return editsOf(now, { kind: "pickText", slot, text: to });
    }
    return [
      { kind: "text", slot, from, to, as: "saved" },
      { kind: "text", slot, from: to, to: from, as: "draft" },
    ];
  });
  const choices = own.replies.flatMap(({ selected: rows, none }, page) =>
    own.replies[page] !== now.answers.replies[page]
      ? editsOf(now, none ? { kind: "checkNone", page, checked: true } : { kind: "choose", page, rows })
      : [],
  );
  const images = [...own.replies.keys(), own.replies.length].flatMap((page): AnyEdit[] => [
    ...imageRemovals(now, page),
    ...imagesOn(own, page).map((image) => ({ kind: "addImage", page, image }) as const),
  ]);
  return [...texts, ...choices, ...images];
}

/** Shows the whole questionnaire as one form, for a host that has nothing else. */
export function presentForm(input: PresenterInput): Presentation {
  const { ask, connection } = input;
  return presentByRequests(ask, async (signal) => {
    const source = plainSource(input);
    // A form shows nothing of what other screens have chosen, so it submits none of that.
    let answers = ask.opening.answers;
    for (let shown = 0; shown < MAX_FORMS; shown++) {
      const { dialog, read } = formOf(source(), answers);
      const { action, values = {} } = await connection.request("dialog/form", dialog, signal);
      if (signal.aborted) return;
      const unfit = dialog.fields.find((field) => !fits(field, values[field.name]));
      if (unfit) throw new Error(`The reply to dialog/form holds a value that the field ${unfit.name} can't have.`);
      const { questionnaire } = ask;
      const gestures = read(values);
      const restoring = action === "submit" ? backTo(answers, questionnaire, gestures) : [];
      const edits = [...restoring, ...editsOf(withEdits(questionnaire, restoring), ...gestures)];
      const chat: Step[] = values.chat === true ? [{ kind: "end", ending: "redirected" }] : [];
      const last: Step = { kind: "visit", page: pageCount(questionnaire.call) - 1 };
      ask.act([{ kind: "sight", change: undefined }, { kind: "edits", edits }, ...chat, last, LAST_STEP[action]]);
      answers = ask.questionnaire.answers;
      if (signal.aborted) return;
    }
    ask.act([LAST_STEP.dismiss]);
  });
}
