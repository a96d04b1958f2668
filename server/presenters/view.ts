import { isPartOfAnswer, sendsTheSame } from "../../protocol/answers/sending.ts";
import { isSameSlot, isSameText, isSecretSlot, type Sheet, savedText } from "../../protocol/answers/sheet.ts";
import { cleanText } from "../../protocol/clean-text.ts";
import type { Params } from "../../protocol/schemas/methods.ts";
import type { View } from "../../protocol/schemas/view.ts";
import { diff } from "../../protocol/view.ts";
import { asShownInBoxes } from "../questionnaire/all-questions.ts";
import { allQuestionsViewOf } from "../questionnaire/all-questions-view.ts";
import { unsentBy } from "../questionnaire/details.ts";
import { withImageActions } from "../questionnaire/images.ts";
import { withOffers } from "../questionnaire/offers.ts";
import { savesText } from "../questionnaire/phrase.ts";
import type { Event } from "../questionnaire/reduce.ts";
import type { Questionnaire } from "../questionnaire/state.ts";
import { viewOf } from "../questionnaire/view.ts";
import { shownText } from "../questionnaire/wording.ts";
import type { Presentation, PresenterInput } from "./presenter.ts";

/** What the result has for the open editor's field, and that editor's text unless it is among the unsent ones. */
function editorOutcome(
  questionnaire: Questionnaire,
  picksTexts = false,
): Pick<Params<"view/close">, "sentText" | "settledDraft"> {
  const { call, answers, place, ending = "interrupted" } = questionnaire;
  const { editor, typed } = place;
  if (!editor || isSecretSlot(call, editor) || !isPartOfAnswer(editor)) return {};
  const isSent = editor.field === "message" || answers.replies[editor.page]?.selected.includes(editor.row);
  const isLeft = unsentBy(questionnaire, ending).some(
    ({ slot, text }) => isSameSlot(slot, editor) && isSameText(text, typed),
  );
  return {
    sentText: isSent ? shownText(savedText(answers, editor)) : undefined,
    settledDraft:
      picksTexts && !isLeft && savesText(questionnaire) ? cleanText(editor.phrase?.text ?? typed) : undefined,
  };
}

/** Pushes the view to the screen, then a patch for each change. */
export function presentView({ ask, connection, presenter }: PresenterInput): Presentation {
  const { id } = ask;
  const { showsAllQuestions, editsAnswers, attachesImages } = presenter;
  function project(): View {
    const { questionnaire, status, explains } = ask;
    const plain = (showsAllQuestions ? allQuestionsViewOf : viewOf)(questionnaire, status, explains, editsAnswers);
    const attaching = attachesImages ? withImageActions(plain, questionnaire) : plain;
    return withOffers(attaching, questionnaire.place, ask.offersLater);
  }
  /** A screen with boxes sends the drafts too. */
  const asSent = (questionnaire: Questionnaire): Sheet =>
    showsAllQuestions ? asShownInBoxes(questionnaire) : questionnaire;

  let view = project();
  let projected = ask.questionnaire;
  let revision = 0;
  /**
   * `changedAt` is the first revision with all the changes of other screens. `repliedAt` is the revision at the reply
   * to this screen's last intent.
   */
  let [changedAt, repliedAt] = [projected.place.change === "unseen" ? 0 : Number.NEGATIVE_INFINITY, 0];
  let isActing = false;

  function refresh(): void {
    const [next, now] = [project(), ask.questionnaire];
    const patch = diff(view, next);
    if (patch.length > 0) connection.notify("view/patch", { id, revision: ++revision, patch });
    // A box shows another screen's text only once the person has left it.
    const hasBoxCaughtUp = view.typedElsewhere !== undefined && next.typedElsewhere === undefined;
    const isNews = !isActing && now.answers !== projected.answers && !sendsTheSame(asSent(projected), asSent(now));
    if (hasBoxCaughtUp || isNews) changedAt = revision;
    [view, projected] = [next, now];
  }

  connection.notify("view/open", { id, revision, view, sequence: ask.sequence });
  return {
    refresh,
    receive({ intent, sequence, seen = repliedAt }) {
      // Another screen's change may not have been sent to this screen yet.
      if (ask.questionnaire.answers !== projected.answers) refresh();
      const hasSeen = seen >= changedAt;
      const isDue = hasSeen ? ask.questionnaire.place.change === "unseen" : intent.kind === "submit";
      const sight: Event[] = isDue ? [{ kind: "sight", change: hasSeen ? undefined : "unseen" }] : [];
      isActing = true;
      ask.act([...sight, intent], sequence);
      isActing = false;
      repliedAt = revision;
    },
    sync: () => ({ revision, view }),
    close(closing) {
      // The screen goes on to say what was not sent, which the other screen's last step may have changed.
      if (closing.answeredOn) refresh();
      const isSent = closing.answeredOn !== undefined && !closing.pending;
      connection.notify("view/close", {
        id,
        ...closing,
        ...(isSent && editorOutcome(ask.questionnaire, presenter.picksTexts)),
      });
    },
  };
}
