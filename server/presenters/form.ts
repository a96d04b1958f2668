import type { FormField } from "../../protocol/schemas/dialog.ts";
import type { Step } from "../questionnaire/reduce.ts";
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

/** Shows the whole questionnaire as one form, for a host that has nothing else. */
export function presentForm(input: PresenterInput): Presentation {
  const { ask, connection } = input;
  return presentByRequests(ask, async (signal) => {
    const source = plainSource(input);
    // A form shows nothing of what other screens have chosen, so it submits none of that.
    let answers = ask.opening.state;
    for (let shown = 0; shown < MAX_FORMS; shown++) {
      const { dialog, read } = formOf(source(), answers);
      const { action, values = {} } = await connection.request("dialog/form", dialog, signal);
      if (signal.aborted) return;
      const unfit = dialog.fields.find((field) => !fits(field, values[field.name]));
      if (unfit) throw new Error(`The reply to dialog/form holds a value that the field ${unfit.name} can't have.`);
      const own: Step[] = action === "submit" ? [{ kind: "restore", answers }, { kind: "seen" }] : [];
      ask.act([...own, ...read(values), LAST_STEP[action]]);
      answers = ask.questionnaire.state;
      if (signal.aborted) return;
    }
    ask.act([LAST_STEP.dismiss]);
  });
}
