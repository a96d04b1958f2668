import type { JSX } from "preact";
import { allTexts } from "../../protocol/answers/sheet.ts";
import { cleanText } from "../../protocol/clean-text.ts";
import { offers } from "../../protocol/omissions.ts";
import { isByUser } from "../../protocol/result/outline.ts";
import { choicesIn, notesIn, whatHappened } from "../../protocol/result/summary.ts";
import type { SlotText } from "../../protocol/schemas/answers.ts";
import type { Details } from "../../protocol/schemas/details.ts";
import type { Closing } from "../../protocol/schemas/waiting.ts";
import { Alert } from "../parts/alert.tsx";
import { Folded } from "../parts/folded.tsx";
import { useFirstFocus, useTapGuard } from "../parts/hooks.ts";
import { Icon } from "../parts/icon.tsx";
import { RichText } from "../parts/rich-text.tsx";
import { UnsentTexts } from "../parts/unsent-texts.tsx";
import type { DeliveryState, OpenQuestionnaire } from "../state/open-questionnaire.ts";
import type { PageState } from "../state/page-state.ts";
import { LIST_LINK, questionLink } from "../state/route.ts";
import { lookOf, NOT_TAKEN } from "./ending-looks.ts";
import { GoingOn } from "./going-on.tsx";

const SAID_LINES = 8;
const NOT_YOURS = { user: undefined, timeout: "By the time-out, not by you", auto: "By auto mode, not by you" };
const PROGRESS: Record<DeliveryState, string> = {
  awaited: "are on their way",
  taken: "were sent",
  notTaken: "did not arrive",
};

function Result({ details: { questions, answers, message, images = [] } }: { details: Details }): JSX.Element {
  return (
    <dl class="card result">
      {answers.map((answer, at) => (
        <div>
          <dt>
            <Folded lines={4}>
              <RichText text={cleanText(questions[at]?.question ?? "")} />
            </Folded>
          </dt>
          <dd class={isByUser(answer) ? "said" : ""}>
            <Folded lines={SAID_LINES}>{choicesIn(answer)}</Folded>
          </dd>
          {[
            ...notesIn(answer).map((note) => `Note: ${note}`),
            ...(answer.images ?? []).map(({ name }) => `Image: ${name}`),
            NOT_YOURS[answer.source],
          ].map((detail) => detail && <dd class="detail">{detail}</dd>)}
        </div>
      ))}
      {(message || images.length > 0) && (
        <div>
          <dt>Note to assistant</dt>
          {message && (
            <dd class="said">
              <Folded lines={SAID_LINES}>{cleanText(message)}</Folded>
            </dd>
          )}
          {images.map(({ name }) => (
            <dd class="detail">Image: {name}</dd>
          ))}
        </div>
      )}
    </dl>
  );
}

/**
 * All the unsent text: what the sidecar left out, and what never left this browser. After a withdrawal, all text is
 * unsent.
 */
function unsentOf({ sheet, log, result }: OpenQuestionnaire, { ending = "interrupted", pending }: Closing): SlotText[] {
  if (pending) return [];
  const known = ending === "interrupted" && sheet ? allTexts(sheet) : result?.unsent;
  return [...(known ?? []), ...log.strandedTexts()];
}

/** Shows the questions of a missed questionnaire, which no screen may have shown yet. */
const Asked = ({ questions }: Pick<Details, "questions">): JSX.Element => (
  <section class="card was-asked">
    <h3 class="eyebrow">What was asked</h3>
    {questions.map(({ question }) => (
      <Folded lines={4}>
        <RichText text={cleanText(question)} />
      </Folded>
    ))}
  </section>
);

/** The heading, and the sentences under it. Nothing counts as sent until the asker has taken it. */
function wordsOf(
  closing: Closing & Partial<Pick<Details, "questions">>,
  delivery: DeliveryState,
  sendsAnswers: boolean,
): { title: string; lines: string[] } {
  const { ending, answeredOn } = closing;
  const { title, next = "" } = lookOf(closing);
  const where = answeredOn ? [whatHappened(closing)] : [];
  const progress = `${answeredOn ? "Those" : "Your"} answers ${PROGRESS[delivery]}.`;
  if (delivery === "notTaken") return { title: NOT_TAKEN.title, lines: [...where, progress] };
  if (ending === "submitted")
    return { title: delivery === "awaited" ? "Submitted" : answeredOn ? title : "Sent", lines: [...where, progress] };
  if (answeredOn || !(sendsAnswers || ending === "declined")) return { title, lines: where };
  return { title, lines: [delivery === "awaited" && ending !== "declined" ? progress : next] };
}

/** Takes the place of a questionnaire that has left. The next one is offered, and never opened. */
export function Ended({
  state,
  open,
  closing,
}: {
  state: PageState;
  open: OpenQuestionnaire;
  closing: Closing;
}): JSX.Element {
  const heading = useFirstFocus<HTMLHeadingElement>(!open.box);
  const hasResult = (closing.ending ?? "interrupted") !== "interrupted";
  const result = hasResult ? open.result?.details : undefined;
  const others = state.waiting.filter(({ id }) => id !== open.id);
  const sendsAnswers = closing.ending === "submitted" || offers(result?.questions[0], "partial");
  // Without a result nothing is on its way, and auto mode's answers are not the person's.
  const delivery = hasResult && closing.ending !== "auto" ? open.delivery : "taken";
  const { icon } = delivery === "notTaken" ? NOT_TAKEN : lookOf(closing);
  const questions = open.result?.details.questions ?? open.sheet?.call.questions;
  const { title, lines } = wordsOf({ ...closing, questions }, delivery, sendsAnswers);
  const missed = open.result?.missed;
  const guard = useTapGuard(`${delivery} ${missed?.why}`);
  return (
    <div class={`ended ${guard}`}>
      <div class="centred">
        <div class={`verdict ${delivery === "awaited" ? "slow" : ""}`} role="status">
          <span class={`emblem ${delivery === "notTaken" ? "warn" : ""}`}>
            <Icon name={icon} />
          </span>
          <h2 ref={heading} tabIndex={-1}>
            {title}
          </h2>
          {lines.map((line) => (
            <p>{line}</p>
          ))}
        </div>
        {result && open.hasLateChoice && (
          <p class="caution">A choice that you made here came too late. What counted stands below.</p>
        )}
        {!sendsAnswers && <p>None of what stands below was sent.</p>}
        {open.box && <p>You can finish your text above. {result ? "What you add is not sent." : "It is kept."}</p>}
        <div class={`buttons ${useTapGuard(others[0]?.id)}`}>
          {others[0] && (
            <a class="button primary" href={questionLink(others[0].id)}>
              Next question
            </a>
          )}
          <a class="button" href={LIST_LINK}>
            Back to the list
          </a>
        </div>
      </div>
      {missed && (
        <Alert>
          <GoingOn {...missed} folder={open.asker?.cwd} />
        </Alert>
      )}
      <UnsentTexts
        title={result ? "Typed, and not sent" : "What you had typed"}
        texts={unsentOf(open, closing)}
        questions={questions}
        onDiscard={open.log.strandedTexts().length > 0 ? () => open.discardTexts() : undefined}
      />
      {result ? <Result details={result} /> : open.result && !open.box && <Asked {...open.result.details} />}
    </div>
  );
}
