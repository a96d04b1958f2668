import type { JSX } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { offers } from "../../protocol/omissions.ts";
import { butNoSecret } from "../../protocol/result/summary.ts";
import type { ShownQuestion, View } from "../../protocol/schemas/view.ts";
import { Alert } from "../parts/alert.tsx";
import { Dialog } from "../parts/dialog.tsx";
import { useMedia, useTapGuard } from "../parts/hooks.ts";
import { RichLine, RichText } from "../parts/rich-text.tsx";
import { MESSAGE_BOX } from "../state/edits.ts";
import type { OpenQuestionnaire } from "../state/open-questionnaire.ts";
import { Background } from "./background.tsx";
import { goToPage, pageOfEvent, usePlaceAfterReload } from "./pages.ts";
import { Question } from "./question.tsx";
import { Review } from "./review.tsx";
import { TextBox } from "./text-box.tsx";

/** As in styles/previews.css. */
const ROOM_FOR_PREVIEWS = "(min-width: 1180px)";

interface Props {
  open: OpenQuestionnaire;
  view: View;
  questions: ShownQuestion[];
}

/** Images that are pasted or dropped go to the question that they land on. */
function useDroppedImages({ uploads }: OpenQuestionnaire): void {
  useEffect(() => {
    const stop = new AbortController();
    function take(event: Event, data: DataTransfer | null): void {
      // Cells of a spreadsheet come as text and as a picture of it.
      const isTextForBox = event.target instanceof HTMLTextAreaElement && data?.getData("text/plain");
      if (!data?.files.length || isTextForBox) return;
      event.preventDefault();
      uploads.add(pageOfEvent(event), Array.from(data.files));
    }
    const { signal } = stop;
    addEventListener("paste", (event) => take(event, event.clipboardData), { signal });
    addEventListener("drop", (event) => take(event, event.dataTransfer), { signal });
    addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault(), {
      signal,
    });
    return () => stop.abort();
  }, [uploads]);
}

/** Draws a question only when it has changed, so that a key costs the same however long the call is. */
const KeptQuestion = ({ open, ...props }: Parameters<typeof Question>[0]): JSX.Element =>
  useMemo(
    () => <Question open={open} {...props} />,
    [...Object.values(props), open.isConnected, open.uploads.all, open.typing?.page === props.page && {}],
  );

export function Questionnaire({ open, view, questions }: Props): JSX.Element {
  const [dialog, setDialog] = useState<{ kind: "decline" } | { kind: "chat"; page: number }>();
  /** To a question that a submit found missing. A second tap would land on its options. */
  const [jumps, setJumps] = useState(0);
  const onChat = useMemo(() => (page: number) => setDialog({ kind: "chat", page }), []);
  const [isWide, guard] = [useMedia(ROOM_FOR_PREVIEWS), useTapGuard(jumps)];
  useDroppedImages(open);
  usePlaceAfterReload(open.id);
  useEffect(() => {
    if (open.attempt?.kind !== "refused" && open.attempt?.kind !== "notSent") return;
    const missing = open.attempt.kind === "refused" ? questions.findIndex((question) => question.missing) : -1;
    if (missing < 0) return document.querySelector(".obstacle")?.scrollIntoView({ block: "nearest" });
    setJumps(jumps + 1);
    goToPage(missing);
  }, [open.attempt]);
  const isDisabled = !open.isConnected || open.uploads.isBusy;
  const unsent = view.unsent && <Alert>{view.unsent}</Alert>;
  return (
    <div class={`questionnaire ${guard}`}>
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
          showsMissing={jumps > 0}
          onChat={onChat}
        />
      ))}
      <Review open={open} view={view} onDecline={() => setDialog({ kind: "decline" })} />
      {dialog?.kind === "decline" && (
        <Dialog
          title="Decline to answer?"
          action={{
            name: "Decline",
            isDisabled,
            isDanger: true,
            run: () => open.end({ kind: "decline", confirmed: true }),
          }}
          onClose={() => setDialog(undefined)}
        >
          <p>
            {offers(view, "partial")
              ? `The asker is told that you declined, and that this is no consent. It gets your answers so far${butNoSecret(view)}.`
              : "The question leaves your inboxes, and nothing that you chose or typed is sent."}
          </p>
          {unsent}
        </Dialog>
      )}
      {dialog?.kind === "chat" && (
        <Dialog
          title="Chat about this instead?"
          action={{ name: "Chat", isDisabled, run: () => open.end({ kind: "chatAbout", page: dialog.page }) }}
          onClose={() => setDialog(undefined)}
        >
          <p>
            The agent gets your point and your answers so far{butNoSecret(view)}, and replies in its own conversation.
          </p>
          {offers(view, "message") && (
            <TextBox
              open={open}
              box={MESSAGE_BOX}
              text={view.message}
              label="What do you want to talk over?"
              placeholder="What do you want to talk over?"
              rows={3}
            />
          )}
          {unsent}
        </Dialog>
      )}
    </div>
  );
}
