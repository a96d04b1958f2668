// One dialog together with what its reply means.

import { overtakenAmong } from "../../../protocol/answers/edit.ts";
import { editsOf, type Gesture } from "../../../protocol/answers/gestures.ts";
import { sendsTheSame } from "../../../protocol/answers/sending.ts";
import { imagesOn, isSecretSlot, joined, rivalsIn, slotKey, textsIn } from "../../../protocol/answers/sheet.ts";
import type { Slot } from "../../../protocol/schemas/answers.ts";
import type { Option } from "../../../protocol/schemas/call.ts";
import type { Ending } from "../../../protocol/schemas/details.ts";
import type { InputDialog, SelectDialog } from "../../../protocol/schemas/dialog.ts";
import type { Intent } from "../../../protocol/schemas/intent.ts";
import type { Event, Step } from "../../questionnaire/reduce.ts";
import { openPage, type Questionnaire } from "../../questionnaire/state.ts";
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
  /** The last dialog of a `confirmsSubmit` screen, where the questionnaire has no Review or ends in another way. */
  | { kind: "confirm"; ending: Ending }
  /** From Review: the list of the notes that can be written. */
  | { kind: "noteList" }
  /** One text box from Review. */
  | { kind: "text"; slot: Slot };

/** The gestures in a list of steps are applied before its other steps. */
export type DialogStep = Gesture | Step | Extract<Intent, { kind: "detach" }>;

const isGesture = (step: DialogStep): step is Gesture =>
  ["choose", "checkNone", "write", "pickText"].includes(step.kind);

export interface PromptOutcome {
  steps: DialogStep[];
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
export const go = (next: DialogPosition, ...steps: DialogStep[]): PromptOutcome => ({ steps, next });
export const take = (...steps: DialogStep[]): PromptOutcome => go({ kind: "page" }, ...steps);
export const DECLINE = take({ kind: "end", ending: "declined" });

/** The last row of a list, where it is offered. A list that shows no numbers must tell it from an option of that name. */
export function laterChoices({ offersLater }: PromptSource, options: Option[] = []): Choice[] {
  const label = "Later";
  const description = options.some((option) => shownLabel(option) === label) ? "Nothing is sent yet" : undefined;
  return offersLater ? [{ label, description, outcome: take({ kind: "later", confirmed: true }) }] : [];
}

/** Only a screen that can attach an image can remove one. */
export const imageChoices = (
  { questionnaire, presenter }: PromptSource,
  page: number,
  next: DialogPosition,
): Choice[] =>
  imagesOn(questionnaire.answers, page).flatMap(({ id, name }) =>
    presenter.confirmsSubmit ? { label: `Remove ${name}`, outcome: go(next, { kind: "detach", image: id, page }) } : [],
  );

/** Whether the dialog at this position shows all that would be sent. */
export const isLastDialog = (position: DialogPosition, questionnaire: Questionnaire): boolean =>
  position.kind === "confirm" || (position.kind === "page" && !openPage(questionnaire));

export function menu(top: Heading, choices: Choice[], active: number): ListPrompt {
  const items = withDistinctLabels(choices.map(({ outcome: _, ...item }) => item));
  return {
    kind: "select",
    dialog: { ...top, items, active },
    read: (indices) => choices[indices?.[0] ?? -1]?.outcome ?? DECLINE,
  };
}

/** A dialog can't let the person pick among the texts of several screens, so its box holds all of them. */
export const boxText = ({ call, answers }: Questionnaire, slot: Slot): string =>
  isSecretSlot(call, slot) ? "" : joined(textsIn(answers, slot));

/** A chat's reply takes the place of the slot's text, which it may not have shown. That text is kept as passed over. */
export const replacing = (slot: Slot, text: string): Gesture[] => [
  { kind: "pickText", slot, text },
  { kind: "write", slot, text },
];

export function textBox(
  source: PromptSource,
  slot: Slot,
  top: Heading & Pick<InputDialog, "placeholder" | "secret">,
  then: (text: string | undefined, steps: DialogStep[]) => PromptOutcome,
): BoxPrompt {
  const typed = boxText(source.questionnaire, slot);
  const joins: Gesture[] =
    rivalsIn(source.questionnaire.answers, slot).length > 0 ? [{ kind: "pickText", slot, text: typed }] : [];
  const value = cleanOptional(typed);
  return {
    kind: "input",
    dialog: { ...top, field: slotKey(slot), value },
    // The box gets the text cleaned. Confirmed unchanged, it stays as it was typed.
    read: (text) =>
      then(text, text === undefined ? [] : [...joins, { kind: "write", slot, text: text === value ? typed : text }]),
  };
}

export interface Move {
  events: Event[];
  next: DialogPosition;
}

/** A dialog can't change while it is open, so its reply is read against what it showed. */
export function eventsOf(
  { steps, next }: PromptOutcome,
  position: DialogPosition,
  shown: Questionnaire,
  now: Questionnaire,
): Move {
  const edits = editsOf(shown, ...steps.filter(isGesture));
  const isOutdated = position.kind === "confirm" && !sendsTheSame(shown, now) && edits.length === 0;
  if (isOutdated || overtakenAmong(now.answers, edits).length > 0) {
    const texts = edits.filter(({ kind }) => kind === "text");
    return {
      events: [
        { kind: "edits", edits: texts },
        { kind: "sight", change: "told" },
      ],
      next: position,
    };
  }
  const isReviewed = isLastDialog(position, shown) && sendsTheSame(shown, now);
  const sight: Event[] = isReviewed ? [{ kind: "sight", change: undefined }] : [];
  const others = steps.filter((step): step is Exclude<DialogStep, Gesture> => !isGesture(step));
  return { events: [...sight, { kind: "edits", edits }, ...others], next };
}
