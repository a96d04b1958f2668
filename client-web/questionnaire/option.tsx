import type { JSX } from "preact";
import { useId, useMemo, useRef, useState } from "preact/hooks";
import { offersNotes, type Sheet, textsIn } from "../../protocol/answers/sheet.ts";
import { SECRET_KEPT, unsentMark } from "../../protocol/answers/words.ts";
import type { Row, ShownQuestion } from "../../protocol/schemas/view.ts";
import { Folded } from "../parts/folded.tsx";
import { Icon } from "../parts/icon.tsx";
import { RichLine, RichText } from "../parts/rich-text.tsx";
import type { OpenQuestionnaire } from "../state/open-questionnaire.ts";
import { Explain } from "./explain.tsx";
import { afterSecret } from "./pages.ts";
import { Preview } from "./preview.tsx";
import { TextBox } from "./text-box.tsx";

/** Past this, a description would push the other options out of sight. */
const DESCRIPTION_LINES = 12;

interface Props {
  open: OpenQuestionnaire;
  sheet: Sheet;
  page: number;
  question: ShownQuestion;
  row: Row;
  isWide: boolean;
  isHidden?: boolean;
}

/** On a touch screen, focusing the box under an explanation would raise the keyboard, though most leave it empty. */
const hasTouch = (): boolean => matchMedia("(pointer: coarse)").matches;

/**
 * A view never holds a secret, so the box is empty if the secret was typed elsewhere. The placeholder says that it is
 * kept.
 */
export const placeholderIn = ({ answers }: Sheet, page: number, question: ShownQuestion): string | undefined =>
  question.secret && answers.replies[page]?.custom ? SECRET_KEPT : question.placeholder;

/** Draws a row only when it has changed, so that a key costs the same however many options there are. */
export function KeptOption({ open, sheet, ...props }: Props): JSX.Element {
  const { replies, drafts, rivals } = sheet.answers;
  const { page, row } = props;
  const { selected, notes, custom, secretRevision } = replies[page] ?? {};
  const own = [selected?.includes(row.id), notes?.[row.id], ...(row.kind === "custom" ? [custom, secretRevision] : [])];
  return useMemo(
    () => <Option open={open} sheet={sheet} {...props} />,
    [...Object.values(props), ...own, drafts, rivals, open.isConnected, open.closing],
  );
}

/** One option, or the row for the person's own text. */
function Option({ open, sheet, page, question, row, isWide, isHidden }: Props): JSX.Element {
  const id = useId();
  const [labelId, aboutId] = [`${id}-label`, `${id}-about`];
  const ownText = useRef<HTMLDivElement>(null);
  /** Arrows pass through a group of radio buttons, and must not move the focus into a box. */
  const isByPointer = useRef(false);
  /** How often its note was given the focus. A note that has held text stays, so that nothing moves under a finger. */
  const [noteFocus, setNoteFocus] = useState<number>();
  const [explains, setExplains] = useState<boolean>();
  const isCustom = row.kind === "custom";
  const slotFor = <Field extends string>(field: Field) => ({ field, page, row: row.id });
  const has = (field: "custom" | "note" | "explain"): boolean => textsIn(sheet.answers, slotFor(field)).length > 0;
  const isChecked = sheet.answers.replies[page]?.selected.includes(row.id) === true;
  const isSent = isChecked && (!isCustom || has("custom"));
  const markFor = (field: "custom" | "note"): string | undefined =>
    has(field) && !isSent ? unsentMark({ slot: slotFor(field), text: "", cause: "unselected" }) : undefined;
  const asked = sheet.call.questions[page];
  const takesNote = isCustom ? asked && offersNotes(asked) && has("custom") : "note" in row.actions;
  const showsExplanation = explains ?? Boolean(row.explanation || has("explain"));
  if (noteFocus === undefined && (has("note") || (isChecked && row.wantsNote))) setNoteFocus(0);

  // Nothing may render between the click and this handler. A render would reset the input, and no change event would
  // fire.
  function change(checked: boolean): void {
    open.perform({ kind: "check", page, row: row.id, checked });
    if (!checked || !isByPointer.current) return;
    if (isCustom) ownText.current?.querySelector<HTMLElement>("textarea, input")?.focus();
    else if (row.wantsNote) setNoteFocus((noteFocus ?? 0) + 1);
  }

  function noteInput({ type }: Event): void {
    isByPointer.current = type === "pointerdown";
    if (isByPointer.current) addEventListener("keydown", noteInput, { once: true, capture: true });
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
    <div class={`option ${isChecked ? "checked" : ""} ${row.preview ? "has-preview" : ""}`} hidden={isHidden}>
      <div class="choice">
        {isCustom ? (
          <div class="own-text">
            {/* biome-ignore lint/a11y/noLabelWithoutControl: the input is in it */}
            <label onPointerDown={noteInput}>{input}</label>
            <TextBox
              open={open}
              sheet={sheet}
              slot={slotFor("custom")}
              label="Your answer"
              describedBy={`question-${page}-title`}
              placeholder={placeholderIn(sheet, page, question) ?? row.label}
              mark={markFor("custom") ?? (has("custom") ? asked?.customLabel : undefined)}
              wrapper={ownText}
              onEnter={() => afterSecret(page, sheet.call.questions.length)}
            />
          </div>
        ) : (
          // biome-ignore lint/a11y/noLabelWithoutControl: the input is in it
          <label onPointerDown={noteInput}>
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
              aria-expanded={showsExplanation}
              onClick={() => setExplains(!showsExplanation)}
            >
              <Icon name="help" />
            </button>
          )}
          {takesNote && (
            <button
              type="button"
              class="tool"
              title="Add a note"
              aria-label="Add a note"
              aria-describedby={isCustom ? undefined : labelId}
              onClick={() =>
                setNoteFocus(noteFocus === undefined || has("note") || row.wantsNote ? (noteFocus ?? 0) + 1 : undefined)
              }
            >
              <Icon name="pencil" />
            </button>
          )}
        </div>
        {noteFocus !== undefined && (
          <TextBox
            open={open}
            sheet={sheet}
            slot={slotFor("note")}
            mark={markFor("note")}
            label="Note"
            describedBy={isCustom ? undefined : labelId}
            placeholder={row.wantsNote ? "Say what you have in mind" : "A note on this choice"}
            focusCount={noteFocus}
          />
        )}
        {showsExplanation && (
          <Explain
            open={open}
            page={page}
            row={row}
            labelId={labelId}
            sheet={sheet}
            takesFocus={explains === true && !hasTouch()}
            onClose={() => {
              document.querySelector<HTMLElement>(`[aria-label="Explain"][aria-describedby="${labelId}"]`)?.focus();
              setExplains(false);
            }}
          />
        )}
      </div>
      {row.preview && <Preview row={row} isWide={isWide} />}
    </div>
  );
}
