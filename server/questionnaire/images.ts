// The images of the answers, and of the note to the assistant.
import { offersMessage, reviewPage } from "../../protocol/answers/sheet.ts";
import { offers } from "../../protocol/omissions.ts";
import type { Image } from "../../protocol/schemas/details.ts";
import type { Actions, View } from "../../protocol/schemas/view.ts";
import { cursorOf, type Questionnaire } from "./state.ts";

/** The page that an image would be attached to now, or the one that a screen names if it takes any. */
export function imageOwner(questionnaire: Questionnaire, named?: number): number | undefined {
  const { call, place } = questionnaire;
  const [field, question] = [place.editor?.field, call.questions[named ?? place.page]];
  if (!offers(call.questions[0], "attach") || question?.secret) return undefined;
  if (named !== undefined) return question || (named === reviewPage(call) && offersMessage(call)) ? named : undefined;
  if (field === "filter" || field === "explain") return undefined;
  if (question && field !== "message") return place.page;
  return field === "message" || cursorOf(questionnaire) === reviewPage(call) ? reviewPage(call) : undefined;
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
