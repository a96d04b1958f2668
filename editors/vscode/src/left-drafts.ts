import { isWithdrawal, whatHappened } from "../../../protocol/result/summary.ts";
import type { InputDialog } from "../../../protocol/schemas/dialog.ts";
import type { Closing } from "../../../protocol/schemas/waiting.ts";
import { offerText } from "./withdrawn-input.ts";

/** A box that starts from other text has been written elsewhere since, and what was left must not replace that. */
const nameOf = ({ field, value = "" }: InputDialog): string => `${field}\n${value}`;

/** The text of boxes that the user left for another questionnaire, or for later. The sidecar has only what was sent. */
export class LeftDrafts {
  readonly #texts = new Map<string, Map<string, string>>();

  keep(questionnaire: string, box: InputDialog, text: string): void {
    if (box.secret || text === "" || text === box.value) return;
    this.#texts.set(questionnaire, new Map(this.#texts.get(questionnaire)).set(nameOf(box), text));
  }

  take(questionnaire: string, box: InputDialog): string | undefined {
    const texts = this.#texts.get(questionnaire);
    const text = texts?.get(nameOf(box));
    texts?.delete(nameOf(box));
    return text;
  }

  /** The questionnaire has ended, so its boxes will not be shown again. */
  handBack(questionnaire: string, closing: Closing): void {
    const news = isWithdrawal(closing) ? whatHappened(closing) : "The question has closed.";
    for (const text of this.#texts.get(questionnaire)?.values() ?? []) void offerText(news, text);
    this.#texts.delete(questionnaire);
  }
}
