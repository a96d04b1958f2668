import type { JSX } from "preact";
import { useId, useRef, useState } from "preact/hooks";
import type { Row, ShownQuestion } from "../../protocol/schemas/view.ts";
import { Alert } from "../parts/alert.tsx";
import { Folded } from "../parts/folded.tsx";
import { Icon } from "../parts/icon.tsx";
import { RichLine, RichText } from "../parts/rich-text.tsx";
import type { OpenQuestionnaire } from "../state/open-questionnaire.ts";
import { Explain } from "./explain.tsx";
import { Preview } from "./preview.tsx";
import { TextBox } from "./text-box.tsx";

/** Past this, a description would push the other options out of sight. */
const DESCRIPTION_LINES = 12;

interface Props {
  open: OpenQuestionnaire;
  page: number;
  question: ShownQuestion;
  row: Row;
  isWide: boolean;
}

/** A key makes a click too, and must not move the focus: arrows pass through a group of radio buttons. */
const isByPointer = (event: MouseEvent): boolean => event.detail > 0;

/** There, a focus would raise the keyboard for a question that most leave empty. */
const hasTouch = (): boolean => matchMedia("(pointer: coarse)").matches;

/** One option, or the row for the person's own text. */
export function Option({ open, page, question, row, isWide }: Props): JSX.Element {
  const id = useId();
  const [labelId, aboutId] = [`${id}-label`, `${id}-about`];
  const ownText = useRef<HTMLDivElement>(null);
  /** The boxes that the person has opened. One that has held text stays, so that nothing moves under a finger. */
  const [opened, setOpened] = useState<{ note?: "focused" | "shown"; explain?: boolean }>({});
  /** The sidecar checks the custom row only once it has text. */
  const [isAboutToType, setAboutToType] = useState(false);
  const isCustom = row.kind === "custom";
  if (!opened.note && (row.note || (row.selected && row.wantsNote))) setOpened({ ...opened, note: "shown" });
  const isChecked = row.selected === true || (isAboutToType && !row.text);

  function change(checked: boolean): void {
    setAboutToType(isCustom && checked);
    open.edit({ kind: "check", page, row: row.id, checked });
  }

  function startTyping(event: MouseEvent): void {
    if (!isByPointer(event) || isChecked) return;
    if (isCustom) ownText.current?.querySelector<HTMLElement>("textarea, input")?.focus();
    // After the label has given the focus to its input.
    else if (row.wantsNote) setOpened({ ...opened, note: "focused" });
  }

  const input = (
    <input
      type={question.kind === "multi" ? "checkbox" : "radio"}
      name={`question-${page}`}
      checked={isChecked}
      aria-label={isCustom ? row.label : undefined}
      aria-labelledby={isCustom ? undefined : labelId}
      aria-describedby={isCustom ? undefined : aboutId}
      onChange={({ currentTarget }) => change(currentTarget.checked)}
    />
  );
  const reason = question.rows.find(({ recommended }) => recommended) === row && question.reason;
  return (
    <div
      class={`option ${isChecked ? "checked" : ""} ${row.preview ? "has-preview" : ""}`}
      onFocusOut={({ currentTarget, relatedTarget }) =>
        currentTarget.contains(relatedTarget as Node) || setAboutToType(false)
      }
    >
      <div class="choice">
        {isCustom ? (
          <div class="own-text">
            {/* biome-ignore lint/a11y: the input in it takes the keys */}
            <label onClick={startTyping}>{input}</label>
            <TextBox
              open={open}
              box={{ field: "custom", page, row: row.id }}
              text={row.text}
              label="Your answer"
              describedBy={`question-${page}-title`}
              placeholder={question.placeholder ?? row.label}
              isSecret={question.secret}
              wrapper={ownText}
            />
          </div>
        ) : (
          // biome-ignore lint/a11y: the input in it takes the keys
          <label onClick={startTyping}>
            {input}
            <span class="label" data-number={row.number}>
              <bdi id={labelId}>
                <RichLine text={row.label} />
              </bdi>
            </span>
            <div class="about" id={aboutId}>
              {row.recommended && (
                <div class="recommended">
                  <b>
                    <Icon name="star" /> Recommended
                  </b>
                  {reason && <RichText text={reason} />}
                </div>
              )}
              {row.description && (
                <Folded lines={DESCRIPTION_LINES}>
                  <RichText text={row.description} />
                </Folded>
              )}
              {row.effect && <p class="effect">{row.effect}</p>}
            </div>
          </label>
        )}
        <div class="tools">
          {"explain" in row.actions && (
            <button
              type="button"
              class="tool"
              title="Explain"
              aria-label="Explain"
              aria-describedby={labelId}
              onClick={() => setOpened({ ...opened, explain: !opened.explain })}
            >
              <Icon name="help" />
            </button>
          )}
          {"note" in row.actions && (
            <button
              type="button"
              class="tool"
              title="Add a note"
              aria-label="Add a note"
              aria-describedby={isCustom ? undefined : labelId}
              onClick={() => setOpened({ ...opened, note: opened.note && !row.note ? undefined : "focused" })}
            >
              <Icon name="pencil" />
            </button>
          )}
        </div>
        {opened.note && (
          <TextBox
            open={open}
            box={{ field: "note", page, row: row.id }}
            text={row.note}
            label="Note"
            describedBy={isCustom ? undefined : labelId}
            placeholder={row.wantsNote ? "Say what you have in mind" : "A note on this choice"}
            takesFocus={opened.note === "focused"}
          />
        )}
        {row.warning && <Alert>{row.warning}</Alert>}
        {(opened.explain || row.explanation || row.request) && (
          <Explain
            open={open}
            page={page}
            row={row}
            labelId={labelId}
            takesFocus={opened.explain === true && !hasTouch()}
          />
        )}
      </div>
      {row.preview && <Preview row={row} isWide={isWide} />}
    </div>
  );
}
