import type { JSX } from "preact";
import type { Sheet } from "../../protocol/answers/sheet.ts";
import type { Row } from "../../protocol/schemas/view.ts";
import { Alert } from "../parts/alert.tsx";
import { Icon } from "../parts/icon.tsx";
import { RichText } from "../parts/rich-text.tsx";
import type { OpenQuestionnaire } from "../state/open-questionnaire.ts";
import { TextBox } from "./text-box.tsx";

interface Props {
  open: OpenQuestionnaire;
  sheet: Sheet;
  page: number;
  row: Row;
  labelId: string;
  takesFocus: boolean;
  onClose(): void;
}

/** Has the host's model explain one option. */
export function Explain({ open, sheet, page, row, labelId, takesFocus, onClose }: Props): JSX.Element {
  const { status, request, text = "" } = row.explanation ?? {};
  const isStreaming = status === "streaming";
  const slot = { field: "explain", page, row: row.id } as const;
  const ask = (): unknown =>
    open.send(
      isStreaming
        ? { kind: "stopExplaining" }
        : { kind: "explainOption", page, row: row.id, text: open.boxes.textOf(sheet, slot) },
    );
  return (
    <div class="explain">
      {status && status !== "failed" && (
        <div aria-live="polite" aria-busy={isStreaming}>
          <p class="eyebrow">{request || "The trade-offs"}</p>
          <RichText text={text || "…"} />
        </div>
      )}
      {status === "failed" && <Alert role="alert">{text}</Alert>}
      <div class="explain-request">
        <TextBox
          open={open}
          sheet={sheet}
          slot={slot}
          label="Your question for the model"
          describedBy={labelId}
          placeholder={status === "done" ? "Ask more" : "Ask, or leave empty for the trade-offs"}
          focusCount={Number(takesFocus)}
        />
        <button type="button" class="button" disabled={!open.isConnected} onClick={ask}>
          {isStreaming ? "Stop" : "Ask"}
        </button>
        <button type="button" class="tool" title="Close" aria-label="Close the explanation" onClick={onClose}>
          <Icon name="close" />
        </button>
      </div>
    </div>
  );
}
