import type { JSX } from "preact";
import { cleanText } from "../../protocol/clean-text.ts";
import { isByUser, isUnsent } from "../../protocol/result/outline.ts";
import { choicesIn, notesIn, whatHappened } from "../../protocol/result/summary.ts";
import type { Details } from "../../protocol/schemas/details.ts";
import type { Closing } from "../../protocol/schemas/waiting.ts";
import { useFirstFocus, useTapGuard } from "../parts/hooks.ts";
import { Icon } from "../parts/icon.tsx";
import { RichText } from "../parts/rich-text.tsx";
import type { OpenQuestionnaire } from "../state/open-questionnaire.ts";
import type { PageState } from "../state/page-state.ts";
import { LIST_LINK, questionLink } from "../state/route.ts";
import { lookOf } from "./ending-looks.ts";

const COMPARED_CHARACTERS = 1000;
const NOT_YOURS = { user: undefined, timeout: "By the time-out, not by you", auto: "By auto mode, not by you" };

const typedIn = ({ answers, message }: Details): string =>
  [
    message,
    ...answers.flatMap(({ custom, customNote, options }) => [custom, customNote, ...options.map(({ note }) => note)]),
  ].join("\n");

function Result({ details: { questions, answers, message, images = [] } }: { details: Details }): JSX.Element {
  return (
    <dl class="card result">
      {answers.map((answer, at) => (
        <div>
          <dt>
            <RichText text={cleanText(questions[at]?.question ?? "")} />
          </dt>
          <dd class={isByUser(answer) ? "said" : ""}>{choicesIn(answer)}</dd>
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
          {message && <dd class="said">{cleanText(message)}</dd>}
          {images.map(({ name }) => (
            <dd class="detail">Image: {name}</dd>
          ))}
        </div>
      )}
    </dl>
  );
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
  const heading = useFirstFocus<HTMLHeadingElement>();
  const result = closing.ending === "interrupted" ? undefined : state.result;
  const sent = result ? cleanText(typedIn(result)) : "";
  // A result's long texts come cut.
  const isSent = (text: string): boolean => sent.includes(text.slice(0, COMPARED_CHARACTERS));
  const others = state.waiting.filter(({ id }) => id !== open.id);
  const isSentHere = closing.ending === "submitted" && !closing.answeredOn;
  const unsent = closing.pending || (isSentHere && !result) ? [] : open.texts.filter((text) => !isSent(text));
  return (
    <div class="ended">
      <div class="centred">
        <span class={`emblem ${closing.ending === "submitted" ? "done" : ""}`}>
          <Icon name={icon} />
        </span>
        <h2 ref={heading} tabIndex={-1}>
          {isSentHere ? "Sent" : title}
        </h2>
        <p>{closing.answeredOn ? whatHappened(closing) : next}</p>
        {result && isUnsent(result) && <p>None of what stands below was sent.</p>}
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
      {unsent.length > 0 && (
        <section class="card unsent">
          <h3>{result ? "Typed, and not sent" : "What you had typed"}</h3>
          {unsent.map((text) => (
            <p dir="auto">{text}</p>
          ))}
        </section>
      )}
      {result && <Result details={result} />}
    </div>
  );
}
