// A secret lives in two fields of its reply that only the result reads. All else sees a mask in `custom`.
import type { Ending } from "../../protocol/schemas/details.ts";
import { visit } from "./navigation.ts";
import { customRow, isSecretSlot, pagesOf, type Questionnaire, update } from "./state.ts";
import type { Reply, State } from "./state-schema.ts";

/** What the result of this ending may hold. Only a submit sends a secret. */
export const sentBy = (ending: Ending, questionnaire: Questionnaire): Questionnaire =>
  ending === "submitted" ? questionnaire : withoutSecrets(questionnaire);

/** For each question, what only the asker gets. */
export const secretsOf = ({ replies }: State): (string | undefined)[] => replies.map(({ secretText }) => secretText);

/** An open editor counts, since the host may hold a text that has not come yet. */
export function holdsSecret(questionnaire: Questionnaire): boolean {
  const { editor, replies } = questionnaire.state;
  if (editor && isSecretSlot(questionnaire, editor)) return true;
  return replies.some(({ secretText, secretDraft }) => secretText || secretDraft);
}

/** The person submitted a secret, and the stored result can't be made again without it. */
export const lacksSecret = ({ ending, replies }: State): boolean =>
  ending === "submitted" && replies.some(({ secretLost }) => secretLost);

/** The questionnaire as it can be stored. It is open at the first answer that must be typed again. */
export function withoutSecrets(questionnaire: Questionnaire): Questionnaire {
  const replies = pagesOf(questionnaire).map(({ question, reply: { secretText, secretDraft: _, ...reply } }): Reply => {
    if (!secretText) return reply;
    const selected = reply.selected.filter((row) => row !== customRow(question));
    return { ...reply, custom: "", selected, secretLost: selected.length < reply.selected.length || undefined };
  });
  const stripped = update(questionnaire, { replies, notice: undefined });
  const lost = replies.findIndex(({ secretLost }) => secretLost);
  return lost < 0 ? stripped : visit(stripped, lost);
}
