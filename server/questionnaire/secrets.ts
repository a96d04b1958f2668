// A secret is kept in only two places: a field of its reply that only the result reads, and an open editor's place.
import { customRow, isSecretSlot, type Sheet } from "../../protocol/answers/sheet.ts";
import { defined } from "../../protocol/plain-data.ts";
import type { Answers } from "../../protocol/schemas/answers.ts";
import type { Questionnaire } from "./state.ts";
import type { Progress } from "./state-schema.ts";

/** For each question, what only the asker gets. */
export const secretsOf = ({ replies }: Answers): (string | undefined)[] => replies.map(({ secretText }) => secretText);

/** An open editor for a secret counts too, since the host may hold text that the sidecar has not received yet. */
export const holdsSecret = ({ call, answers, place: { editor } }: Questionnaire): boolean =>
  (editor !== undefined && isSecretSlot(call, editor)) || secretsOf(answers).some(Boolean);

/** The person submitted a secret, and the stored result can't be made again without it. */
export const lacksSecret = ({ ending, answers }: Pick<Progress, "ending" | "answers">): boolean =>
  ending === "submitted" && answers.replies.some(({ secretLost }) => secretLost);

/** The answers as a screen may have them. */
export const masked = (answers: Answers): Answers => ({
  ...answers,
  replies: answers.replies.map((reply) => (reply.secretText ? defined({ ...reply, secretText: undefined }) : reply)),
});

/** The answers as they can be stored. A secret that was the answer must be typed again. */
export function withoutSecrets({ call, answers }: Sheet): Answers {
  const replies = answers.replies.map(({ secretText, ...reply }, page) => {
    const question = call.questions[page];
    if (!secretText || !question) return reply;
    const selected = reply.selected.filter((row) => row !== customRow(question));
    return { ...reply, custom: "", selected, secretLost: selected.length < reply.selected.length || undefined };
  });
  return { ...answers, replies };
}
