// One questionnaire on several screens. The answers are shared, and each screen has a place of its own in them.
import { defined } from "../../protocol/plain-data.ts";
import { savedText, textIn, typedIn } from "./choices.ts";
import { allOf, MISSED } from "./other-screens.ts";
import { isSameSlot, isSecretSlot, type Questionnaire } from "./state.ts";
import type { OpenEditor, Place, Slot, State } from "./state-schema.ts";

/** The name of the host's screen. Any other goes by its id. */
export const HOST = "";
const PLACES_KEPT = 8;

/** `state` and `sequence` are as the host's screen has them, which is all that a journal of one screen holds. */
export interface SharedQuestionnaire extends Questionnaire {
  readonly sequence: number;
  readonly places?: Record<string, { sequence: number; place: Place }>;
}

function placeOf(state: State): Place {
  const { page, reviewCursor, revising, editor, editorsOpened, filter, notice, collapsed, change, replies } = state;
  const cursors = replies.map(({ cursor }) => cursor);
  const secretDraft = editor && replies[editor.page]?.secretDraft;
  return {
    page,
    reviewCursor,
    revising,
    editor,
    editorsOpened,
    filter,
    notice,
    collapsed,
    change,
    later: state.later,
    declining: state.declining,
    cursors,
    secretDraft,
  };
}

function stateAt(
  answers: State,
  { cursors, secretDraft: typed, editor, notice, change, later, declining, ...place }: Place,
): State {
  const replies = answers.replies.map((reply, page) => {
    const [cursor = 0, secretDraft] = [cursors[page], page === editor?.page ? typed : undefined];
    return reply.cursor === cursor && reply.secretDraft === secretDraft ? reply : { ...reply, cursor, secretDraft };
  });
  const isSame = replies.every((reply, page) => reply === answers.replies[page]);
  return {
    ...answers,
    ...place,
    editor,
    notice,
    change,
    later,
    declining,
    replies: isSame ? answers.replies : replies,
  };
}

/** Where a screen starts that takes up another's work. */
const following = (place: Place): Place => ({
  ...place,
  editor: place.editor?.field === "filter" ? undefined : place.editor && { ...place.editor, meanwhile: undefined },
  filter: "",
  notice: undefined,
  later: undefined,
  declining: undefined,
  collapsed: false,
  secretDraft: undefined,
});

export function seenFrom(shared: SharedQuestionnaire, screen: string): Questionnaire {
  const place = shared.places?.[screen]?.place;
  return place ? { call: shared.call, state: stateAt(shared.state, place) } : shared;
}

export const sequenceOn = (shared: SharedQuestionnaire, screen: string): number =>
  (shared.places?.[screen] ?? shared).sequence;

/** Gives a screen a place, unless it has one from before. `open` are the screens whose places must stay. */
export function withPlace<Shared extends SharedQuestionnaire>(
  shared: Shared,
  screen: string,
  sequence: number,
  open: string[],
  takesUpEditor = true,
): Shared {
  if (screen === HOST || Object.hasOwn(shared.places ?? {}, screen)) return shared;
  const all = Object.entries(shared.places ?? {});
  const kept = all.filter(([name], at) => open.includes(name) || at > all.length - PLACES_KEPT);
  const last = following(placeOf(shared.state));
  const place = takesUpEditor ? last : { ...last, editor: undefined };
  return { ...shared, places: { ...Object.fromEntries(kept), [screen]: { sequence, place } } };
}

const isSame = (a: unknown, b: unknown): boolean => a === b || JSON.stringify(a) === JSON.stringify(b);
const SENT = ["selected", "custom", "none", "notes", "images", "secretText"] as const;

/** Of all that a submit would send. */
export const hasSameAnswers = (a: State, b: State): boolean =>
  a.message === b.message &&
  isSame(a.images, b.images) &&
  a.replies.every((reply, page) => SENT.every((field) => isSame(reply[field], b.replies[page]?.[field])));

/** Whether the other screens have nothing new to show. */
export const looksTheSameElsewhere = (a: State, b: State): boolean =>
  a.drafts === b.drafts && a.explanations === b.explanations && hasSameAnswers(a, b);

/** What this screen has for the slot, without what others typed beside it. */
function textOn(questionnaire: Questionnaire, slot: Slot): string {
  const { editor } = questionnaire.state;
  if (!isSameSlot(editor, slot)) return textIn(questionnaire, slot);
  return allOf([editor?.meanwhile?.others[MISSED] ?? "", typedIn(questionnaire, slot)]);
}

interface Change {
  screen: string;
  before: Questionnaire;
  after: Questionnaire;
}

/** An open editor keeps its text, and notes what another screen wrote for the same field. */
function editorAfter({ screen, before, after }: Change, editor: OpenEditor): OpenEditor {
  if (editor.field === "filter" || isSecretSlot(before, editor)) return editor;
  const theirs = textOn(after, editor);
  const isRewritten = theirs !== textOn(before, editor) || savedText(after, editor) !== savedText(before, editor);
  if (!isRewritten && textIn(after, editor) === textIn(before, editor)) return editor;
  const own = editor.meanwhile?.own ?? textIn(before, editor);
  const all = { ...editor.meanwhile?.others, ...(isRewritten && { [screen]: theirs }) };
  const others = Object.fromEntries(Object.entries(all).filter(([, text]) => text !== own));
  return { ...editor, meanwhile: { own, others } };
}

/**
 * Changes the questionnaire as one screen sees it, and gives the others the new answers. `open` are the screens that
 * show it. While the host's is not among them, its place follows the person.
 */
export function changeOn<Shared extends SharedQuestionnaire>(
  shared: Shared,
  screen: string,
  open: string[],
  edit: (questionnaire: Questionnaire) => Questionnaire,
  sequence: number = sequenceOn(shared, screen),
): Shared {
  const before = seenFrom(shared, screen);
  const after = edit(before);
  if (!shared.places) return { ...shared, state: after.state, sequence };
  const isAnswerChanged = !hasSameAnswers(before.state, after.state);
  const told = (name: string, place: Place): Place => ({
    ...place,
    change: isAnswerChanged ? "unseen" : place.change,
    editor: place.editor && open.includes(name) ? editorAfter({ screen, before, after }, place.editor) : place.editor,
  });
  const own = placeOf(after.state);
  const places = Object.entries(shared.places).map(([name, other]) => [
    name,
    name === screen ? { sequence, place: defined(own) } : { ...other, place: told(name, other.place) },
  ]);
  const changed = { ...shared, places: Object.fromEntries(places) };
  if (screen === HOST) return { ...changed, state: after.state, sequence };
  const hosts = open.includes(HOST) ? placeOf(shared.state) : { ...following(own), change: shared.state.change };
  return { ...changed, state: stateAt(after.state, told(HOST, hosts)) };
}
