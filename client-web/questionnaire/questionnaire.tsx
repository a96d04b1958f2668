import type { JSX } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import type { Sheet } from "../../protocol/answers/sheet.ts";
import type { View } from "../../protocol/schemas/view.ts";
import { useMedia, useTapGuard } from "../parts/hooks.ts";
import { RichLine, RichText } from "../parts/rich-text.tsx";
import { UnsentTexts } from "../parts/unsent-texts.tsx";
import type { OpenQuestionnaire } from "../state/open-questionnaire.ts";
import { AskFirst, type Asking } from "./ask-first.tsx";
import { Background } from "./background.tsx";
import { pageOfEvent, useFirstPlace } from "./pages.ts";
import { Question } from "./question.tsx";
import { Review } from "./review.tsx";
import { SubmitBar } from "./submit-bar.tsx";

/** As in styles/previews.css. */
const ROOM_FOR_PREVIEWS = "(min-width: 1180px)";

interface Props {
  open: OpenQuestionnaire;
  view: View;
  sheet: Sheet;
  /** How far the server's clock is ahead of this device's. */
  clockOffset: number;
}

/** Images that are pasted or dropped go to the question that they land on. */
function useDroppedImages(open: OpenQuestionnaire): void {
  useEffect(() => {
    const stop = new AbortController();
    function take(event: Event, data: DataTransfer | null): void {
      // Cells of a spreadsheet come as text and as a picture of it.
      const isTextForBox = event.target instanceof HTMLTextAreaElement && data?.getData("text/plain");
      if (!data?.files.length || isTextForBox || open.closing) return;
      event.preventDefault();
      open.uploads.add(pageOfEvent(event), Array.from(data.files));
    }
    const { signal } = stop;
    addEventListener("paste", (event) => take(event, event.clipboardData), { signal });
    addEventListener("drop", (event) => take(event, event.dataTransfer), { signal });
    addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault(), {
      signal,
    });
    return () => stop.abort();
  }, [open]);
}

/** Draws a question only when it has changed, so that a key costs the same however long the call is. */
function KeptQuestion({ open, sheet, ...props }: Parameters<typeof Question>[0]): JSX.Element {
  const { replies, drafts, rivals } = sheet.answers;
  return useMemo(
    () => <Question open={open} sheet={sheet} {...props} />,
    [...Object.values(props), replies[props.page], drafts, rivals, open.isConnected, open.closing, open.uploads.all],
  );
}

export function Questionnaire({ open, view, sheet, clockOffset }: Props): JSX.Element {
  const [asking, setAsking] = useState<Asking>();
  const [showsMissing, setShowsMissing] = useState(false);
  const isWide = useMedia(ROOM_FOR_PREVIEWS);
  const guard = useTapGuard(open.closing ?? sheet.answers.begunAt);
  const { questions = [] } = view;
  const { begunAt } = sheet.answers;
  const common = { open, view, sheet, shown: open.boxes.shown(sheet) };
  useDroppedImages(open);
  useFirstPlace(open.id);
  return (
    <div class={`questionnaire ${open.closing ? "closed" : ""} ${guard}`}>
      {view.background && <Background text={view.background} />}
      {(view.callTitle || view.callDescription) && (
        <div class="call">
          {view.callTitle && (
            <h2>
              <RichLine text={view.callTitle} />
            </h2>
          )}
          {view.callDescription && <RichText text={view.callDescription} kind="context" />}
        </div>
      )}
      {questions.map((question, page) => (
        <KeptQuestion
          key={page}
          open={open}
          page={page}
          question={question}
          tab={questions.length > 1 ? view.tabs[page]?.label : undefined}
          isWide={isWide}
          clockOffset={clockOffset}
          sheet={sheet}
          showsMissing={showsMissing}
          onAsk={setAsking}
        />
      ))}
      <Review {...common} />
      {!open.closing && (
        <>
          <UnsentTexts
            title="Typed for an earlier run of this question, and not sent"
            texts={open.log.strandedTexts(begunAt)}
            onDiscard={() => open.discardTexts(begunAt)}
          />
          <SubmitBar
            {...common}
            onMissing={() => setShowsMissing(true)}
            onDecline={() => setAsking({ kind: "decline" })}
          />
        </>
      )}
      {asking && <AskFirst {...common} asking={asking} onClose={() => setAsking(undefined)} />}
    </div>
  );
}
