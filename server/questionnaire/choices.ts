import { MASK } from "../../protocol/constants.ts";
import {
  customRow,
  hasChoice,
  isSameSlot,
  isSecretSlot,
  offersField,
  offersNone,
  offersRow,
  type Page,
  pageAt,
  type Questionnaire,
  update,
  updateReply,
} from "./state.ts";
import type { Slot } from "./state-schema.ts";

/** Makes these rows the answer. The custom row counts only when it has text. */
export function choose(questionnaire: Questionnaire, page: number, rows: number[]): Questionnaire {
  const { question, reply } = pageAt(questionnaire, page) ?? {};
  if (!question || !reply) return questionnaire;
  const usable = rows.filter(
    (row) => row < customRow(question) || (row === customRow(question) && reply.custom && offersRow(question, row)),
  );
  const selected = question.multiSelect ? [...new Set(usable)].sort((a, b) => a - b) : usable.slice(-1);
  return updateReply(questionnaire, page, { selected, none: false, secretLost: undefined });
}

export const selectedOn = ({ state }: Questionnaire, page: number): number[] => state.replies[page]?.selected ?? [];

export const select = (questionnaire: Questionnaire, page: number, row: number): Questionnaire =>
  choose(questionnaire, page, [...selectedOn(questionnaire, page), row]);

export function toggle(questionnaire: Questionnaire, page: number, row: number): Questionnaire {
  const selected = selectedOn(questionnaire, page);
  if (!selected.includes(row)) return select(questionnaire, page, row);
  const others = selected.filter((other) => other !== row);
  return choose(questionnaire, page, others);
}

export function chooseNone(questionnaire: Questionnaire, page: number): Questionnaire {
  const shown = pageAt(questionnaire, page);
  const none = shown !== undefined && offersNone(shown);
  return updateReply(questionnaire, page, { selected: [], none, secretLost: undefined });
}

/** Leaves the question unanswered. Typed text stays for a change of mind, unless it is a secret. */
export function clear(questionnaire: Questionnaire, page: number): Questionnaire {
  const secret = questionnaire.call.questions[page]?.secret && { custom: "", secretText: undefined };
  return updateReply(choose(questionnaire, page, []), page, { images: undefined, ...secret });
}

export const slotKey = ({ field, page, row }: Slot): string => `${field}:${page}:${row}`;

export function savedText({ state }: Questionnaire, { field, page, row }: Slot): string {
  switch (field) {
    case "custom":
      return state.replies[page]?.custom ?? "";
    case "note":
      return state.replies[page]?.notes[row] ?? "";
    case "message":
      return state.message;
    case "filter":
      return state.filter;
    case "explain":
      return "";
  }
}

export const draftIn = ({ state }: Questionnaire, slot: Slot): string | undefined => state.drafts[slotKey(slot)];

export const slotsWithDraft = ({ state }: Questionnaire): Slot[] =>
  Object.keys(state.drafts).map((key) => {
    const [field, page, row] = key.split(":");
    return { field: field as Slot["field"], page: Number(page), row: Number(row) };
  });

export const rowsWithDraftNote = (questionnaire: Questionnaire, page: number): string[] =>
  slotsWithDraft(questionnaire).flatMap((slot) => (slot.field === "note" && slot.page === page ? `${slot.row}` : []));

/** What an editor for the slot starts from: its draft, else its saved text. For a secret, nothing. */
export const textIn = (questionnaire: Questionnaire, slot: Slot): string =>
  isSecretSlot(questionnaire, slot) ? "" : (draftIn(questionnaire, slot) ?? savedText(questionnaire, slot));

/** What the slot's open editor holds. It may be a secret, so it is never for a screen. */
export function typedIn(questionnaire: Questionnaire, slot: Slot): string {
  const { editor, replies } = questionnaire.state;
  if (isSecretSlot(questionnaire, slot)) return replies[slot.page]?.secretDraft ?? "";
  return (isSameSlot(editor, slot) ? editor?.meanwhile?.own : undefined) ?? textIn(questionnaire, slot);
}

export function dropDraft(questionnaire: Questionnaire, slot: Slot): Questionnaire {
  if (isSecretSlot(questionnaire, slot)) return updateReply(questionnaire, slot.page, { secretDraft: undefined });
  const { [slotKey(slot)]: _, ...drafts } = questionnaire.state.drafts;
  return update(questionnaire, { drafts });
}

export function keepDraft(questionnaire: Questionnaire, slot: Slot, text: string): Questionnaire {
  if (isSecretSlot(questionnaire, slot)) return updateReply(questionnaire, slot.page, { secretDraft: text });
  return update(questionnaire, { drafts: { ...questionnaire.state.drafts, [slotKey(slot)]: text } });
}

/** The first line of a pasted block keeps its indent. */
export const tidy = (text: string): string => (text.trim().includes("\n") ? text.trimEnd() : text.trim());

/** A copied line often brings its line break, which a mask hides. Spaces, and a block such as a key file, stay exact. */
function withoutStrayBreaks(secret: string): string {
  const [line = "", ...others] = secret.split(/[\r\n]/).filter(Boolean);
  return others.length > 0 ? secret : line;
}

/** Its editor starts empty, so saving nothing keeps the secret. */
function writeSecret(questionnaire: Questionnaire, { page, row }: Slot, typed: string): Questionnaire {
  const secretText = withoutStrayBreaks(typed) || questionnaire.state.replies[page]?.secretText;
  if (!secretText) return updateReply(questionnaire, page, { secretLost: undefined });
  return select(updateReply(questionnaire, page, { secretText, custom: MASK }), page, row);
}

/** Whether picking this row would take back what the person has chosen. */
export const replacesChoice = ({ question, reply }: Page, row: number): boolean =>
  reply.none || (!question.multiSelect && hasChoice(reply) && !reply.selected.includes(row));

/** Saves text. An own answer selects its row, and so does a note that replaces no choice. Saving nothing clears it. */
export function write(before: Questionnaire, slot: Slot, typed: string): Questionnaire {
  if (!offersField(before.call, slot)) return before;
  const { field, page, row } = slot;
  const text = tidy(typed);
  const questionnaire = dropDraft(before, slot);
  const shown = pageAt(questionnaire, page);
  if (isSecretSlot(questionnaire, slot)) return writeSecret(questionnaire, slot, typed);
  if (field === "message") return update(questionnaire, { message: text });
  if (!shown || (field !== "custom" && field !== "note")) return questionnaire;
  const { reply } = shown;
  const changes = field === "custom" ? { custom: text } : { notes: { ...reply.notes, [row]: text } };
  const written = updateReply(questionnaire, page, changes);
  if (text) return field === "note" && replacesChoice(shown, row) ? written : select(written, page, row);
  return field === "custom" && reply.selected.includes(row) ? toggle(written, page, row) : written;
}
