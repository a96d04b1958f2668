import type { JSX } from "preact";
import type { ShownQuestion } from "../../protocol/schemas/view.ts";
import { Alert } from "../parts/alert.tsx";
import { Icon } from "../parts/icon.tsx";
import { RichLine, RichText, RichTitle } from "../parts/rich-text.tsx";
import type { OpenQuestionnaire } from "../state/open-questionnaire.ts";
import { ImagePickers, Images } from "./images.tsx";
import { Option } from "./option.tsx";
import { ComparePreviews } from "./preview.tsx";
import { TextBox } from "./text-box.tsx";

interface Props {
  open: OpenQuestionnaire;
  page: number;
  question: ShownQuestion;
  /** None for a lone question. */
  tab: string | undefined;
  isWide: boolean;
  /** A submit has been refused, so what is missing is marked. */
  showsMissing: boolean;
  onChat(page: number): void;
}

function Options({ open, page, question, isWide }: Props): JSX.Element {
  const rows = question.rows.filter(({ kind }) => kind !== "chat");
  return (
    // biome-ignore lint/a11y/useAriaPropsSupportedByRole: both roles take a name
    <div
      class="options"
      role={question.kind === "multi" ? "group" : "radiogroup"}
      aria-labelledby={`question-${page}-title`}
    >
      {rows.map((row) => (
        <Option key={row.id} open={open} page={page} question={question} row={row} isWide={isWide} />
      ))}
      {question.none !== undefined && (
        <div class={`option ${question.none ? "checked" : ""}`}>
          <div class="choice">
            <label>
              <input
                type="checkbox"
                checked={question.none}
                onChange={({ currentTarget }) => open.edit({ kind: "checkNone", page, checked: currentTarget.checked })}
              />
              <span class="label plain">None of them</span>
            </label>
          </div>
        </div>
      )}
    </div>
  );
}

function TextAnswer({ open, page, question }: Props): JSX.Element {
  const { id = 0, text, note, warning } = question.rows[0] ?? {};
  const describedBy = `question-${page}-title`;
  return (
    <>
      <TextBox
        open={open}
        box={{ field: "custom", page, row: id }}
        text={text}
        label="Your answer"
        describedBy={describedBy}
        placeholder={question.placeholder ?? "Your answer"}
        rows={3}
        isSecret={question.secret}
      />
      {/* Only another screen starts one, since the box has room for all there is to say. */}
      {note !== undefined && (
        <TextBox
          open={open}
          box={{ field: "note", page, row: id }}
          text={note}
          label="Note"
          describedBy={describedBy}
        />
      )}
      {warning && (
        <Alert>
          This text is not being sent.{" "}
          <button type="button" class="link" onClick={() => open.edit({ kind: "check", page, row: id, checked: true })}>
            Use it
          </button>
        </Alert>
      )}
    </>
  );
}

export function Question(props: Props): JSX.Element {
  const { open, page, question, tab, showsMissing, onChat } = props;
  const { kind, title, context, required, reason, rows, secret, secretWarning, missing, actions } = question;
  const traits = [kind === "multi" && "Pick any", required && "Required"].filter(Boolean);
  const chat = rows.find((row) => row.kind === "chat");
  // A text box is cleared by deleting its text.
  const canClear = "clear" in actions && (kind !== "text" || secret);
  return (
    <section
      class={`card question ${showsMissing && missing ? "missing" : ""}`}
      id={`page-${page}`}
      data-page={page}
      tabIndex={-1}
    >
      {(tab !== undefined || traits.length > 0) && (
        <p class="eyebrow">
          {tab !== undefined && (
            <span>
              {page + 1} · <RichLine text={tab} />
            </span>
          )}
          {traits.map((trait) => (
            <span class="pill">{trait}</span>
          ))}
        </p>
      )}
      <RichTitle id={`question-${page}-title`} text={title} />
      {context && <RichText text={context} kind="context" />}
      {reason && !rows.some(({ recommended }) => recommended) && <RichText text={reason} kind="context" />}
      {secret && (
        <Alert icon="lock" tone={secretWarning ? "warn" : "quiet"}>
          {secretWarning ?? "This answer is a secret. Only the asker gets it."}
        </Alert>
      )}
      {missing && (showsMissing || (secret && !required)) && <Alert tone="danger">{missing}</Alert>}
      <ComparePreviews rows={rows} />
      {kind === "text" ? <TextAnswer {...props} /> : <Options {...props} />}
      <Images open={open} page={page} images={question.images} />
      <div class="actions">
        {"attach" in actions && <ImagePickers open={open} page={page} />}
        {chat && (
          <button type="button" class="action" onClick={() => onChat(page)}>
            <Icon name="chat" /> {chat.label}
          </button>
        )}
        <button
          type="button"
          class={`action last ${canClear ? "" : "absent"}`}
          title="Clear this answer"
          onClick={() => {
            // The button is about to go.
            document.getElementById(`page-${page}`)?.focus({ preventScroll: true });
            open.edit({ kind: "clearQuestion", page });
          }}
        >
          <Icon name="undo" /> Clear
        </button>
      </div>
    </section>
  );
}
