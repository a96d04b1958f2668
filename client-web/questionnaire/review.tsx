import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { plainLine } from "../../protocol/rich-text/plain-text.ts";
import type { Row, View } from "../../protocol/schemas/view.ts";
import { Alert } from "../parts/alert.tsx";
import { useTapGuard } from "../parts/hooks.ts";
import { Icon } from "../parts/icon.tsx";
import { MESSAGE_BOX } from "../state/edits.ts";
import type { EndingAttempt, OpenQuestionnaire } from "../state/open-questionnaire.ts";
import { ImagePickers, Images } from "./images.tsx";
import { goToPage } from "./pages.ts";
import { TextBox } from "./text-box.tsx";

interface Props {
  open: OpenQuestionnaire;
  view: View;
  onDecline(): void;
}

function Answer({ row: { id, label, selected, text, note, effect, images = [], warning } }: { row: Row }): JSX.Element {
  return (
    <li>
      <button type="button" class="answer" onClick={() => goToPage(id)}>
        <span class={`step ${selected ? "done" : ""}`}>{selected ? <Icon name="check" /> : id + 1}</span>
        <span class="what" dir="auto">
          <span class="tab-name">{plainLine(label)}</span>
          {text && <span class="said">{text}</span>}
          {[note && `Note: ${note}`, effect, ...images.map(({ name }) => `Image: ${name}`)].map(
            (detail) => detail && <span class="detail">{detail}</span>,
          )}
          {warning && <span class="caution">{warning}</span>}
        </span>
        <Icon name="pencil" />
      </button>
    </li>
  );
}

/** Why nothing has been sent, if the person may think that it has or could be. */
function obstacleIn({ open, view }: Props): string | undefined {
  if (open.attempt?.kind === "unconfirmed")
    return "The connection was lost, so it is not known whether that was sent. This page will tell when it is back.";
  if (!open.isConnected) return "Nothing can be sent without a connection. Your answers are kept on this device.";
  if (open.attempt?.kind === "notSent") return "That was not sent, because the connection was lost. Try again.";
  if (open.uploads.isBusy) return "An image is still on its way.";
  return view.notice ?? open.uploads.all[0]?.failure?.message;
}

/** What a submit sends, and the buttons that end the questionnaire. */
export function Review(props: Props): JSX.Element {
  const { open, view, onDecline } = props;
  const answers = view.rows.filter(({ kind }) => kind === "answer");
  const message = view.rows.find(({ kind }) => kind === "message");
  const isLone = answers.length === 1;
  const sending = open.attempt?.kind === "sending" && open.attempt.intent.kind;
  // Not `disabled`, which would drop the keyboard's focus.
  const isBlocked = !open.isConnected || Boolean(sending) || open.uploads.isBusy;
  const obstacle = obstacleIn(props);
  // A refusal asks for a second look, which the second half of a double tap has not had.
  const refusal = useRef<EndingAttempt>(undefined);
  if (open.attempt?.kind === "refused") refusal.current = open.attempt;
  const guard = useTapGuard(refusal.current);
  const unlessBlocked = (action: () => unknown) => () => isBlocked || guard || action();
  return (
    <section
      class="card review"
      id={`page-${answers.length}`}
      data-page={answers.length}
      tabIndex={-1}
      aria-label="Review"
    >
      {!isLone && (
        <>
          <h2>{view.title}</h2>
          <ol>
            {answers.map((row) => (
              <Answer key={row.id} row={row} />
            ))}
          </ol>
        </>
      )}
      {message && (
        <>
          <TextBox
            open={open}
            box={MESSAGE_BOX}
            text={view.message}
            label={message.label}
            placeholder={`${message.label} (optional)`}
          />
          <Images open={open} page={message.id} images={message.images} />
        </>
      )}
      {message && "attach" in message.actions && !isLone && (
        <div class="actions">
          <ImagePickers open={open} page={message.id} />
        </div>
      )}
      <div class={`buttons endings ${guard}`}>
        <button
          type="button"
          class="button primary"
          aria-disabled={isBlocked}
          onClick={unlessBlocked(() => open.end({ kind: "submit" }))}
        >
          {sending === "submit" && <span class="spinner" />} Submit
        </button>
        {"later" in view.actions && (
          <button
            type="button"
            class="button"
            aria-disabled={isBlocked}
            onClick={unlessBlocked(() => open.end({ kind: "later", confirmed: true }))}
          >
            Later
          </button>
        )}
        <button type="button" class="button" aria-disabled={isBlocked} onClick={unlessBlocked(onDecline)}>
          Decline
        </button>
      </div>
      {/* Below the buttons, so that none moves when it comes or goes. */}
      <div class="obstacle" role="status">
        {obstacle && <Alert>{obstacle}</Alert>}
      </div>
      {view.timeoutOutcome && !view.countdown?.isDeadline && (
        <p class="detail">{view.timeoutOutcome}. Any tap or key restarts the countdown.</p>
      )}
    </section>
  );
}
