// The images of the answers, and of the note to the assistant.
import { offers } from "../../protocol/omissions.ts";
import type { Image } from "../../protocol/schemas/details.ts";
import type { Actions, View } from "../../protocol/schemas/view.ts";
import { offersMessage, pageAt, type Questionnaire, reviewPage, update, updateReply } from "./state.ts";
import type { State } from "./state-schema.ts";

/** The page of a question, or the note to the assistant. */
export type ImageOwner = number | "message";

/** What an image would be attached to now, or on the page that a screen names, if anything. */
export function imageOwner(questionnaire: Questionnaire, named?: number): ImageOwner | undefined {
  const { call, state } = questionnaire;
  if (!offers(call.questions[0], "attach")) return undefined;
  if (named === reviewPage(call)) return offersMessage(call) ? "message" : undefined;
  if (named !== undefined) return call.questions[named] && !call.questions[named].secret ? named : undefined;
  const field = state.editor?.field;
  const page = pageAt(questionnaire);
  if (page?.question.secret || field === "filter" || field === "explain") return undefined;
  if (field === "message") return "message";
  if (page) return state.page;
  return state.reviewCursor === reviewPage(call) ? "message" : undefined;
}

export const imagesOf = ({ state }: Questionnaire, owner: ImageOwner | undefined): Image[] =>
  (owner === undefined ? undefined : owner === "message" ? state : state.replies[owner])?.images ?? [];

export const imageCount = (state: State): number =>
  [state, ...state.replies].reduce((count, { images = [] }) => count + images.length, 0);

function setImages(questionnaire: Questionnaire, owner: ImageOwner, all: Image[]): Questionnaire {
  const images = all.length > 0 ? all : undefined;
  return owner === "message" ? update(questionnaire, { images }) : updateReply(questionnaire, owner, { images });
}

export const hasImage = (questionnaire: Questionnaire, owner: ImageOwner, id: string): boolean =>
  imagesOf(questionnaire, owner).some((image) => image.id === id);

export const attach = (questionnaire: Questionnaire, owner: ImageOwner, image: Image): Questionnaire =>
  hasImage(questionnaire, owner, image.id)
    ? questionnaire
    : setImages(questionnaire, owner, [...imagesOf(questionnaire, owner), image]);

export function detach(questionnaire: Questionnaire, id: string, page?: number): Questionnaire {
  const owner = imageOwner(questionnaire, page);
  const others = imagesOf(questionnaire, owner).filter((image) => image.id !== id);
  return owner === undefined ? questionnaire : setImages(questionnaire, owner, others);
}

export const shownImages = (images: Image[] = []): View["images"] =>
  images.length > 0 ? images.map(({ id, name, bytes }) => ({ id, name, bytes })) : undefined;

/** For a host that can attach. In Review's list the actions are the last row's, so that they follow the cursor. */
export function withImageActions(view: View, questionnaire: Questionnaire): View {
  if (!offers(view, "attach")) return view;
  const offered = ({ images }: Pick<View, "images">): Actions => ({
    attach: "image",
    ...(images && { detach: "remove image" }),
  });
  if (view.kind === "review" && !view.editor) {
    const rows = view.rows.map((row) =>
      row.kind === "message" ? { ...row, actions: { ...row.actions, ...offered(row) } } : row,
    );
    const questions = view.questions?.map((shown, page) =>
      imageOwner(questionnaire, page) === undefined
        ? shown
        : { ...shown, actions: { ...shown.actions, ...offered(shown) } },
    );
    return { ...view, rows, ...(questions && { questions }) };
  }
  return imageOwner(questionnaire) === undefined ? view : { ...view, actions: { ...view.actions, ...offered(view) } };
}
