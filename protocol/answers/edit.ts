// What an edit does. Answers change in no other way, and the sidecar and the page both run this.
import { MASK } from "../constants.ts";
import { defined } from "../plain-data.ts";
import type { Answers, AnyEdit, Edit, LoggedEdit, Reply, RowChoice, Slot } from "../schemas/answers.ts";
import type { Call } from "../schemas/call.ts";
import {
  imagesOn,
  isChoosable,
  isSameSlot,
  isSameText,
  isSecretSlot,
  joined,
  offersCustom,
  offersField,
  offersNone,
  rivalsIn,
  slotKey,
  textIn,
  textsIn,
  tidy,
} from "./sheet.ts";

/**
 * Past these counts, the oldest rivals are joined into one text, and the oldest passed-over texts and logs are
 * forgotten.
 */
const KEPT = { rivals: 8, passedOver: 32, logs: 32 };

type EditOf<Kind> = Extract<AnyEdit, { kind: Kind }>;

const isSameChoice = (a: RowChoice, b: RowChoice): boolean => a.none === b.none && `${a.selected}` === `${b.selected}`;

const areSameTexts = (a: string[], b: string[]): boolean =>
  a.length === b.length && a.every((text) => b.some((other) => isSameText(text, other)));

/** Whether the call has the question and the field that the edit names, and allows its value. */
export function fits(call: Call, edit: Edit): boolean {
  if ("slot" in edit) {
    return edit.slot.field !== "filter" && offersField(call, edit.slot) && !isSecretSlot(call, edit.slot);
  }
  const question = call.questions[edit.page];
  if (edit.kind === "secret") return question?.secret === true && offersCustom(question);
  if (edit.kind !== "choice") return edit.page <= call.questions.length;
  if (!question) return false;
  const { selected, none } = edit.to;
  const isRow = (row: number, at: number): boolean => row > (selected[at - 1] ?? -1) && isChoosable(question, row);
  return none
    ? selected.length === 0 && offersNone(question)
    : selected.every(isRow) && (question.multiSelect || selected.length <= 1);
}

/** Whether its field no longer holds the value that the edit replaces. */
function isOvertaken(answers: Answers, edit: AnyEdit): boolean {
  switch (edit.kind) {
    case "choice": {
      const reply = answers.replies[edit.page];
      return !reply || !(isSameChoice(reply, edit.from) || isSameChoice(reply, edit.to));
    }
    case "text": {
      const text = textIn(answers, edit.slot);
      const replacesNothing = text.trim() === "" && edit.to !== edit.from;
      return !(replacesNothing || isSameText(text, edit.from) || isSameText(text, edit.to));
    }
    case "pick": {
      const texts = textsIn(answers, edit.slot);
      return !areSameTexts(texts, edit.from) && !areSameTexts(texts, [edit.to]);
    }
    case "secret":
      return answers.replies[edit.page]?.secretRevision !== edit.from;
    default:
      return false;
  }
}

const withReply = (answers: Answers, page: number, changes: Partial<Reply>): Answers => ({
  ...answers,
  replies: answers.replies.map((reply, at) => (at === page ? defined({ ...reply, ...changes }) : reply)),
});

function withRivals(answers: Answers, slot: Slot, texts: string[]): Answers {
  const own = textIn(answers, slot);
  const apart = [...new Set(texts)].filter((text) => text.trim() && !isSameText(text, own));
  const { [slotKey(slot)]: before, ...others } = answers.rivals ?? {};
  if (!before && apart.length === 0) return answers;
  const kept = apart.length > KEPT.rivals ? [joined(apart.slice(0, 2)), ...apart.slice(2)] : apart;
  return { ...answers, rivals: kept.length > 0 ? { ...others, [slotKey(slot)]: kept } : others };
}

function withText(before: Answers, { slot, to, as }: EditOf<"text" | "pick">): Answers {
  const { field, page, row } = slot;
  const { [slotKey(slot)]: draft, ...others } = before.drafts;
  if (as === "draft") return { ...before, drafts: { ...others, [slotKey(slot)]: to } };
  const drafts = draft === undefined ? before.drafts : others;
  const answers = { ...finished(before, slot), drafts, ...(as === "typing" && { unfinished: slot }) };
  if (field === "message") return { ...answers, message: to };
  if (field === "custom") return withReply(answers, page, { custom: to });
  if (field !== "note") return answers;
  return withReply(answers, page, { notes: { ...answers.replies[page]?.notes, [row]: to } });
}

