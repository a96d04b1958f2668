import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { isOfWholeCall, slotKey } from "../../protocol/answers/sheet.ts";
import { shortTab, slotLabel } from "../../protocol/answers/words.ts";
import { cleanText } from "../../protocol/clean-text.ts";
import { plainLine } from "../../protocol/rich-text/plain-text.ts";
import type { SlotText } from "../../protocol/schemas/answers.ts";
import type { Question } from "../../protocol/schemas/call.ts";
import { Folded } from "./folded.tsx";

function UnsentText({
  slot,
  text,
  questions,
  lines,
}: SlotText & { questions: Question[]; lines: number }): JSX.Element {
  const paragraph = useRef<HTMLParagraphElement>(null);
  const [copied, setCopied] = useState<string>();
  const question = questions.length > 1 && !isOfWholeCall(slot) && questions[slot.page];
  // Plain HTTP has no `navigator.clipboard`.
  function copy(): void {
    if (paragraph.current) getSelection()?.selectAllChildren(paragraph.current);
    if (document.execCommand("copy")) setCopied(text);
  }
  return (
    <div class="kept-text">
      <div class="eyebrow">
        <span>{plainLine(`${question ? `${shortTab(question)}: ` : ""}${slotLabel({ questions }, slot)}`)}</span>
        <button type="button" class="action" onClick={copy}>
          {copied === text ? "Copied" : "Copy"}
        </button>
      </div>
      <Folded lines={lines}>
        <p dir="auto" ref={paragraph}>
          {cleanText(text)}
        </p>
      </Folded>
    </div>
  );
}

interface TextsProps {
  texts: SlotText[];
  questions?: Question[];
  /** How much of a long text shows until it is unfolded. */
  lines?: number;
}

/** Each text once, with a button that copies it. The sidecar and this browser may both have kept it. */
export function Texts({ texts, questions = [], lines = 8 }: TextsProps): JSX.Element {
  const distinct = new Map(texts.map((each) => [`${slotKey(each.slot)} ${each.text.trim()}`, each]));
  return (
    <>
      {[...distinct.values()].map((each) => (
        <UnsentText {...each} questions={questions} lines={lines} />
      ))}
    </>
  );
}

interface Props extends TextsProps {
  title: string;
  /** Given if this browser has stored some of them. */
  onDiscard?(): void;
}

/** Text that the person typed and that no asker got. */
export function UnsentTexts({ title, texts, questions, onDiscard }: Props): JSX.Element | null {
  if (texts.length === 0) return null;
  return (
    <section class="card unsent">
      <h3>{title}</h3>
      <Texts texts={texts} questions={questions} />
      {onDiscard && (
        <button type="button" class="link" onClick={onDiscard}>
          Delete from this browser
        </button>
      )}
    </section>
  );
}
