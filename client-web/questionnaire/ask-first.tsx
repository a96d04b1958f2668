import type { JSX } from "preact";
import { unsentIn } from "../../protocol/answers/sending.ts";
import { imagesOn, offersMessage, POINT_SLOT, type Sheet } from "../../protocol/answers/sheet.ts";
import { AFTER_DISMISSAL, POINT_LABEL, unsentSummary } from "../../protocol/answers/words.ts";
import { offers } from "../../protocol/omissions.ts";
import { butNoSecret } from "../../protocol/result/summary.ts";
import type { View } from "../../protocol/schemas/view.ts";
import { Alert } from "../parts/alert.tsx";
import { Dialog } from "../parts/dialog.tsx";
import type { OpenQuestionnaire } from "../state/open-questionnaire.ts";
import { clearQuestion } from "./question.tsx";
import { TextBox } from "./text-box.tsx";

export type Asking = { kind: "decline" } | { kind: "chat" | "clear"; page: number };

interface Props {
  open: OpenQuestionnaire;
  view: View;
  sheet: Sheet;
  shown: Sheet;
  asking: Asking;
  onClose(): void;
}

/** Asks before what can't be taken back. */
export function AskFirst({ open, view, sheet, shown, asking, onClose }: Props): JSX.Element {
  const unattached = open.uploads.all.map(({ file }) => file.name).join(", ");
  const leftOut = [unsentSummary(sheet.call, unsentIn(shown)), unattached && `Not attached: ${unattached}`].map(
    (text) => text && <Alert>{text}</Alert>,
  );
  if (asking.kind === "decline") {
    const run = (): unknown => open.end({ kind: "decline", confirmed: true });
    const [title, name] = view.waitKind ? ["Take this off the list?", "Dismiss"] : ["Decline to answer?", "Decline"];
    return (
      <Dialog title={title} action={{ name, isDanger: true, run }} onClose={onClose}>
        <p>
          {view.waitKind
            ? AFTER_DISMISSAL
            : offers(view, "partial")
              ? `The asker is told that you declined, and that this is no consent. It gets your answers so far${butNoSecret(view)}.`
              : "The question leaves your inboxes, and nothing that you chose or typed is sent."}
        </p>
        {leftOut}
      </Dialog>
    );
  }
  const { page } = asking;
  if (asking.kind === "clear") {
    const names = imagesOn(sheet.answers, page).map(({ name }) => name);
    const action = { name: "Clear", isDanger: true, run: () => clearQuestion(open, page) };
    return (
      <Dialog title="Clear this answer?" action={action} onClose={onClose}>
        <p>
          That also removes its {names.length > 1 ? `${names.length} images` : "image"}: {names.join(", ")}
        </p>
      </Dialog>
    );
  }
  const run = (): unknown => open.end({ kind: "chatAbout", page, point: open.boxes.textOf(sheet, POINT_SLOT) });
  return (
    <Dialog title="Chat about this instead?" action={{ name: "Chat", run }} onClose={onClose}>
      <p>
        The agent gets your point{shown.answers.message.trim() && ", your note to the assistant"} and your answers so
        far
        {butNoSecret(view)}, and replies in its own conversation.
      </p>
      {offersMessage(sheet.call) && (
        <TextBox open={open} sheet={sheet} slot={POINT_SLOT} label={POINT_LABEL} placeholder={POINT_LABEL} rows={3} />
      )}
      {leftOut}
    </Dialog>
  );
}
