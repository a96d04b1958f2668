// One questionnaire on several screens. The answers are shared, and each screen has a place of its own in them.
import { sendsTheSame } from "../../protocol/answers/sending.ts";
import type { Call } from "../../protocol/schemas/call.ts";
import type { Questionnaire } from "./state.ts";
import type { Place, Progress } from "./state-schema.ts";

/** The name of the host's screen. Any other goes by its id. */
export const HOST = "";
const PLACES_KEPT = 8;

export interface SharedQuestionnaire extends Progress {
  readonly call: Call;
  readonly places: Record<string, Place> & { [HOST]: Place };
  /** The screen that the person has used since the host's last showed it. */
  readonly wentTo?: string;
}

export function seenFrom(shared: SharedQuestionnaire, screen: string): Questionnaire {
  const { call, answers, explanations, chat, ending, places } = shared;
  return { call, answers, explanations, chat, ending, place: places[screen] ?? places[HOST] };
}

/** The starting place of a screen that takes over from another screen. */
const following = ({ page, cursors, revising, editor, editorsOpened }: Place, own: Partial<Place>): Place => ({
  ...{ sequence: 0, page, cursors, revising, editorsOpened, typed: "", filter: "", collapsed: false },
  editor: editor && editor.field !== "filter" ? { ...editor, among: undefined, wasLeft: true } : undefined,
  ...own,
});

/** The questionnaire for the host's screen, at the place where the person last was on any screen. */
export function resumed(shared: SharedQuestionnaire): Questionnaire {
  const questionnaire = seenFrom(shared, HOST);
  const { sequence, change } = questionnaire.place;
  const last = shared.wentTo === undefined ? undefined : shared.places[shared.wentTo];
  return last ? { ...questionnaire, place: following(last, { sequence, change }) } : questionnaire;
}

/** Gives a screen its place. A new one starts at `sequence`. `open` are the screens whose places must stay. */
export function entered<Shared extends SharedQuestionnaire>(
  shared: Shared,
  screen: string,
  sequence: number,
  open: string[],
): Shared {
  const { place } = resumed(shared);
  if (screen === HOST) return { ...shared, places: { ...shared.places, [HOST]: place }, wentTo: undefined };
  if (Object.hasOwn(shared.places, screen)) return shared;
  const all = Object.entries(shared.places);
  const kept = all.filter(([name], at) => name === HOST || open.includes(name) || at > all.length - PLACES_KEPT);
  return {
    ...shared,
    places: { ...Object.fromEntries(kept), [screen]: following(place, { sequence, change: place.change }) },
  };
}

/** Changes the questionnaire as one screen sees it. `open` are the screens that show it. */
export function changeOn<Shared extends SharedQuestionnaire>(
  shared: Shared,
  screen: string,
  open: string[],
  change: (questionnaire: Questionnaire) => Questionnaire,
): Shared {
  const before = seenFrom(shared, screen);
  const after = change(before);
  const { place, ...progress } = after;
  const others = Object.entries(shared.places).filter(([name]) => name !== screen);
  const isNews = others.length > 0 && !sendsTheSame(before, after);
  const told = isNews ? others.map(([name, other]) => [name, { ...other, change: "unseen" }]) : [];
  const places = { ...shared.places, ...Object.fromEntries(told), [screen]: place };
  return { ...shared, ...progress, places, ...(screen !== HOST && !open.includes(HOST) && { wentTo: screen }) };
}
