import type { JSX } from "preact";
import type { Row } from "../../protocol/schemas/view.ts";
import { Alert } from "../parts/alert.tsx";
import { RichText } from "../parts/rich-text.tsx";
import type { OpenQuestionnaire } from "../state/open-questionnaire.ts";
import { TextBox } from "./text-box.tsx";

interface Props {
  open: OpenQuestionnaire;
  page: number;
  row: Row;
  labelId: string;
  takesFocus: boolean;
}

/** Has the host's model explain one option. */
export function Explain({ open, page, row, labelId, takesFocus }: Props): JSX.Element {
  const { status, request, text = "" } = row.explanation ?? {};
  const isStreaming = status === "streaming";
  const ask = (): unknown =>
    open.send(
      isStreaming ? { kind: "stopExplaining" } : { kind: "explainOption", page, row: row.id, text: row.request ?? "" },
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
          box={{ field: "explain", page, row: row.id }}
          text={row.request}
          label="Your question for the model"
          describedBy={labelId}
          placeholder={status === "done" ? "Ask more" : "Ask, or leave empty for the trade-offs"}
          takesFocus={takesFocus}
        />
        <button type="button" class="button" disabled={!open.isConnected} onClick={ask}>
          {isStreaming ? "Stop" : "Ask"}
        </button>
      </div>
    </div>
  );
}
