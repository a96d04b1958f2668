import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { asInBoxes } from "../../protocol/answers/sending.ts";
import { isAnswered, isMissing, pageAt, type Sheet } from "../../protocol/answers/sheet.ts";
import { whyMissing } from "../../protocol/answers/words.ts";
import { optionsMatching } from "../../protocol/call/naming.ts";
import { isPassing } from "../../protocol/call/queries.ts";
import type { ShownQuestion } from "../../protocol/schemas/view.ts";
import { Alert } from "../parts/alert.tsx";
import { Icon } from "../parts/icon.tsx";
import { RichLine, RichText, RichTitle } from "../parts/rich-text.tsx";
import type { OpenQuestionnaire } from "../state/open-questionnaire.ts";
import { ImagePickers, Images } from "./images.tsx";
import { LastTimeLine } from "./last-time.tsx";
import { KeptOption, placeholderIn } from "./option.tsx";
import { afterSecret } from "./pages.ts";
import { ComparePreviews } from "./preview.tsx";
import { TextBox } from "./text-box.tsx";

/** With more options than this, a question gets a filter. */
const FEW_OPTIONS = 12;

interface Props {
  open: OpenQuestionnaire;
  sheet: Sheet;
  page: number;
  question: ShownQuestion;
  /** None for a lone question. */
  tab: string | undefined;
  isWide: boolean;
  clockOffset: number;
  /** A submit has been refused, so what is missing is marked. */
  showsMissing: boolean;
  onAsk(about: { kind: "chat" | "clear"; page: number }): void;
}

function Options({ open, sheet, page, question, isWide }: Props): JSX.Element {
  const [filter, setFilter] = useState("");
  const rows = question.rows.filter(({ kind }) => kind !== "chat");
  const options = rows.filter(({ kind }) => kind === "option");
  const { selected = [], none } = sheet.answers.replies[page] ?? {};
  const matching = useMemo(() => optionsMatching({ options }, filter), [filter]);
  // What would be sent is never hidden, and an option that is unchecked stays until the filter changes.
  const shown = useMemo(() => new Set(matching), [filter]);
  for (const row of selected) shown.add(row);
  return (
    <>
      {options.length > FEW_OPTIONS && (
        <div class="text-box">
          <input
            type="search"
            aria-label="Filter the options"
            placeholder={`Filter ${options.length} options`}
            onInput={({ currentTarget }) => setFilter(currentTarget.value)}
            onKeyDown={({ key, isComposing }) => {
              const [row, other] = matching;
              if (key === "Enter" && !isComposing && row !== undefined && other === undefined)
                open.perform({ kind: "check", page, row, checked: true });
            }}
          />
          <span class="tag quiet" role="status">
            {filter.trim() && `${matching.length} of ${options.length} match`}
          </span>
        </div>
      )}
      {/* biome-ignore lint/a11y/useAriaPropsSupportedByRole: both roles take a name */}
      <div
        class="options"
        role={question.kind === "multi" ? "group" : "radiogroup"}
        aria-labelledby={`question-${page}-title`}
      >
        {rows.map((row) => (
          <KeptOption
            key={row.id}
            {...{ open, sheet, page, question, row, isWide }}
            isHidden={row.kind === "option" && !shown.has(row.id)}
          />
        ))}
        {question.none !== undefined && (
          <div class={`option ${none ? "checked" : ""}`}>
            <div class="choice">
              <label>
                <input
                  type="checkbox"
                  checked={none}
                  onChange={({ currentTarget }) =>
                    open.perform({ kind: "checkNone", page, checked: currentTarget.checked })
                  }
                />
                <span class="label plain">None of them</span>
              </label>
            </div>
          </div>
        )}
      </div>
    </>
  );
}

function TextAnswer({ open, sheet, page, question }: Props): JSX.Element {
  const common = { open, sheet, describedBy: `question-${page}-title` };
  const note = { field: "note", page, row: 0 } as const;
  return (
    <>
      <TextBox
        {...common}
        slot={{ field: "custom", page, row: 0 }}
        label="Your answer"
        placeholder={placeholderIn(sheet, page, question) ?? "Your answer"}
        rows={3}
        onEnter={() => afterSecret(page, sheet.call.questions.length)}
      />
      {/* A note shows only if another screen started it, since the answer's box has room for everything. */}
      {(sheet.answers.replies[page]?.notes[0] ?? sheet.answers.drafts[`note:${page}:0`]) !== undefined && (
        <TextBox {...common} slot={note} label="Note" />
      )}
    </>
  );
}

function WhereToAnswer({ question: { rows } }: Props): JSX.Element {
  const { label = "", description = "" } = rows[0] ?? {};
  return (
    <Alert tone="quiet">
      <b>{label}.</b> <RichLine text={description} />
    </Alert>
  );
}

export function clearQuestion(open: OpenQuestionnaire, page: number): void {
  // Move the focus to the card, since the Clear button is about to disappear.
  document.getElementById(`page-${page}`)?.focus({ preventScroll: true });
  open.perform({ kind: "clearQuestion", page });
}

export function Question(props: Props): JSX.Element {
  const { open, sheet, page, question, tab, showsMissing, clockOffset, onAsk } = props;
  const { kind, title, context, required, reason, rows, secret, secretWarning, lastTime, actions } = question;
  const shown = pageAt(asInBoxes(sheet), page);
  const { selected = [], images, secretLost } = sheet.answers.replies[page] ?? {};
  const missing = shown && (showsMissing || secretLost) && isMissing(shown) && whyMissing(shown);
  const { waitKind, readOnly } = sheet.call.questions[page] ?? {};
  const traits = [kind === "multi" && "Pick any", required && !isPassing(sheet.call) && "Required"].filter(Boolean);
  const chat = rows.find((row) => row.kind === "chat");
  // A text box is cleared by deleting its text.
  const canClear =
    shown && (isAnswered(shown.reply) || selected.length > 0 || secretLost) && (kind !== "text" || secret);
  return (
    <section class={`card question ${missing ? "missing" : ""}`} id={`page-${page}`} data-page={page} tabIndex={-1}>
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
      {context && <RichText text={context} kind={isPassing(sheet.call) ? waitKind : "context"} />}
      {reason && !rows.some(({ recommended }) => recommended) && <RichText text={reason} kind="context" />}
      {lastTime && <LastTimeLine lastTime={lastTime} clockOffset={clockOffset} />}
      {secret && (
        <Alert icon="lock" tone={secretWarning ? "warn" : "quiet"}>
          {secretWarning ?? "This answer is a secret. Only the asker gets it."}
        </Alert>
      )}
      {missing && <span class="tag danger">{missing}</span>}
      <ComparePreviews rows={rows} />
      {readOnly ? <WhereToAnswer {...props} /> : kind === "text" ? <TextAnswer {...props} /> : <Options {...props} />}
      <Images open={open} page={page} images={images} />
      <div class="actions">
        {"attach" in actions && <ImagePickers open={open} page={page} />}
        {chat && (
          <button type="button" class="action" onClick={() => open.isEnding || onAsk({ kind: "chat", page })}>
            <Icon name="chat" /> {chat.label}
          </button>
        )}
        <button
          type="button"
          class={`action last ${canClear ? "" : "absent"}`}
          title="Clear this answer"
          onClick={() => (images ? onAsk({ kind: "clear", page }) : clearQuestion(open, page))}
        >
          <Icon name="undo" /> Clear
        </button>
      </div>
    </section>
  );
}
