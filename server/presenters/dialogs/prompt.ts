// One dialog together with what its reply means.
import type { Option } from "../../../protocol/schemas/call.ts";
import type { InputDialog, SelectDialog } from "../../../protocol/schemas/dialog.ts";
import { slotKey, textIn } from "../../questionnaire/choices.ts";
import type { Step } from "../../questionnaire/reduce.ts";
import type { Slot } from "../../questionnaire/state-schema.ts";
import { cleanOptional, shownLabel } from "../../questionnaire/wording.ts";
import { type DialogItem, type Heading, type PromptSource, withDistinctLabels } from "../dialog-text.ts";

export type DialogPosition =
  /** The first dialog of whichever page is open. */
  | { kind: "page" }
  | { kind: "list"; active?: number }
  /** `from` says where a multi-select goes on: back to its list, or to the next question. */
  | { kind: "custom"; from: "list" | "pick" }
  /** Offers a note on each of these rows, then advances. */
  | { kind: "notes"; rows: number[] }
  /** The note on this row was dismissed, where going on would send the questionnaire. */
  | { kind: "noteDismissed"; row: number }
  /** From Review: the list of the notes that can be written. */
  | { kind: "noteList" }
  /** One text box from Review. */
  | { kind: "text"; slot: Slot };

export interface PromptOutcome {
  steps: Step[];
  next: DialogPosition;
}

/** `read` gets undefined for a dismissal. */
export type ListPrompt = {
  kind: "select";
  dialog: SelectDialog;
  read(indices: number[] | undefined, text?: string): PromptOutcome;
};
export type BoxPrompt = { kind: "input"; dialog: InputDialog; read(text: string | undefined): PromptOutcome };
export type Prompt = ListPrompt | BoxPrompt;

export type Choice = DialogItem & { outcome: PromptOutcome };

export const LIST: DialogPosition = { kind: "list" };
export const go = (next: DialogPosition, ...steps: Step[]): PromptOutcome => ({ steps, next });
export const take = (...steps: Step[]): PromptOutcome => go({ kind: "page" }, ...steps);
export const DECLINE = take({ kind: "end", ending: "declined" });

/** The last row of a list, where it is offered. A list that shows no numbers must tell it from an option of that name. */
export function laterChoices({ offersLater }: PromptSource, options: Option[] = []): Choice[] {
  const label = "Later";
  const description = options.some((option) => shownLabel(option) === label) ? "Nothing is sent yet" : undefined;
  return offersLater ? [{ label, description, outcome: take({ kind: "later", confirmed: true }) }] : [];
}

export function menu(top: Heading, choices: Choice[], active: number): ListPrompt {
  const items = withDistinctLabels(choices.map(({ outcome: _, ...item }) => item));
  return {
    kind: "select",
    dialog: { ...top, items, active },
    read: (indices) => choices[indices?.[0] ?? -1]?.outcome ?? DECLINE,
  };
}

export function textBox(
  source: PromptSource,
  slot: Slot,
  top: Heading & Pick<InputDialog, "placeholder" | "secret">,
  then: (text: string | undefined, steps: Step[]) => PromptOutcome,
): BoxPrompt {
  const typed = textIn(source.questionnaire, slot);
  const value = cleanOptional(typed);
  return {
    kind: "input",
    dialog: { ...top, field: slotKey(slot), value },
    // The box gets the text cleaned. Confirmed unchanged, it stays as it was typed.
    read: (text) =>
      then(text, text === undefined ? [] : [{ kind: "write", slot, text: text === value ? typed : text }]),
  };
}
