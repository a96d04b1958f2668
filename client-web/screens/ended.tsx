import type { JSX } from "preact";
import { allTexts, slotKey } from "../../protocol/answers/sheet.ts";
import { cleanText } from "../../protocol/clean-text.ts";
import { offers } from "../../protocol/omissions.ts";
import { isByUser } from "../../protocol/result/outline.ts";
import { choicesIn, notesIn, whatHappened } from "../../protocol/result/summary.ts";
import type { SlotText } from "../../protocol/schemas/answers.ts";
import type { Details } from "../../protocol/schemas/details.ts";
import type { Closing } from "../../protocol/schemas/waiting.ts";
import { Folded } from "../parts/folded.tsx";
import { useFirstFocus, useTapGuard } from "../parts/hooks.ts";
import { Icon } from "../parts/icon.tsx";
import { RichText } from "../parts/rich-text.tsx";
import { UnsentTexts } from "../parts/unsent-texts.tsx";
import type { OpenQuestionnaire } from "../state/open-questionnaire.ts";
import type { PageState } from "../state/page-state.ts";
import { LIST_LINK, questionLink } from "../state/route.ts";
import { lookOf } from "./ending-looks.ts";

const SAID_LINES = 8;
const NOT_YOURS = { user: undefined, timeout: "By the time-out, not by you", auto: "By auto mode, not by you" };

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

/** The sidecar says what it left out, and only this browser knows what never got there. A withdrawal sends nothing. */
function unsentOf({ sheet, log, result }: OpenQuestionnaire, { ending = "interrupted", pending }: Closing): SlotText[] {
  if (pending) return [];
  const known = ending === "interrupted" && sheet ? allTexts(sheet) : result?.unsent;
  const all = [...(known ?? []), ...log.strandedTexts()];
  return [...new Map(all.map((each) => [`${slotKey(each.slot)} ${each.text.trim()}`, each])).values()];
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
  const { icon, title, next } = lookOf(closing);
  const heading = useFirstFocus<HTMLHeadingElement>(!open.box);
  const result = (closing.ending ?? "interrupted") === "interrupted" ? undefined : open.result?.details;
  const others = state.waiting.filter(({ id }) => id !== open.id);
  const isSentHere = closing.ending === "submitted" && !closing.answeredOn;
  const isTaken = closing.ending === "submitted" || offers(result?.questions[0], "partial");
  return (
    <div class="ended">
      <div class="centred">
        <span class={"emblem"}>
          <Icon name={icon} />
        </span>
        <h2 ref={heading} tabIndex={-1}>
          {isSentHere ? "Sent" : title}
        </h2>
        <p>{closing.answeredOn ? whatHappened(closing) : (isTaken || closing.ending === "declined") && next}</p>
        {result && open.hasLateChoice && (
          <p class="caution">A choice that you made here came too late. What counted stands below.</p>
        )}
        {!isTaken && <p>None of what stands below was sent.</p>}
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
      <UnsentTexts
        title={result ? "Typed, and not sent" : "What you had typed"}
        texts={unsentOf(open, closing)}
        questions={open.result?.details.questions ?? open.sheet?.call.questions}
        onDiscard={open.log.strandedTexts().length > 0 ? () => open.discardTexts() : undefined}
      />
      {result && <Result details={result} />}
    </div>
  );
}
