import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { answerOf, differingPages, isPartOfAnswer, sendsTheSame, sentParts } from "../../protocol/answers/sending.ts";
import {
  isAnswered,
  isMissing,
  pageAt,
  pagesOf,
  reviewPage,
  type Sheet,
  slotOf,
  textsIn,
} from "../../protocol/answers/sheet.ts";
import { MESSAGE_LABEL, shortTab, whatIsMissing, whyMissing } from "../../protocol/answers/words.ts";
import { cleanLine, clip } from "../../protocol/clean-text.ts";
import { choicesIn, notesIn } from "../../protocol/result/summary.ts";
import { plainLine } from "../../protocol/rich-text/plain-text.ts";
import type { View } from "../../protocol/schemas/view.ts";
import { useTapGuard } from "../parts/hooks.ts";
import type { OpenQuestionnaire } from "../state/open-questionnaire.ts";
import { revealPage } from "./pages.ts";

const SAID_CHARACTERS = 80;

interface Props {
  open: OpenQuestionnaire;
  view: View;
  sheet: Sheet;
  /** What an ending would send. */
  shown: Sheet;
  onMissing(): void;
  onDecline(): void;
}

/** A problem that stops a Submit. Unless it `blocks`, a second Submit goes ahead. */
interface Stop {
  key: string;
  text: string;
  page: number;
  blocks?: boolean;
  isPick?: boolean;
}

function stopsIn({ open, sheet, shown }: Props): Stop[] {
  const pages = pagesOf(shown);
  const [first, ...others] = pages.filter(isMissing);
  const missing = first && (pages.length > 1 ? plainLine(whatIsMissing([first, ...others])) : whyMissing(first));
  const contested = Object.keys(sheet.answers.rivals ?? {})
    .map(slotOf)
    .filter(isPartOfAnswer);
  return [
    ...(missing ? [{ key: "missing", text: missing, page: pages.findIndex(isMissing), blocks: true }] : []),
    ...open.uploads.all.map(({ page, file, failure }) =>
      failure
        ? {
            key: `${page} ${file.name} ${file.size}`,
            text: `${file.name} is not attached. Submit again to send without it.`,
            page,
          }
        : { key: "upload", text: "Not sent: an image is still on its way.", page, blocks: true },
    ),
    ...contested.map((slot) => ({
      key: JSON.stringify([slot, textsIn(sheet.answers, slot).length]),
      isPick: true,
      text: "Two screens wrote different texts. Pick one, or submit again to send the one in the box.",
      page: slot.field === "message" ? reviewPage(sheet.call) : slot.page,
    })),
  ];
}

function saidOn(sheet: Sheet, page: number): string {
  const shown = pageAt(sheet, page);
  const answer = shown && answerOf(shown);
  const images = (shown ? shown.reply : sheet.answers).images?.map(({ name }) => name) ?? [];
  const parts = answer ? [choicesIn(answer), ...notesIn(answer)] : [`“${sheet.answers.message}”`];
  return clip(cleanLine([...parts, ...images].join(" · ")), SAID_CHARACTERS);
}

/** Describes how the answers differ. A secret's text is never shown. */
function differencesIn(before: Sheet, now: Sheet): string[] {
  return differingPages(sentParts(now), sentParts(before)).map((page) => {
    const question = now.call.questions[page];
    const name = question ? now.call.questions.length > 1 && plainLine(shortTab(question)) : MESSAGE_LABEL;
    if (question?.secret) return `${name || "It"} has another secret now.`;
    return `${name || "It"} is now ${saidOn(now, page)}. Here it was ${saidOn(before, page)}.`;
  });
}

const sendingOf = (drawn: Sheet): string =>
  drawn.call.questions.length > 1 ? "Sending your answers…" : `Sending: ${saidOn(drawn, 0)}…`;

