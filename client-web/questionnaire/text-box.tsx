import type { JSX, Ref } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { LIMITS } from "../../protocol/constants.ts";
import { Alert } from "../parts/alert.tsx";
import { type Box, isSameBox } from "../state/edits.ts";
import type { OpenQuestionnaire } from "../state/open-questionnaire.ts";

interface Props {
  open: OpenQuestionnaire;
  box: Box;
  text: string | undefined;
  label: string;
  describedBy?: string;
  placeholder?: string;
  rows?: number;
  isSecret?: boolean;
  takesFocus?: boolean;
  wrapper?: Ref<HTMLDivElement>;
}

const TOO_LONG = `That would make this text longer than ${LIMITS.pasteBytes / 1024 / 1024} MiB, so it was not added. Name a file instead.`;

/** Every key is sent as a draft, and leaving the box saves it. */
export function TextBox(props: Props): JSX.Element {
  const { open, box, label, describedBy, placeholder, rows = 1, isSecret, takesFocus, wrapper } = props;
  const field = useRef<HTMLTextAreaElement>(null);
  const [isTooLong, setTooLong] = useState(false);
  const typing = open.typing && isSameBox(open.typing, box) ? open.typing : undefined;
  /** As of the last key. No view has a secret, and a notice that left with the focus would move a button from under a finger. */
  const last = useRef({ text: "", elsewhere: "" });
  if (typing) last.current = { text: typing.text, elsewhere: open.view?.typedElsewhere ?? "" };
  const { elsewhere } = last.current;
  const text = typing?.text ?? (isSecret && props.text ? last.current.text : (props.text ?? ""));
  useLayoutEffect(() => void (takesFocus && field.current?.focus()), [takesFocus]);

  function type({ value }: { value: string }, reset: () => void): void {
    const isOver = value.length > LIMITS.pasteBytes / 4 && new Blob([value]).size > LIMITS.pasteBytes;
    setTooLong(isOver);
    if (isOver) reset();
    else open.type(box, value, open.typing && isSameBox(open.typing, box) ? open.typing.text : text);
  }

  const common = {
    value: text,
    placeholder,
    "aria-label": label,
    "aria-describedby": describedBy,
    // The focus stays on the box while the person looks something up in another app, and so does the draft.
    onBlur: ({ target }: FocusEvent) => target !== document.activeElement && typing && open.finishTyping(),
    onInput({ target }: InputEvent) {
      const input = target as HTMLInputElement;
      type(input, () => {
        input.value = text;
      });
    },
  };

  /** A password box would drop the line breaks of a key file. */
  function pasteSecret(event: ClipboardEvent): void {
    const input = event.target as HTMLInputElement;
    const pasted = event.clipboardData?.getData("text/plain") ?? "";
    if (!pasted.trim().includes("\n")) return;
    event.preventDefault();
    type({ value: input.value + pasted.replaceAll("\r\n", "\n") }, () => {});
    open.finishTyping();
  }

  return (
    <div class="text-box" ref={wrapper}>
      {isSecret ? (
        <input {...common} type="password" autocomplete="off" onPaste={pasteSecret} />
      ) : (
        // Its copy of the text makes it grow.
        <div class="growing" data-text={text || placeholder}>
          <textarea {...common} ref={field} rows={rows} dir="auto" />
        </div>
      )}
      {isTooLong && <Alert role="alert">{TOO_LONG}</Alert>}
      {elsewhere && <Alert role="status">Another screen wrote here too: “{elsewhere}”</Alert>}
    </div>
  );
}
