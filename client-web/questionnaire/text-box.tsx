import type { JSX, Ref } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { isSameSlot, isSameText, isSecretSlot, joined, type Sheet, textsIn } from "../../protocol/answers/sheet.ts";
import { cleanText } from "../../protocol/clean-text.ts";
import { LIMITS } from "../../protocol/constants.ts";
import type { Slot } from "../../protocol/schemas/answers.ts";
import { Alert } from "../parts/alert.tsx";
import { Folded } from "../parts/folded.tsx";
import type { OpenQuestionnaire } from "../state/open-questionnaire.ts";
import { spliced, typedOn, withoutBreaks } from "./secret-text.ts";

interface Props {
  open: OpenQuestionnaire;
  sheet: Sheet;
  slot: Slot;
  label: string;
  describedBy?: string;
  placeholder?: string;
  rows?: number;
  /** A few words on the box's edge, where they move nothing. */
  mark?: string;
  /** The box takes the focus each time that this changes to a number. */
  focusCount?: number;
  wrapper?: Ref<HTMLDivElement>;
  /** For a secret, whose box has no use for a new line. */
  onEnter?(): void;
}

const TOO_LONG = `That would make this text longer than ${LIMITS.pasteBytes / 1024 / 1024} MiB, so it was not added. Name a file instead.`;

/** The field's other texts. The person picks one, or keeps them all. */
function Rivals({
  open,
  sheet,
  slot,
  own,
}: Pick<Props, "open" | "sheet" | "slot"> & { own: string }): JSX.Element | null {
  const texts = textsIn(sheet.answers, slot);
  const others = texts.filter((text) => !isSameText(text, own));
  if (others.length === 0) return null;
  const button = (name: string, text: string): JSX.Element => (
    <button type="button" class="button" onClick={() => open.edit((now) => open.boxes.pick(now, slot, text))}>
      {name}
    </button>
  );
  return (
    <div class="rivals" role="status">
      <p>Another screen wrote here too. Which text do you mean?</p>
      {others.map((text) => (
        <div class="rival">
          <Folded lines={6}>
            <p dir="auto">{cleanText(text)}</p>
          </Folded>
          {button("Use this", text)}
        </div>
      ))}
      <div class="buttons">
        {button("Keep the one in the box", own)}
        {texts.length > 1 && button(texts.length > 2 ? "Keep all" : "Keep both", joined(texts))}
      </div>
    </div>
  );
}

/** Each key is an edit. */
export function TextBox(props: Props): JSX.Element {
  const { open, sheet, slot, label, describedBy, placeholder, rows = 1, mark, focusCount, wrapper, onEnter } = props;
  const field = useRef<HTMLTextAreaElement>(null);
  const selectionStart = useRef(0);
  const [isTooLong, setTooLong] = useState(false);
  const isSecret = isSecretSlot(sheet.call, slot);
  const text = open.boxes.textOf(sheet, slot);
  const value = isSecret ? withoutBreaks(text) : text;
  useLayoutEffect(() => void (focusCount && field.current?.focus()), [focusCount]);

  function take(input: HTMLInputElement, typed: string): void {
    const isOver = typed.length > LIMITS.pasteBytes / 4 && new Blob([typed]).size > LIMITS.pasteBytes;
    setTooLong(isOver);
    if (isOver) input.value = value;
    else open.type(slot, typed);
    // The box grows with this key, though the page may be drawn only after it.
    if (!isSecret) input.parentElement?.setAttribute("data-text", input.value || (placeholder ?? ""));
  }

  function type({ target }: Event): void {
    const input = target as HTMLInputElement;
    take(input, isSecret ? typedOn(text, input, selectionStart.current) : input.value);
  }

  function pasteSecret(event: ClipboardEvent): void {
    const input = event.target as HTMLInputElement;
    const pasted = event.clipboardData?.getData("text/plain").replaceAll("\r\n", "\n") ?? "";
    if (!pasted.trim().includes("\n")) return;
    event.preventDefault();
    const [start, end] = [input.selectionStart ?? 0, input.selectionEnd ?? 0];
    input.setRangeText(withoutBreaks(pasted), start, end, "end");
    take(input, spliced(text, start, end, pasted));
  }

  const common = {
    value,
    placeholder,
    "aria-label": label,
    "aria-describedby": describedBy,
    onFocus: () => isSameSlot(open.box?.slot, slot) || open.closing || Object.assign(open, { box: { slot } }),
    // The focus stays on the box while the person looks something up in another app.
    onBlur: ({ target }: FocusEvent) => target !== document.activeElement && open.leaveBox(),
    onInput: type,
  };
  return (
    <div class={`text-box ${open.closing && isSameSlot(open.box?.slot, slot) ? "kept" : ""}`} ref={wrapper}>
      {isSecret ? (
        <input
          {...common}
          type="password"
          autocomplete="off"
          onPaste={pasteSecret}
          onBeforeInput={({ target }) => {
            selectionStart.current = (target as HTMLInputElement).selectionStart ?? 0;
          }}
          onKeyDown={({ key, repeat, isComposing, ctrlKey, metaKey }) =>
            key === "Enter" && !(repeat || isComposing || ctrlKey || metaKey) && onEnter?.()
          }
        />
      ) : (
        // `data-text` holds a hidden copy of the text, which makes the box grow.
        <div class="growing" data-text={text || placeholder}>
          <textarea {...common} ref={field} rows={rows} dir="auto" />
        </div>
      )}
      {mark && !open.closing && <span class="tag">{mark}</span>}
      {isTooLong && <Alert role="alert">{TOO_LONG}</Alert>}
      {!isSecret && !open.closing && <Rivals open={open} sheet={sheet} slot={slot} own={text} />}
    </div>
  );
}