const finished = (answers: Answers, slot: Slot): Answers =>
  isSameSlot(answers.unfinished, slot) ? defined({ ...answers, unfinished: undefined }) : answers;

/** Keeps the text of an overtaken edit as a rival. Later edits from the same box then update that rival. */
function keptApart(answers: Answers, { slot, from, to, as }: EditOf<"text">): Answers {
  const rivals = rivalsIn(answers, slot);
  const at = rivals.findIndex((text) => isSameText(text, from));
  if (at >= 0) return withRivals(answers, slot, rivals.with(at, to));
  // An unchanged text becomes a rival only if the person saves it, and the other screen did more than add to it.
  const isNew = !isSameText(from, to) || (as === "saved" && !textIn(answers, slot).startsWith(tidy(to)));
  return isNew ? withRivals(answers, slot, [...rivals, to]) : answers;
}

function picked(answers: Answers, edit: EditOf<"pick">): Answers {
  const { slot, from, to } = edit;
  const others = to === joined(from) ? [] : textsIn(answers, slot).filter((text) => !isSameText(text, to));
  // An earlier pick may have passed over what is kept now.
  const earlier = answers.passedOver?.filter((each) => !isSameSlot(each.slot, slot) || !from.includes(each.text));
  const passedOver = [...(earlier ?? []), ...others.map((text) => ({ slot, text }))].slice(-KEPT.passedOver);
  return { ...withRivals(withText(answers, edit), slot, []), passedOver };
}

/** A copied line often brings its line break, which a mask hides. Spaces, and a block such as a key file, stay exact. */
export function withoutStrayBreaks(secret: string): string {
  const [line = "", ...others] = secret.split(/[\r\n]/).filter(Boolean);
  return others.length > 0 ? secret : line;
}

function withSecret(answers: Answers, { page, from = "0", to, by = "" }: EditOf<"secret">): Answers {
  const secretText = withoutStrayBreaks(to) || undefined;
  const secretRevision = `${Number.parseInt(from, 10) + 1} ${by}`;
  return withReply(answers, page, {
    custom: secretText ? MASK : "",
    secretText,
    secretRevision,
    secretLost: undefined,
  });
}

function withImage(answers: Answers, edit: EditOf<"addImage" | "removeImage">): Answers {
  const before = imagesOn(answers, edit.page);
  if (edit.kind === "addImage" && before.some(({ id }) => id === edit.image.id)) return answers;
  const all = edit.kind === "addImage" ? [...before, edit.image] : before.filter(({ id }) => id !== edit.image);
  const images = all.length > 0 ? all : undefined;
  return edit.page < answers.replies.length
    ? withReply(answers, edit.page, { images })
    : defined({ ...answers, images });
}

/** An edit that has been overtaken changes no answer. */
export function applyEdit(answers: Answers, edit: AnyEdit): Answers {
  if (isOvertaken(answers, edit)) return edit.kind === "text" ? keptApart(answers, edit) : answers;
  switch (edit.kind) {
    case "choice":
      return withReply(answers, edit.page, { selected: edit.to.selected, none: edit.to.none, secretLost: undefined });
    case "text": {
      const rivals = rivalsIn(answers, edit.slot).filter((text) => !isSameText(text, edit.from));
      return withRivals(withText(answers, edit), edit.slot, rivals);
    }
    case "pick":
      return picked(answers, edit);
    case "finish":
      return finished(answers, edit.slot);
    case "secret":
      return withSecret(answers, edit);
    case "addImage":
    case "removeImage":
      return withImage(answers, edit);
  }
}

/** The edits that would be overtaken if all were applied in turn. */
export function overtakenAmong(first: Answers, edits: Edit[]): Edit[] {
  let answers = first;
  return edits.filter((edit) => {
    const isLate = isOvertaken(answers, edit);
    answers = applyEdit(answers, edit);
    return isLate;
  });
}

export const hasArrived = ({ applied }: Pick<Answers, "applied">, { log, number }: LoggedEdit): boolean =>
  number <= (applied?.[log] ?? 0);

/** Applies the edit once, however often and from whichever tab it comes. */
export function applyLogged(call: Call, answers: Answers, logged: LoggedEdit): Answers {
  if (hasArrived(answers, logged)) return answers;
  const { log, number, edit } = logged;
  const others = Object.entries(answers.applied ?? {}).filter(([other]) => other !== log);
  const applied = Object.fromEntries([...others.slice(1 - KEPT.logs), [log, number]]);
  return { ...(fits(call, edit) ? applyEdit(answers, edit) : answers), applied };
}