/** Why nothing has been sent, if the person may think that it has, or why an answer is not the one they gave. */
function obstacleIn({ open, view, shown }: Props, stop: Stop | undefined): string | undefined {
  const { attempt, overruled, isConnected } = open;
  const again = attempt?.intent.kind === "submit" ? "Press Submit again" : "Try again";
  const differences = overruled ? differencesIn(overruled, shown) : [];
  const changed = differences.length > 0 ? `Changed on another screen, and that stays. ${differences.join(" ")}` : "";
  switch (attempt?.kind) {
    case "sending":
      if (sendsTheSame(attempt.drawn, shown)) return undefined;
      return `${sendingOf(attempt.drawn)} What you have changed since your tap is not in it.`;
    case "unconfirmed":
      return "The connection was lost, so it is not known whether that was sent. This page will tell when it is back.";
    case "notSent":
      if (isConnected) return stop?.text ?? `That was not sent, because the connection was lost. ${again}. ${changed}`;
      return `Nothing can be sent without a connection. Your answers are kept on this device. ${again} when it is back.`;
    case "refused":
      return changed ? `Nothing was sent. ${changed}` : (stop?.text ?? view.notice);
    default:
      return stop?.text ?? (changed || (isConnected && !attempt ? view.notice : undefined));
  }
}

/** One line: what is still open, or for a lone question what it sends. */
function statusIn(shown: Sheet, unanswered: string[]): string {
  const [only, second] = pagesOf(shown);
  if (second || !only) return unanswered.length > 0 ? `Still open: ${unanswered.join(", ")}` : "All answered";
  if (only.question.readOnly) return "Answer it in the agent's terminal";
  const { length } = only.reply.selected;
  return isAnswered(only.reply)
    ? `${length > 1 ? `${length} picked` : "Sends"}: ${saidOn(shown, 0)}`
    : "Not answered yet";
}

/** The buttons that end the questionnaire. They stay in reach, and are never disabled: a tap says what is in the way. */
export function SubmitBar(props: Props): JSX.Element {
  const { open, view, shown, onMissing, onDecline } = props;
  const { attempt } = open;
  const [told, setTold] = useState<string[]>([]);
  const stops = stopsIn(props);
  const obstacle = obstacleIn(
    props,
    stops.find(({ key }) => key === told.at(-1)),
  );
  const unanswered = pagesOf(shown).flatMap(({ question, reply }) =>
    isAnswered(reply) ? [] : plainLine(shortTab(question)),
  );
  // After a warning, ignore taps for a moment, so that the second half of a double tap can't confirm it unread.
  const warning = useRef<unknown>(undefined);
  if (attempt?.kind === "refused") warning.current = attempt;
  const guard = useTapGuard(warning.current);
  useEffect(() => {
    const [page] =
      attempt?.kind === "refused" && open.overruled ? differingPages(sentParts(shown), sentParts(open.overruled)) : [];
    if (page !== undefined) revealPage(page);
  }, [attempt]);

  function submit(): void {
    if (guard || open.isEnding) return;
    const stop = open.isConnected ? stops.find(({ key, blocks }) => blocks || !told.includes(key)) : undefined;
    if (!stop) return void open.end({ kind: "submit" });
    if (!stop.blocks) warning.current = stop;
    if (stop.key === "missing") onMissing();
    setTold([...told, stop.key]);
    if (stop.isPick) document.querySelector(`#page-${stop.page} .rivals`)?.scrollIntoView({ block: "center" });
    else revealPage(stop.page);
  }

  return (
    <div class="submit-bar">
      <div class="status" id="submit-status">
        {!obstacle && (
          <p dir="auto">
            {attempt?.kind === "sending"
              ? sendingOf(attempt.drawn)
              : `${stops.some(({ isPick }) => isPick) ? "A text to pick. " : ""}${statusIn(shown, unanswered)}`}
          </p>
        )}
        <div class="obstacle" role="status">
          {obstacle && <p>{obstacle}</p>}
        </div>
      </div>
      <div class={`buttons endings ${guard}`}>
        {!view.readOnly && (
          <button type="button" class="button primary" id="submit" aria-describedby="submit-status" onClick={submit}>
            {attempt?.kind === "sending" && attempt.intent.kind === "submit" && <span class="spinner" />} Submit
            {view.tabs.length > 1 && unanswered.length > 0 && (
              <small aria-hidden="true"> {unanswered.length} open</small>
            )}
          </button>
        )}
        {"later" in view.actions && (
          <button type="button" class="button" onClick={() => guard || open.end({ kind: "later", confirmed: true })}>
            Later
          </button>
        )}
        <button type="button" class="button" onClick={() => open.isEnding || onDecline()}>
          {view.waitKind ? "Dismiss" : "Decline"}
        </button>
      </div>
    </div>
  );
}
