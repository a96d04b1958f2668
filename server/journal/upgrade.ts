// Versions 1 and 2 of the journal kept the answers and the host's place in one `state`. Their samples are in test/fixtures.
import { savedText, slotKey } from "../../protocol/answers/sheet.ts";
import type { Answers, Reply } from "../../protocol/schemas/answers.ts";
import { HOST } from "../questionnaire/places.ts";
import type { OpenEditor, Place, Progress } from "../questionnaire/state-schema.ts";
import type { Entry } from "./format.ts";

type FormerPlace = Omit<Place, "sequence" | "typed" | "editor"> & {
  reviewCursor: number;
  /** With `meanwhile`, the field's draft is all the texts joined. */
  editor?: OpenEditor & { meanwhile?: { own: string; others: Record<string, string> } };
};
type FormerState = Omit<FormerPlace, "cursors"> &
  Omit<Progress, "answers"> &
  Pick<Answers, "message" | "images" | "drafts"> & { replies: (Reply & { cursor: number })[] };

interface FormerEntry extends Omit<Entry, "version" | "places" | "earlier" | keyof Progress> {
  version: number;
  sequence: number;
  state: FormerState;
  places?: Record<string, { sequence: number; place: FormerPlace }>;
  earlier?: { askedAt: number; answeredOn?: string; state: FormerState };
}

function progressOf(state: FormerState, begunAt: number, places: FormerPlace[] | FormerState[] = []): Progress {
  const { replies, message, images, explanations, chat, ending } = state;
  const [drafts, rivals] = [{ ...state.drafts }, {} as Record<string, string[]>];
  for (const { editor } of [state, ...places]) {
    const texts = [...new Set([editor?.meanwhile?.own, ...Object.values(editor?.meanwhile?.others ?? {})])];
    const [first, ...others] = texts.filter((text): text is string => Boolean(text));
    const key = editor && slotKey(editor);
    const isJoined = key && first && others.length > 0 && drafts[key] === [...others, first].join("\n");
    if (isJoined) [drafts[key], rivals[key]] = [first, others];
  }
  const answers = {
    begunAt,
    replies: replies.map(({ cursor: _, ...reply }) => reply),
    message,
    images,
    drafts,
    rivals,
  };
  return { answers, explanations, chat, ending };
}

function placeOf(former: FormerPlace, sequence: number, answers: Answers): Place {
  const { page, revising, editorsOpened, filter, notice, change, later, declining, collapsed, editor } = former;
  const own = editor && (editor.meanwhile?.own ?? answers.drafts[slotKey(editor)] ?? savedText(answers, editor));
  const { meanwhile: _, ...opened } = editor ?? {};
  return {
    ...{ sequence, page, revising, editorsOpened, filter, notice, change, later, declining, collapsed },
    cursors: [...former.cursors, former.reviewCursor],
    editor: editor && (opened as OpenEditor),
    typed: own ?? "",
  };
}

/** Anything else is returned as it is. The result is still to be validated, and a damaged file may throw. */
export function upgraded(stored: unknown): unknown {
  const { version, sequence, state, places = {}, earlier, ...rest } = stored as FormerEntry;
  if (version !== 1 && version !== 2) return stored;
  const others = Object.entries(places);
  const progress = progressOf(
    state,
    rest.askedAt,
    others.map(([, { place }]) => place),
  );
  const host = { sequence, place: { ...state, cursors: state.replies.map(({ cursor }) => cursor) } };
  const all = [[HOST, host] as const, ...others];
  return {
    ...rest,
    ...progress,
    version: 3,
    places: Object.fromEntries(all.map(([name, each]) => [name, placeOf(each.place, each.sequence, progress.answers)])),
    earlier: earlier && {
      askedAt: earlier.askedAt,
      answeredOn: earlier.answeredOn,
      ...progressOf(earlier.state, earlier.askedAt),
    },
  };
}
