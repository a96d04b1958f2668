import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { answerOf, unsentIn } from "../../protocol/answers/sending.ts";
import { hasChoice, isAnswered, MESSAGE_SLOT, type Page, pagesOf, type Sheet } from "../../protocol/answers/sheet.ts";
import { ifUnanswered, unsentSummary } from "../../protocol/answers/words.ts";
import { choicesIn, notesIn } from "../../protocol/result/summary.ts";
import { plainLine } from "../../protocol/rich-text/plain-text.ts";
import type { Row, View } from "../../protocol/schemas/view.ts";
import { Folded } from "../parts/folded.tsx";
import { Icon } from "../parts/icon.tsx";
import type { OpenQuestionnaire } from "../state/open-questionnaire.ts";
import { ImagePickers, Images } from "./images.tsx";
import { goToPage } from "./pages.ts";
import { TextBox } from "./text-box.tsx";

interface Props {
  open: OpenQuestionnaire;
  view: View;
  sheet: Sheet;
  /** What a submit would send. */
  shown: Sheet;
}

interface AnswerProps extends Page {
  page: number;
  rows: Row[];
  unsent: string | undefined;
}

function Answer({ page, rows, unsent, ...shown }: AnswerProps): JSX.Element {
  const { question, reply } = shown;
  const [answer, isDone] = [answerOf(shown), isAnswered(reply)];
  const details = [
    ...notesIn(answer).map((note) => `Note: ${note}`),
    ...reply.selected.flatMap((row) => rows[row]?.effect ?? []),
    ...(reply.images ?? []).map(({ name }) => `Image: ${name}`),
  ];
  const cautions = [unsent, (reply.secretLost || !isDone) && ifUnanswered(shown)];
  return (
    <li class="answer">
      <span class={`step ${isDone ? "done" : ""}`}>{isDone ? <Icon name="check" /> : page + 1}</span>
      <div class="what" dir="auto">
        <button type="button" class="tab-name" onClick={() => goToPage(page)}>
          {plainLine(question.tab)}
        </button>
        <Folded lines={5}>
          {hasChoice(reply) && <p class="said">{choicesIn(answer)}</p>}
          {details.map((detail) => (
            <p class="detail">{detail}</p>
          ))}
        </Folded>
        {cautions.map((caution) => caution && <p class="caution">{caution}</p>)}
      </div>
      <Icon name="pencil" />
    </li>
  );
}

const KeptAnswer = (props: AnswerProps): JSX.Element => useMemo(() => <Answer {...props} />, Object.values(props));

/** What a submit sends, and the note to the assistant. A lone question has only that note. */
export function Review({ open, view, sheet, shown }: Props): JSX.Element | null {
  const pages = pagesOf(shown);
  const message = view.rows.find(({ kind }) => kind === "message");
  const isLone = pages.length === 1;
  const unsent = unsentIn(shown).filter(({ slot }) => slot.field !== "message");
  const outcome = view.timeoutOutcome && !view.countdown?.isDeadline && view.timeoutOutcome;
  if (isLone && !message && !outcome) return null;
  return (
    <section class="card review" id={`page-${pages.length}`} data-page={pages.length} tabIndex={-1} aria-label="Review">
      {!isLone && (
        <>
          <h2>{view.title}</h2>
          <ol>
            {pages.map((each, page) => (
              <KeptAnswer
                key={page}
                {...each}
                page={page}
                rows={view.questions?.[page]?.rows ?? []}
                unsent={unsentSummary(
                  shown.call,
                  unsent.filter(({ slot }) => slot.page === page),
                )}
              />
            ))}
          </ol>
        </>
      )}
      {message && (
        <>
          <TextBox
            open={open}
            sheet={sheet}
            slot={MESSAGE_SLOT}
            label={message.label}
            placeholder={`${message.label} (optional)`}
          />
          <Images open={open} page={message.id} images={sheet.answers.images} />
        </>
      )}
      {message && "attach" in message.actions && !isLone && (
        <div class="actions">
          <ImagePickers open={open} page={message.id} />
        </div>
      )}
      {outcome && <p class="detail">{outcome}. Any tap or key restarts the countdown.</p>}
    </section>
  );
}
