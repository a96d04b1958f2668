import type { View } from "../../protocol/schemas/view.ts";
import { diff } from "../../protocol/view.ts";
import { allQuestionsViewOf } from "../questionnaire/all-questions-view.ts";
import { withImageActions } from "../questionnaire/images.ts";
import { withOffers } from "../questionnaire/offers.ts";
import { hasSameAnswers } from "../questionnaire/places.ts";
import type { Event } from "../questionnaire/reduce.ts";
import { sentFromEditor } from "../questionnaire/unsent.ts";
import { viewOf } from "../questionnaire/view.ts";
import { cleanOptional } from "../questionnaire/wording.ts";
import type { Presentation, PresenterInput } from "./presenter.ts";

/** Pushes the view to the screen, then a patch for each change. */
export function presentView({ ask, connection, presenter }: PresenterInput): Presentation {
  const { id } = ask;
  function project(): View {
    const { questionnaire } = ask;
    const plain = (presenter.showsAllQuestions ? allQuestionsViewOf : viewOf)(questionnaire, ask.status, ask.explains);
    const attaching = presenter.attachesImages ? withImageActions(plain, questionnaire) : plain;
    return withOffers(attaching, questionnaire.state, ask.offersLater);
  }

  let view = project();
  let { state: projected } = ask.questionnaire;
  let revision = 0;
  /** The first revision that has all that other screens have changed, and the one that this screen's last reply followed. */
  let [changedAt, repliedAt] = [0, 0];
  /** The same for the drafts, which a `submit` sends too. */
  let draftsChangedAt = Number.NEGATIVE_INFINITY;
  let isActing = false;

  function refresh(): void {
    const next = project();
    const patch = diff(view, next);
    const { state } = ask.questionnaire;
    if (patch.length > 0) connection.notify("view/patch", { id, revision: ++revision, patch });
    if (!isActing && state.change === "unseen" && !hasSameAnswers(projected, state)) changedAt = revision;
    // A box shows another screen's text only once the person has left it.
    const hasBoxCaughtUp = view.typedElsewhere !== undefined && next.typedElsewhere === undefined;
    if (hasBoxCaughtUp || (!isActing && patch.length > 0 && state.drafts !== projected.drafts))
      draftsChangedAt = revision;
    [view, projected] = [next, state];
  }

  connection.notify("view/open", { id, revision, view, sequence: ask.sequence });
  return {
    refresh,
    receive({ intent, sequence, seen = repliedAt }) {
      const { state } = ask.questionnaire;
      // A change may not even have been sent yet.
      if ((state.change === "unseen" || presenter.showsAllQuestions) && state !== projected) refresh();
      const sight: Event[] = state.change === "unseen" && seen >= changedAt ? [{ kind: "seen" }] : [];
      if (intent.kind === "submit" && seen < draftsChangedAt) sight.push({ kind: "unseen" });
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
      const sentText = isSent ? cleanOptional(sentFromEditor(ask.questionnaire)) : undefined;
      connection.notify("view/close", { id, ...closing, sentText });
    },
  };
}
