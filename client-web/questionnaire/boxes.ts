// What each text box shows. That is usually its field's text. A secret is kept only here, and so is this page's text
// when another screen wrote a different one.
import { editsOf, type Gesture, withEdits } from "../../protocol/answers/gestures.ts";
import { asInBoxes, isPartOfAnswer } from "../../protocol/answers/sending.ts";
import { isSecretSlot, rivalsIn, type Sheet, slotKey, slotOf, textIn } from "../../protocol/answers/sheet.ts";
import type { Edit, Slot } from "../../protocol/schemas/answers.ts";

export class Boxes {
  /** What was last typed here, by slot. With `wasApart`, the box showed a rival until it was emptied. */
  readonly #typed = new Map<string, { text: string; wasApart: boolean }>();
  /** The revision of a secret that was typed on this page ends with this signature. */
  readonly #signature: string;

  constructor(signature: string) {
    this.#signature = signature;
  }

  textOf(sheet: Sheet, slot: Slot): string {
    const own = this.#typed.get(slotKey(slot))?.text ?? "";
    if (!isSecretSlot(sheet.call, slot)) return this.#isApart(sheet, slot) ? own : textIn(sheet.answers, slot);
    const reply = sheet.answers.replies[slot.page];
    return reply?.custom && reply.secretRevision?.endsWith(this.#signature) ? own : "";
  }

  /** The edits for a key press in a box. */
  type(sheet: Sheet, slot: Slot, text: string): Edit[] {
    const from = this.textOf(sheet, slot);
    this.#typed.set(slotKey(slot), { text, wasApart: this.#isApart(sheet, slot) && !text.trim() });
    const as = isPartOfAnswer(slot) ? "typing" : "draft";
    return editsOf(sheet, { kind: "write", slot, from, text, as, by: this.#signature });
  }

  /** The edits for a pick among the field's texts. */
  pick(sheet: Sheet, slot: Slot, text: string): Edit[] {
    this.#typed.delete(slotKey(slot));
    return editsOf(sheet, {
      kind: "pickText",
      slot,
      text,
      as: isPartOfAnswer(slot) ? "saved" : "draft",
    });
  }

  /** The edits that make the answers what the boxes show. */
  settling(sheet: Sheet): Edit[] {
    const apart = [...this.#typed.keys()].map(slotOf).filter((slot) => this.#isApart(sheet, slot));
    return editsOf(
      sheet,
      ...apart.map((slot): Gesture => ({ kind: "pickText", slot, text: this.textOf(sheet, slot), as: "draft" })),
    );
  }

  /** What an ending would send now. */
  shown(sheet: Sheet): Sheet {
    return asInBoxes(withEdits(sheet, this.settling(sheet)));
  }

  /** The edits that give a restarted sidecar the secrets which it lost, and which still stand in their boxes. */
  restoring(before: Sheet, now: Sheet): Edit[] {
    return [...this.#typed.keys()].map(slotOf).flatMap((slot) => {
      const text = isSecretSlot(now.call, slot) ? this.textOf(before, slot) : "";
      const { custom, secretLost, secretRevision = this.#signature } = now.answers.replies[slot.page] ?? {};
      return text && !custom && (secretLost || secretRevision.endsWith(this.#signature))
        ? this.type(now, slot, text)
        : [];
    });
  }

  #isApart({ answers }: Sheet, slot: Slot): boolean {
    const typed = this.#typed.get(slotKey(slot));
    return typed !== undefined && (typed.wasApart || rivalsIn(answers, slot).includes(typed.text));
  }
}
