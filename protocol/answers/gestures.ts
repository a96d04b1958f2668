// Turns what the person does, on any screen, into edits. Each edit names the value that this screen showed.
import type { AnyEdit, Edit, Slot } from "../schemas/answers.ts";
import { applyEdit, fits, withoutStrayBreaks } from "./edit.ts";
import {
  customSlot,
  imagesOn,
  isChoosable,
  isSecretSlot,
  offersNone,
  pageAt,
  replacesChoice,
  type Sheet,
  textIn,
  textsIn,
  tidy,
} from "./sheet.ts";

type Writing = { slot: Slot; text: string; as?: Extract<Edit, { kind: "text" }>["as"] };

export type Gesture =
  | { kind: "choose"; page: number; rows: number[] }
  | { kind: "check"; page: number; row: number; checked: boolean }
  | { kind: "checkNone"; page: number; checked: boolean }
  | { kind: "clearQuestion"; page: number }
  /** Saves the text, unless `as` says otherwise. `from` is for a box that did not show the field's own text. */
  | ({ kind: "write"; from?: string; by?: string } & Writing)
  /** Of the field's texts the person wants this one, or all of them joined. */
  | ({ kind: "pickText" } & Writing);

function choice(sheet: Sheet, page: number, rows: number[], none = false): Edit[] {
  const [question, reply] = [sheet.call.questions[page], sheet.answers.replies[page]];
  if (!question || !reply) return [];
  const usable = rows.filter((row) => isChoosable(question, row));
  const selected = question.multiSelect ? [...new Set(usable)].sort((a, b) => a - b) : usable.slice(-1);
  const to = { selected, none: none && offersNone(question) };
  return [{ kind: "choice", page, from: { selected: reply.selected, none: reply.none }, to }];
}

function check(sheet: Sheet, page: number, row: number, checked: boolean): Edit[] {
  const selected = sheet.answers.replies[page]?.selected ?? [];
  if (selected.includes(row) === checked) return [];
  return choice(sheet, page, checked ? [...selected, row] : selected.filter((other) => other !== row));
}

const secret = ({ answers }: Sheet, page: number, to: string, by?: string): Edit => ({
  kind: "secret",
  page,
  from: answers.replies[page]?.secretRevision,
  to,
  by,
});

/** An own answer selects its row, and so does a note that replaces no choice. */
function write(sheet: Sheet, gesture: Extract<Gesture, { kind: "write" }>): Edit[] {
  const { slot, text, as = "saved", from = textIn(sheet.answers, slot), by } = gesture;
  const { field, page, row } = slot;
  const shown = pageAt(sheet, page);
  if (isSecretSlot(sheet.call, slot)) {
    const hasText = withoutStrayBreaks(text) !== "";
    // An editor for a secret starts empty, so saving it empty keeps the secret. Emptying a box while typing drops the
    // secret.
    if (!hasText && as === "saved" && shown?.reply.custom) return check(sheet, page, row, true);
    return [secret(sheet, page, text, by), ...(hasText ? check(sheet, page, row, true) : [])];
  }
  const edit: Edit = { kind: "text", slot, from, to: as === "saved" ? tidy(text) : text, as };
  if (!fits(sheet.call, edit)) return [];
  if (!shown || as === "draft" || (field !== "custom" && field !== "note")) return [edit];
  if (text.trim())
    return field === "note" && replacesChoice(shown, row) ? [edit] : [edit, ...check(sheet, page, row, true)];
  return field === "custom" && as === "saved" ? [edit, ...check(sheet, page, row, false)] : [edit];
}

export const imageRemovals = ({ answers }: Sheet, page: number): Edit[] =>
  imagesOn(answers, page).map(({ id }) => ({ kind: "removeImage", page, image: id }));

/** Typed text stays for a change of mind, unless it is a secret. */
const clear = (sheet: Sheet, page: number): Edit[] => [
  ...choice(sheet, page, []),
  ...imageRemovals(sheet, page),
  secret(sheet, page, ""),
];

function translated(sheet: Sheet, gesture: Gesture): Edit[] {
  switch (gesture.kind) {
    case "choose":
      return choice(sheet, gesture.page, gesture.rows);
    case "check": {
      const { page, row, checked } = gesture;
      const question = sheet.call.questions[page];
      if (!question || !isChoosable(question, row)) return [];
      const slot = customSlot(question, page);
      const text = textIn(sheet.answers, slot);
      // The person chooses what that row's box shows, which may be a draft from another screen.
      const isDraft = checked && row === slot.row && text !== sheet.answers.replies[page]?.custom;
      const saving: Edit[] = isDraft ? [{ kind: "text", slot, from: text, to: text, as: "saved" }] : [];
      return [...saving, ...check(sheet, page, row, checked)];
    }
    case "checkNone": {
      const rows = gesture.checked ? [] : (sheet.answers.replies[gesture.page]?.selected ?? []);
      return choice(sheet, gesture.page, rows, gesture.checked);
    }
    case "clearQuestion":
      return pageAt(sheet, gesture.page) ? clear(sheet, gesture.page) : [];
    case "write":
      return write(sheet, gesture);
    case "pickText": {
      const { slot, text, as = "saved" } = gesture;
      return [{ kind: "pick", slot, from: textsIn(sheet.answers, slot), to: text, as }];
    }
  }
}

export const withEdits = <Any extends Sheet>(sheet: Any, edits: AnyEdit[]): Any => ({
  ...sheet,
  answers: edits.reduce(applyEdit, sheet.answers),
});

/** The edits for these gestures, without any that the call does not allow. */
export function editsOf(sheet: Sheet, ...gestures: Gesture[]): Edit[] {
  const [gesture, ...later] = gestures;
  if (!gesture) return [];
  const edits = translated(sheet, gesture).filter((edit) => fits(sheet.call, edit));
  return later.length > 0 ? [...edits, ...editsOf(withEdits(sheet, edits), ...later)] : edits;
}

/** For a screen that shows the answers as they are now. */
export const perform = <Any extends Sheet>(sheet: Any, ...gestures: Gesture[]): Any =>
  withEdits(sheet, editsOf(sheet, ...gestures));
